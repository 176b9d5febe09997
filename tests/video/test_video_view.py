"""Video in skybridge view."""

import collections
import itertools
import json
import shutil

import numpy as np
import pytest
from clips import (
    ONE_THREAD,
    RATE,
    clip,
    decoded,
    decoded_light,
    growth_mb,
    packets,
    picture,
    remuxed,
    resized_midway,
    sample,
    sampler,
    still,
    with_boxes,
)
from conftest import TEST_BIN, paths, require_path, run
from PIL import Image
from view import desktop
from view.skies import PATH_COLORS

pytestmark = pytest.mark.gpu

SIZE = 96  # of the window and of a face, so that each pixel is one texel


def rays(look):
    yaw, pitch = np.radians(look)
    right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
    forward = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    x, y = np.meshgrid(*[2 * (np.arange(SIZE) + 0.5) / SIZE - 1] * 2)
    return forward + x[..., None] * right - y[..., None] * np.cross(forward, right)


class Viewer:
    def __init__(self, folder):
        self.shot = folder / "shot.png"

    def __call__(self, source, *options, frames=1, look=(0, 0), env=None, **how):
        fixed = f"--headless --no-hud --json --window {SIZE}x{SIZE} --size {SIZE}"
        result = run(
            *["view", source, *fixed.split(), "--yaw", look[0], "--pitch", look[1]],
            *["--frames", frames, "--screenshot", self.shot, *options],
            env=ONE_THREAD | (env or {}),
            **how,
        )
        self.said, self.look = result.stderr, look
        self.summary = json.loads(result.stdout)
        self.picture = np.asarray(Image.open(self.shot).convert("RGB")).astype(float)
        return self

    def error_from(self, panorama):
        return np.abs(self.picture - sample(panorama, rays(self.look))).mean()

    def frame_among(self, panoramas):
        seen_in = sampler(rays(self.look), *panoramas.shape[1:3])
        errors = [np.abs(self.picture - seen_in(panorama)).mean() for panorama in panoramas]
        assert min(errors) < 1
        return np.argmin(errors)


@pytest.fixture
def view(tmp_path):
    return Viewer(tmp_path)


@pytest.mark.parametrize("matrix, full, bits", [("601", True, 8), ("2020", False, 10)])
@pytest.mark.sweep
def test_colours_are_ffmpegs(view, path, matrix, full, bits):
    source = clip("hevc", frames=2, matrix=matrix, full=full, bits=bits)
    view(source, "--path", path, look=(170, 25))
    assert view.error_from(decoded(source)[0]) < 1


@pytest.mark.parametrize("codec", ["h264-open", "hevc", "vp9"])
def test_frames_are_shown_by_their_times(view, codec):
    view(clip(codec), "--validate", frames=48)
    assert view.frame_among(decoded(clip(codec))) == 23
    video = view.summary["video"]
    assert (video["frames_shown"], video["frames_dropped"]) == (24, 0)
    assert video["frame_time"] == pytest.approx(23 / RATE)
    assert video["decoder"] == ("nvdec" if paths()["cuda"]["available"] else "cpu")
    assert view.said.count("decoding on the CPU") == (video["decoder"] == "cpu")


def test_late_frames_are_dropped(view):
    fast = remuxed(clip(), "mp4", before="-itsscale 0.125")
    view(fast, frames=9)
    assert view.frame_among(decoded(clip())) == 32
    assert view.summary["video"]["frames_dropped"] == 24


@pytest.mark.parametrize(
    "keys, frames, number",
    [
        ("11:space,20:k", 30, 10),
        ("0:,,1:.,1:.,2:.", 5, 3),
        ("20:0", 25, 2),
        ("2:k,3:l,4:j,5:l", 6, 39),
        ("0:r", 85, 2),  # round the loop
        ("0:o", 85, 39),
        ("0:o,85:space", 88, 1),
    ],
)
def test_keys(view, keys, frames, number):
    source = clip("hevc-open")
    view(source, "--keys", keys, frames=frames)
    assert view.frame_among(decoded(source)) == number


def test_steps_go_back_over_a_key_frame(view, path):
    view(clip("hevc-open"), "--path", path, "--keys", "27:,,28:,,28:,", frames=30)
    assert view.frame_among(decoded(clip("hevc-open"))) == 10


