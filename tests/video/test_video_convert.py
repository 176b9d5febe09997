"""Video in skybridge convert."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from clips import (
    HEIGHT,
    MATRICES,
    ONE_THREAD,
    TRAVELS,
    WIDTH,
    clip,
    decoded,
    decoded_light,
    ffmpeg,
    growth_mb,
    kept,
    number_in,
    packets,
    picture,
    remuxed,
    resized_midway,
    sample,
    sampler,
    still,
    with_boxes,
)
from conftest import PROGRAM, paths, require_path, run
from convert.cubes import directions, load, load_dds, split_strip
from PIL import Image

pytestmark = pytest.mark.gpu

TINY = ["--size", "8", "--filter", "nearest"]
STRIP = ["--layout", "strip", "--size", 48, "--filter", "bilinear"]
faces_of = sampler(directions(48), HEIGHT, WIDTH)


def convert(*arguments, **options):
    return run("convert", *arguments, env=ONE_THREAD, **options)


def error_of(strip, panorama):
    return np.abs(split_strip(strip[..., :3]) - faces_of(panorama)).mean()


def numbered(folder):
    """The pictures in a folder, by the frames that their names give."""
    return {int(file.stem): load(file) for file in sorted(folder.glob("*.png"))}


def as_panorama(source, folder, *options, **how):
    result = convert(source, "--to", "panorama", "-o", folder / "{frame}.png", *options, **how)
    return numbered(folder), result.stderr


def only_line(said):
    (line,) = (line for line in said.splitlines() if "decoding on the CPU" not in line)
    return line


@pytest.mark.sweep
def test_every_frame_of_every_codec_is_the_right_one(path, tmp_path):
    sources = [clip(codec) for codec in ["h264", "h264-open", "hevc", "hevc-open", "vp9"]]
    sources += [remuxed(clip("hevc-open"), "mkv"), remuxed(clip("vp9"), "webm")]
    output = tmp_path / "{name}" / "{frame}.png"
    result = convert(*sources, "-o", output, *STRIP, "--path", path, "--json")
    decoder = "nvdec" if paths()["cuda"]["available"] else "cpu"
    assert result.stderr.count("decoding on the CPU") == (decoder == "cpu")
    for source, file in zip(sources, json.loads(result.stdout)["files"], strict=True):
        assert (file["video"]["frames_written"], file["video"]["decoder"]) == (40, decoder)
        strips, panoramas = numbered(tmp_path / source.stem), decoded(source)
        assert list(strips) == list(range(40))
        assert max(error_of(strips[i], panoramas[i]) for i in strips) < 1


def test_av1_of_both_depths(path, tmp_path):
    sources = [clip("av1"), clip("av1", frames=2, bits=10)]
    output = tmp_path / "{name}" / "{frame}.png"
    convert(*sources, "-o", output, *STRIP, "--every", 3, "--format", "rgba8", "--path", path)
    for source in sources:
        strips, panoramas = numbered(tmp_path / source.stem), decoded(source)
        assert list(strips) == list(range(0, len(panoramas), 3))
        assert max(error_of(strips[i], panoramas[i]) for i in strips) < 1


@pytest.mark.sweep
def test_colours_are_ffmpegs(path, tmp_path):
    sources = [
        clip(codec, frames=2, matrix=matrix, full=full, bits=bits)
        for matrix in MATRICES
        for full in (False, True)
        for codec, bits in [("h264", 8), ("hevc", 10)]
    ]
    sources += [
        clip("hevc", frames=2, full=False, options=f"-pix_fmt {layout}")
        for layout in ["yuv422p10le", "yuv444p"]
    ]
    grey = clip("hevc", frames=2, full=True, options="-pix_fmt gray")
    sources += [grey, clip("vp9", frames=2, bits=10)]
    output = tmp_path / "{name}" / "{frame}.png"
    convert(*sources, "-o", output, *STRIP, "--format", "rgba8", "--path", path, "--validate")
    for source in sources:
        # FFmpeg 7 gives grey no matrix, and its zscale wants one.
        theirs = decoded(source, options=":min=709" if source == grey else "")
        assert error_of(numbered(tmp_path / source.stem)[1], theirs[1]) < 1


def test_chroma_lies_where_the_stream_says(path, tmp_path):
    u, v = np.meshgrid(np.arange(WIDTH) // 8 % 2, np.arange(HEIGHT) // 8 % 2)
    checks = 0.25 + 0.5 * np.dstack([u ^ v, 0.5 + 0 * u, 1 - (u ^ v)])
    places = [0, 1, 2, 5]  # left, centre, top left, bottom
    tag = "-bsf:v h264_metadata=chroma_sample_loc_type="
    sources = [still("checks", checks, options=f"{tag}{place}") for place in places]
    convert(*sources, "--to", "panorama", "-o", tmp_path / "{name}/{frame}.png", "--path", path)
    for source in sources:
        ours = numbered(tmp_path / source.stem)[0][2:-2, 2:-2, :3]
        errors = [np.abs(ours - decoded(other)[0, 2:-2, 2:-2]).mean() for other in sources]
        assert [error < 1 for error in errors] == [other == source for other in sources]


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_becomes_light(path, tmp_path, transfer):
    tags = f"setparams=color_trc={transfer}:color_primaries=bt2020,"
    source = still(
        "hdr", 0.2 + 0.6 * picture(9), "mp4", "hevc", matrix="2020", bits=10, filters=tags
    )
    convert(source, "-o", tmp_path / "{frame}.dds", *STRIP[2:], "--path", path)
    ours = load_dds(tmp_path / "000000.dds")[0][..., :3].astype(float)
    light = faces_of(decoded_light(source)[0])
    assert light.max() > 1 and np.abs(ours - light).mean() < 0.005 * light.mean()


def test_the_recipe_for_photogrammetry(path, tmp_path):
    looks = ["0,0", "90,0", "180,0", "270,0", "0,90", "0,-90"]
    convert(
        *[clip("hevc"), "--every", 10, "--to", "view", "--size", 96, "--path", path, "--validate"],
        *[f"--look={look}" for look in looks],
        *["--quality", 100, "-o", tmp_path / "{frame}_{view}.jpg"],
    )
    assert len(list(tmp_path.iterdir())) == 24
    for frame in range(0, 40, 10):
        faces = sample(decoded(clip("hevc"))[frame], directions(96))
        for view, face in enumerate([4, 0, 5, 1, 2, 3]):
            assert np.abs(load(tmp_path / f"{frame:06}_{view}.jpg") - faces[face]).mean() < 1.5


@pytest.mark.parametrize("to, name", [("specular", "{frame}.dds"), ("irradiance", "{frame}.json")])
def test_lighting_is_that_of_the_frame_as_a_picture(path, tmp_path, to, name):
    source = clip(frames=2)
    as_panorama(source, tmp_path, "--path", path)
    how = ["--path", path, "--to", to] + ["--size", 16, "--levels", 2] * (to == "specular")
    convert(source, *how, "-o", tmp_path / name)
    convert(tmp_path / "000001.png", *how, "-o", tmp_path / name.format(frame="still"))
    still_file, frame_file = (tmp_path / name.format(frame=f) for f in ("still", "000001"))
    assert still_file.read_bytes() == frame_file.read_bytes()


def read_y4m(data):
    """Its header's fields, and each frame's Y, Cb and Cr."""
    header, body = data.split(b"\n", 1)
    fields = {word[0]: word[1:] for word in header.decode().split()[1:]}
    width, height = int(fields["W"]), int(fields["H"])
    half = (-(-height // 2), -(-width // 2))
    kind = "u1" if fields["C"] == "420jpeg" else "<u2"
    shapes = [
        ("marker", "S6"),
        ("y", kind, (height, width)),
        ("cb", kind, half),
        ("cr", kind, half),
    ]
    frames = np.frombuffer(body, shapes)
    assert set(frames["marker"]) == {b"FRAME\n"}
    return fields, frames


@pytest.mark.parametrize(
    "how, shape, size",
    [
        ({}, ["--layout", "3x2", "--size", 80], (240, 160)),
        ({"matrix": "601", "full": True}, ["--layout", "vcross", "--size", 81], (243, 324)),
        ({"matrix": "2020", "bits": 10}, ["--to", "view", "--size", "63x41"], (63, 41)),
    ],
)
def test_y4m_holds_the_pictures_in_the_videos_own_colours(path, tmp_path, how, shape, size):
    source, options = clip("hevc", **how), [*shape, "--every", 3, "--path", path, "--validate"]
    command = [PROGRAM, "convert", source, "-o", "-", *options]
    fields, frames = read_y4m(subprocess.check_output([*map(str, command)]))
    assert (int(fields["W"]), int(fields["H"]), fields["F"], len(frames)) == (*size, "30:3", 14)
    assert fields["X"] == f"COLORRANGE={'FULL' if how.get('full') else 'LIMITED'}"

    convert(source, "-o", tmp_path / "{frame}.png", "--format", "rgba8", *options)
    red, blue = {"601": (0.299, 0.114), "709": (0.2126, 0.0722), "2020": (0.2627, 0.0593)}[
        how.get("matrix", "709")
    ]
    black, white, span = (0, 255, 255) if how.get("full") else (16, 235, 224)
    code = 2 ** (how.get("bits", 8) - 8)
    for frame, rgb in zip(frames, numbered(tmp_path).values(), strict=True):
        luma = rgb[..., :3] / 255 @ [red, 1 - red - blue, blue]
        assert np.abs(frame["y"] / code - black - (white - black) * luma).max() < 1
        for plane, channel, share in [("cb", 2, blue), ("cr", 0, red)]:
            full = 128 + span * (rgb[..., channel] / 255 - luma) / (2 - 2 * share)
            even = np.pad(full, [(0, n % 2) for n in full.shape], "edge")
            halved = (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4
            assert np.abs(frame[plane] / code - halved).max() < 1


def test_y4m_goes_from_a_pipe_to_ffmpeg(tmp_path):
    pipeline = f"cat {remuxed(clip(), 'mkv')} | {PROGRAM} convert - --to panorama -o -"
    y4m = subprocess.check_output(pipeline, shell=True)
    raw = ffmpeg("-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-", feed=y4m)
    panoramas = np.frombuffer(raw, "u1").reshape(-1, HEIGHT, WIDTH, 3)
    assert [number_in(panorama) for panorama in panoramas] == list(range(40))
    ended = subprocess.run(f"{pipeline} | head -c 9", shell=True, capture_output=True, text=True)
    assert ended.stdout == "YUV4MPEG2" and "cannot write" not in ended.stderr


def test_y4m_warns_of_a_variable_rate(tmp_path):
    uneven = clip(filters="setpts='(N+2*floor(N/5))/30/TB',", options="-vsync passthrough")
    said = convert(uneven, *TINY, "-o", tmp_path / "out.y4m").stderr
    assert "frame rate varies" in only_line(said)
    assert len(read_y4m((tmp_path / "out.y4m").read_bytes())[1]) == 40


def test_skip_existing_writes_only_what_is_missing(tmp_path):
    as_panorama(clip("hevc-open"), tmp_path, "--every", 2)
    for frame in (10, 36, 38):
        (tmp_path / f"{frame:06}.png").unlink()
    before = {file: file.stat().st_mtime_ns for file in tmp_path.iterdir()}
    options = ["--to", "panorama", "--every", 2, "--skip-existing", "-o", tmp_path / "{frame}.png"]
    assert "Wrote 3 frames" in convert(clip("hevc-open"), *options).stdout
    assert {frame: number_in(p) for frame, p in numbered(tmp_path).items()} == {
        frame: frame for frame in range(0, 40, 2)
    }
    assert all(file.stat().st_mtime_ns == then for file, then in before.items())
    report = json.loads(convert(clip("hevc-open"), *options, "--json").stdout)
    assert (report["skipped"], report["files"][0]["video"]["frames_skipped"]) == (1, 20)


@pytest.mark.parametrize("fault", ["cut", "damaged"])
def test_a_faulty_video_gives_its_good_frames_and_one_line(tmp_path, fault):
    source = remuxed(clip("hevc"), "mp4", after="-movflags faststart")
    offset, size = packets(source)[17]
    data = source.read_bytes()
    rest = b"" if fault == "cut" else b"\xff" * size + data[offset + size :]
    (tmp_path / "ride.mp4").write_bytes(data[:offset] + rest)
    frames, said = as_panorama(tmp_path / "ride.mp4", tmp_path, status=1)
    assert {*range(12), *range(24, 24 if fault == "cut" else 40)} <= set(frames)
    assert all(np.abs(frames[i][..., :3] - decoded(source)[i]).mean() < 1 for i in frames)
    assert "ride.mp4: cut short or damaged after" in only_line(said)


@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_results_keep_their_size_when_the_video_changes_its(path, tmp_path, codec):
    frames, said = as_panorama(resized_midway(codec, "mkv"), tmp_path, "--path", path)
    assert [number_in(panorama) for panorama in frames.values()] == list(range(48))
    assert {panorama.shape[:2] for panorama in frames.values()} == {(HEIGHT, WIDTH)}
    assert "changes to 480x240 at frame 24" in only_line(said)


def test_what_nvdec_refuses_is_decoded_on_the_cpu(path, tmp_path):
    source = clip(frames=3, size=(5760, 64))
    frames, said = as_panorama(source, tmp_path, "--path", path, "--size", 320)
    assert [number_in(panorama) for panorama in frames.values()] == [0, 1, 2]
    assert said.count("decoding on the CPU") == 1
    assert ("NVDEC refuses" in said) == paths()["cuda"]["available"]


@pytest.mark.parametrize("stereo, stack", [(1, np.vstack), (2, np.hstack)])
def test_one_eye_is_taken(path, tmp_path, stereo, stack):
    pair = still(f"pair {stereo}", stack([picture(5), picture(20)]))
    tagged = with_boxes(pair, tmp_path / "tagged.mp4", stereo)
    for source, options, number in [
        (tagged, [], 5),
        (tagged, ["--eye=right"], 20),
        (pair, ["--eye=right"], 20),
    ]:
        frames, _ = as_panorama(source, tmp_path, "--path", path, *options)
        assert np.abs(frames[0][..., :3] - 255 * picture(number)).mean() < 3


def test_the_pose_is_followed(tmp_path):
    """By Spherical Video V2: roll about the front, then pitch up, then yaw to the right."""
    source = with_boxes(clip(frames=2), tmp_path / "posed.mp4", pose=(70, 20, -35))
    frames, _ = as_panorama(source, tmp_path)
    convert(source, "-o", tmp_path / "strip{frame}.png", *STRIP)
    (cy, cp, cr), (sy, sp, sr) = (
        np.cos(np.radians([70, 20, -35])),
        np.sin(np.radians([70, 20, -35])),
    )
    to_world = (
        np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ np.array([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
        @ np.array([[cr, sr, 0], [-sr, cr, 0], [0, 0, 1]])
    )
    expected = sample(decoded(clip(frames=2))[0], directions(48) @ to_world)
    assert np.abs(split_strip(load(tmp_path / "strip000000.png")[..., :3]) - expected).mean() < 1
    assert np.abs(faces_of(frames[0][..., :3]) - expected).mean() < 2


def test_half_a_sphere_keeps_its_place(tmp_path):
    tagged = with_boxes(clip(frames=2), tmp_path / "half.mp4", bounds=(0, 0, 0.25, 0.25))
    for source, options in [(tagged, []), (clip(frames=2), ["--span", "180x180"])]:
        frames, _ = as_panorama(source, tmp_path, *options)
        expected = np.pad(decoded(clip(frames=2))[0], [(0, 0), (160, 160), (0, 0)])
        assert np.abs(frames[0][..., :3] - expected).mean() < 0.5


def test_what_is_not_equirectangular_is_named(tmp_path):
    x, y = np.meshgrid((np.arange(WIDTH) % HEIGHT) / 80 - 1, np.arange(HEIGHT) / 80 - 1)
    discs = still("discs", picture(0) * (np.hypot(x, y) < 1)[..., None])
    assert "two fisheye lenses" in only_line(as_panorama(discs, tmp_path)[1])

    lens = clip(frames=2, size=(160, 160))
    tracks = kept(
        "lenses", "mp4", lambda to: ffmpeg("-i", lens, "-map", 0, "-map", 0, "-c", "copy", to)
    )
    for source, cause in [
        (tracks, "two fisheye lenses"),
        (shutil.copy(discs, tmp_path / "VID_00_001.insv"), "two fisheye lenses"),
        (with_boxes(discs, tmp_path / "cube.mp4", kind=b"cbmp"), "its projection is cubemap"),
        (with_boxes(discs, tmp_path / "mesh.mp4", kind=b"mshp"), "its projection is a mesh"),
    ]:
        assert cause in only_line(as_panorama(source, tmp_path, status=1)[1])


@pytest.mark.parametrize(
    "options, message",
    [
        (["-o", "out.png"], "needs {frame}"),
        (["-o", "-", "--json"], "--json does not go with Y4M"),
        (["-o", "out.y4m", "--skip-existing"], "--skip-existing does not go with Y4M"),
        (["-o", "-", "--to", "specular"], "Y4M holds one level"),
        (["-o", "-", "ride.mp4"], "one video"),
        (["-o", "{frame}.png", "--every", 0], "--every"),
    ],
)
def test_bad_usage(tmp_path, options, message):
    shutil.copy(clip(), tmp_path / "ride.mp4")
    assert message in convert("ride.mp4", *options, status=2, cwd=tmp_path).stderr
    assert os.listdir(tmp_path) == ["ride.mp4"]


def test_a_trace_never_replaces_a_later_frame(tmp_path):
    trace = tmp_path / "000002.png"
    result = convert(clip(), *TINY, "-o", tmp_path / "{frame}.png", "--trace", trace, status=2)
    assert str(trace) in result.stderr and "traceEvents" in trace.read_text()


def test_a_folder_gives_its_videos_only_to_an_output_with_frames(tmp_path):
    (folder := tmp_path / "in").mkdir()
    shutil.copy(clip(frames=2), folder / "ride.mp4")
    convert(folder, "--to", "panorama", "--every", 2, "-o", folder / "{name}{frame}.png")
    assert sorted(os.listdir(folder)) == ["ride.mp4", "ride000000.png"]
    convert(folder, *TINY, "-o", tmp_path / "{name}.png")
    convert(folder / "ride000000.png", *TINY, "-o", tmp_path / "{frame}.png")
    assert sorted(os.listdir(tmp_path)) == ["in", "ride000000.png", "{frame}.png"]
    assert (
        "--every is for video"
        in convert(
            folder / "ride000000.png", "--every", 2, "-o", tmp_path / "a.png", status=2
        ).stderr
    )


def test_an_input_of_the_other_kind_is_named(tmp_path):
    shutil.copy(clip(frames=2), tmp_path / "ride.mp4")
    said = convert(".", "-o", "{name}.png", status=1, cwd=tmp_path).stderr
    assert "its videos need {frame}" in said
    Image.new("RGB", (16, 8)).save(tmp_path / "sky.png")
    for output, cause in [
        ("{name}.jpg", "ride.mp4: it is a video, which needs {frame}"),
        ("{name}{frame}.jpg", "sky.png: it is a picture among videos"),
    ]:
        said = convert("ride.mp4", "sky.png", *TINY, "-o", output, status=1, cwd=tmp_path).stderr
        assert cause in only_line(said)
    assert len(list(tmp_path.glob("*.jpg"))) == 3


def test_advice_on_a_videos_shape_names_only_options_that_it_takes(tmp_path):
    said = convert(clip(frames=2, size=(320, 80)), *TINY, "-o", tmp_path / "{frame}.png").stderr
    assert "give --eye left for a stereo pair, or --span 360x90" in only_line(said)
    pair = remuxed(clip(frames=2), "mkv", after="-metadata:s:v stereo_mode=left_right")
    assert "give --span 180x180" in convert(pair, *TINY, "-o", tmp_path / "{frame}.png").stderr


def test_a_terminal_sees_progress_and_ctrl_c_ends_a_stalled_pipe(tmp_path):
    terminal, line = pty.openpty()
    command = [PROGRAM, "convert", "-", *TINY, "-o", tmp_path / "{frame}.png"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=line) as process:
        data = remuxed(clip(), "mkv", before="-stream_loop 3").read_bytes()
        process.stdin.write(data[: len(data) * 3 // 4])
        process.stdin.flush()
        said, deadline = b"", time.monotonic() + 60
        while b"/160" not in said and time.monotonic() < deadline:
            said += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) != 0 and b"/160" in said
    os.close(line)
    os.close(terminal)


@pytest.mark.sweep
@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_memory_does_not_grow_with_the_length(codec):
    source = remuxed(clip(codec), "mkv", before="-stream_loop 79")
    options = ["--size", 32, "--filter", "nearest", "--every", 4]
    assert growth_mb("convert", source, *options, "-o", "-") < 8


@pytest.mark.parametrize(
    "codec, width, several", [("hevc", 320, True), ("h264", 320, False), ("h264", 3840, True)]
)
def test_a_long_clip_gets_several_decoders_where_they_repay(tmp_path, codec, width, several):
    if not TRAVELS:
        require_path("cuda")
    short = clip(codec, filters=f"scale={width}:-1,")
    source = remuxed(short, "mp4", before="-stream_loop 9")
    require_path("cuda")
    options = ["--to", "panorama", "--size", "64x32", "--every", 3, "--json"]
    [file] = json.loads(convert(source, *options, "-o", tmp_path / "{frame}.png").stdout)["files"]
    assert file["video"]["decoder"] == "nvdec" and (file["video"]["decoders"] > 1) == several
    numbers = {frame: number_in(picture) for frame, picture in numbered(tmp_path).items()}
    assert numbers == {frame: frame % 40 for frame in range(0, 400, 3)}