def test_paths_switch_during_play_and_agree(view):
    keys = "1:d," + ",".join(f"{frame}:tab" for frame in range(2, 20)) + ",20:d"
    view(clip("hevc"), "--validate", "--keys", keys, frames=24, look=(30, 10))
    assert view.frame_among(decoded(clip("hevc"))) == 11
    assert view.summary["difference_max"] <= 1
    used = {name for name, count in view.summary["frames_by_path"].items() if count}
    assert used == {name for name in paths() if paths()[name]["available"]}


def test_a_change_of_size_is_followed(view, path):
    view(resized_midway("hevc", "mkv"), "--path", path, "--validate", frames=61)
    assert view.summary["panorama_size"] == [480, 240]
    assert view.error_from(decoded(clip("hevc", "ts", 24, 24, (480, 240)), (480, 240))[6]) < 1


def test_damage_is_played_past_and_fails_the_run(view, tmp_path):
    source = remuxed(clip(), "mp4", after="-movflags faststart")
    (tmp_path / "cut.mp4").write_bytes(source.read_bytes()[: packets(source)[12][0] + 9])
    view(tmp_path / "cut.mp4", frames=55, status=1)
    assert view.frame_among(decoded(source)) == 3
    assert view.said.count("cut short or damaged after 0.40 s") == 1


def test_a_folder_steps_between_pictures_and_videos(view, tmp_path):
    (folder := tmp_path / "mixed").mkdir()
    shutil.copy(clip(), folder / "a.mp4")
    shutil.copy(clip("vp9"), folder / "b.MP4")
    Image.new("RGB", (64, 32), (10, 200, 90)).save(folder / "c.png")
    view(folder, "--validate", "--keys", "3:pagedown,6:pagedown,9:pagedown", frames=13)
    assert view.summary["panorama"] == "a.mp4" and view.frame_among(decoded(clip())) == 2
    assert view.said.count("decoding on the CPU") <= 1
    view(folder, "--keys", "3:pageup", frames=6)
    assert "video" not in view.summary and view.error_from(np.full((2, 4, 3), (10, 200, 90))) < 1


def test_standard_input_plays_to_its_end(view):
    with remuxed(clip(), "mkv").open("rb") as file:
        view("-", frames=10, stdin=file)
    assert view.frame_among(decoded(clip())) == 4


def test_the_pose_and_the_eye_are_followed(view, path, tmp_path):
    pair = still("pair", np.vstack([picture(5), picture(20)]))
    source = with_boxes(pair, tmp_path / "posed.mp4", stereo=1, pose=(40, 25, 0))
    left, right = np.split(decoded(pair, (320, 320))[0], 2)
    for options, eye in [([], left), (["--eye", "right"], right)]:
        view(source, "--path", path, *options, look=(40, 25))
        view.look = (0, 0)  # of the picture, whose centre is there
        assert view.error_from(eye) < 1


def test_hdr_takes_the_hdr_path(view, path):
    grey = still(
        "grey",
        np.full((160, 320, 3), 0.58),
        "mp4",
        "hevc",
        bits=10,
        matrix="2020",
        filters="setparams=color_trc=smpte2084:color_primaries=bt2020,",
    )
    assert view(grey, "--path", path).summary["auto_exposure"]
    view(grey, "--path", path, "--exposure", -1, "--tonemap", "none")
    shown = 255 * (1.055 * (decoded_light(grey).mean() / 2) ** (1 / 2.4) - 0.055)
    assert view.picture.mean() == pytest.approx(shown, abs=0.5)


def test_the_position_bar_moves(tmp_path):
    def lit(frames):
        shot = tmp_path / "hud.png"
        options = f"--headless --path glsl --window 400x200 --size 32 --frames {frames}"
        run("view", clip(), *options.split(), "--screenshot", shot)
        row = np.asarray(Image.open(shot).convert("RGB"))[200 - 12 - 44 + 31]
        return (row == (0x5C, 0xB3, 0xFF)).all(axis=1).sum() / (400 - 2 * 26)

    assert [lit(21), lit(61)] == pytest.approx([0.25, 0.75], abs=0.02)


def test_with_nvdec_no_picture_passes_through_the_host(view, path, tmp_path):
    view(clip("hevc"), "--path", path, "--trace", tmp_path / "trace.json", frames=20)
    trace = json.loads((tmp_path / "trace.json").read_text())
    timed = [
        (e["args"]["frame"], e["name"])
        for e in trace["traceEvents"]
        if "frame" in e.get("args", {})
    ]
    drawn = {frame for frame, name in timed if name == "skybox"}
    passes = collections.Counter(name for frame, name in timed if frame in drawn)
    expected = collections.Counter({"cubemap": 20, "skybox": 20, "tone map": 20})
    if view.summary["video"]["decoder"] == "cpu":
        expected["upload"] = 10
    elif path != "cuda":
        expected["copy planes"] = 10
    assert passes == expected


def test_after_a_kernel_faults_play_goes_on_without_cuda(view):
    require_path("cuda")
    sabotage = {"SABOTAGE": "kernel", "SABOTAGE_AT": 9}
    view(clip("hevc"), frames=30, program=TEST_BIN / "skybridge_sabotaged", env=sabotage)
    assert "going on with glsl" in view.said and view.summary["video"]["decoder"] == "cpu"
    due = round(view.summary["video"]["frame_time"] * RATE)
    assert view.frame_among(decoded(clip("hevc"))) == due >= 14


@pytest.mark.sweep
def test_memory_is_flat_over_10000_frames_with_seeks_and_path_switches():
    presses = zip(range(5, 10_000, 50), itertools.cycle(["tab", "l", ",", "k", "0"]))
    keys = ",".join(f"{frame}:{key}" for frame, key in presses)
    options = f"--headless --no-hud --window 8x8 --size 8 --frames 10000 --keys {keys}"
    assert growth_mb("view", clip("hevc"), *options.split()) < 8


def test_a_dropped_video_plays_in_a_window_and_its_bar_seeks():
    with desktop.server() as display, desktop.viewer(display, "--window=400x200", "--size=32") as w:
        w.drop(source := remuxed(clip(), "mp4", before="-stream_loop 29"))
        desktop.wait_for(lambda: source.name in w.title())
        colours = list(PATH_COLORS.values())
        w.expect("bar", lambda shown: tuple(shown[175, 29]) in colours)
        w.do("key", "space", "mousemove", "--window", w.id, 113, 175, "mousedown", 1)
        w.do("mousemove", "--window", w.id, 287, 170, "mouseup", 1)
        w.expect(
            "sought",
            lambda shown: (
                tuple(shown[175, 280]) in colours and (shown[175, 294] != shown[175, 280]).any()
            ),
        )
        w.do("sleep", 0.5)
        summary, _ = w.quit()
    assert summary["look"] == [0, 0] and summary["video"]["paused"]
    assert summary["video"]["frame_time"] == pytest.approx(30, abs=0.1)


@pytest.mark.sweep
def test_the_sun_of_hdr_video_lights_the_materials_alike_at_every_turn(view):
    sky = np.zeros((160, 320, 3))
    sky[79, 0] = 1
    options = "-x265-params log-level=error:lossless=1"
    tags = "setparams=color_trc=smpte2084,"
    sun = still("sun", sky, "mp4", "hevc", bits=10, options=options, filters=tags)
    lit = []
    for degrees in (0, 0.56):  # half a pixel
        view(sun, "--view", "materials", "--exposure", 5, "--spin", 60 * degrees, frames=2)
        lit.append(view.picture[40, 80].mean())
    assert lit[0] > 60 and lit[1] == pytest.approx(lit[0], abs=2)


def test_the_materials_are_lit_by_the_frame_on_show(view, path):
    def gold_balls(source, *options, frames=1):
        return view(source, "--view", "materials", *options, frames=frames).picture[40, 16:81:16]

    playing = gold_balls(clip(), "--path", path, frames=5)  # at 60 a second, so frame 2
    errors = []
    for frame in decoded(clip())[1:3]:
        Image.fromarray(frame.astype(np.uint8)).save(view.shot.with_name("frame.png"))
        lit = gold_balls(view.shot.with_name("frame.png"), "--path", "glsl")
        errors.append(np.abs(lit - playing).mean())
    assert errors[1] < 1 < errors[0]
