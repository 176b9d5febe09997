"""skybridge view with no window."""

import json
import random
import signal
import subprocess

import numpy as np
import pytest
import skies
from conftest import PROGRAM, TEST_BIN, paths, run
from desktop import wait_for

SIZE = (192, 108)


@pytest.fixture(scope="module")
def compass(tmp_path_factory):
    return skies.write_compass(tmp_path_factory.mktemp("sky") / "compass.png")


@pytest.fixture
def view(tmp_path):
    """Runs the viewer in an empty folder, and gives its last picture, its summary and messages."""

    def run_view(*arguments, size=SIZE, hud=False):
        file = tmp_path / "out" / "last.png"
        file.parent.mkdir(exist_ok=True)
        options = ["--headless", "--validate", "--json", "--window", f"{size[0]}x{size[1]}"]
        options += ["--screenshot", file, *([] if hud else ["--no-hud"])]
        result = run("view", *arguments, *options, cwd=file.parent)
        return skies.read(file), json.loads(result.stdout), result.stderr

    return run_view


def assert_shows(picture, directions):
    assert np.abs(picture - skies.colors(directions)).max() <= 2.5


@pytest.mark.parametrize(
    ("look", "fov"), [((0, 0), 90), ((135, -30), 60), ((-20, 90), 120), ((180, -90), 5)]
)
def test_the_camera_sees_what_lies_that_way(view, compass, look, fov):
    picture, _, _ = view(compass, "--look", f"{look[0]},{look[1]}", "--fov", fov, "--frames", 1)
    assert_shows(picture, skies.rays(SIZE, look, fov))


@pytest.mark.parametrize(("turn", "look"), [("--yaw", (90, 0)), ("--pitch", (0, 90))])
def test_turning_the_panorama(view, compass, turn, look):
    assert_shows(view(compass, turn, 90, "--frames", 1)[0], skies.rays(SIZE, look))


@pytest.mark.gpu
def test_the_last_frame_shows_its_own_turn_whatever_came_before(view, compass, path):
    keys = "3:tab,5:c,6:tab,8:c,9:],11:d,12:tab,14:d,15:x,16:b,17:b,18:c,19:["
    keys += f",20:{list(skies.PATH_COLORS).index(path) + 1}"
    picture, summary, _ = view(compass, "--spin", 600, "--frames", 25, "--keys", keys)
    assert_shows(picture, skies.rays(SIZE, (240, 0)))
    assert summary["path"] == path
    assert sum(summary["frames_by_path"].values()) == summary["frames"] == 25
    assert all(bool(n) == paths()[p]["available"] for p, n in summary["frames_by_path"].items())


def test_space_starts_and_stops_the_spin(view, compass):
    _, summary, _ = view(compass, "--frames", 20, "--keys", "4:space,16:space")
    assert summary["yaw"] == pytest.approx(3)


def test_runs_repeat_exactly(view):
    arguments = ["--size", 64, "--spin", 300, "--keys", "2:right,4:b"]
    assert (view(*arguments)[0] == view(*arguments)[0]).all()


@pytest.mark.parametrize("color", [(128, 128, 128), (1, 254, 37), (255, 0, 10)])
def test_eight_bits_are_shown_as_they_are(view, tmp_path, color):
    sky = skies.write_flat(tmp_path / "flat.png", color)
    assert (view(sky, "--tonemap", "neutral", "--keys", "0:t,0:t,0:e")[0] == color).all()


@pytest.mark.parametrize("exponent", [-8, 0, 20])
def test_exposure_is_automatic_for_hdr(view, tmp_path, exponent):
    sky = skies.write_radiance(tmp_path / "grey.hdr", exponent)
    assert view(sky, "--tonemap", "none", "--frames", 1)[0].mean() == pytest.approx(149, abs=5)
    fixed, _, _ = view(sky, "--tonemap", "none", "--frames", 1, "--exposure", -1 - exponent)
    assert fixed.mean() == pytest.approx(187.7, abs=0.4)


@pytest.mark.parametrize("exponent", [-8, 20])
def test_the_exposure_that_auto_chose_is_reported(view, tmp_path, exponent):
    sky = skies.write_radiance(tmp_path / "grey.hdr", exponent)
    automatic, summary, _ = view(sky, "--frames", 3, "--keys", "1:=")
    assert summary["exposure"] == 0.5
    fixed, again, _ = view(sky, "--frames", 1, "--exposure", summary["applied_exposure"])
    assert again["applied_exposure"] == summary["applied_exposure"]
    assert abs(automatic - fixed).max() <= 1


def test_the_hud_shows_the_exposure_that_auto_chose(view, tmp_path):
    def light_line(exponent, *keys):
        sky = skies.write_radiance(tmp_path / "grey.hdr", exponent)
        return view(sky, *keys, size=(640, 360), hud=True)[0][105:120, 70:300].astype(int)

    # A sky that is a stop brighter reads the same once the user has added a stop.
    first = light_line(-8)
    assert abs(light_line(-7, "--keys", "0:=,0:=") - first).max() < 20
    assert abs(light_line(-7) - first).max() > 80


@pytest.mark.parametrize("exponent", [-8, 20])
def test_a_screenshot_of_light_holds_the_scene(tmp_path, exponent):
    oiio = pytest.importorskip("OpenImageIO")
    sky = skies.write_radiance(tmp_path / "grey.hdr", exponent)
    for file in tmp_path / "shot.exr", tmp_path / "shot.hdr":
        run("view", sky, "--headless", "--window", "320x200", "--frames", 1, "--screenshot", file)
        light = oiio.ImageBuf(str(file)).get_pixels()
        assert [light.min(), light.max()] == pytest.approx([2.0**exponent] * 2, rel=2**-10)


def test_each_key_changes_its_setting(view):
    keys = "1:c,1:],1:],1:[,2:right,2:right,2:left,2:up,2:up,2:up,2:down,3:=,3:=,3:=,3:-,4:e,4:t"
    _, summary, _ = view("--size", 16, "--keys", keys + ",5:v,5:f,5:f1,5:h,6:b,9:esc", hud=True)
    expected = {"cubes": 3, "face_size": 32, "look": [5, 10], "exposure": 1, "tonemap": "none"}
    expected |= {"auto_exposure": False, "vsync": True, "view": "ball", "frames": 9}
    assert {key: summary[key] for key in expected} == expected

    _, summary, _ = view("--size", 16, "--look", "7,8", "--keys", keys + ",5:x,6:r")
    expected = {"look": [7, 8], "exposure": 0, "auto_exposure": True, "view": "sky"}
    assert {key: summary[key] for key in expected} == expected


def test_screenshots_never_replace_one_another(view, compass, tmp_path):
    view(compass, "--keys", "1:s,1:right,2:s")
    assert_shows(skies.read(tmp_path / "out/skybridge-001.png"), skies.rays(SIZE))
    assert_shows(skies.read(tmp_path / "out/skybridge-002.png"), skies.rays(SIZE, (5, 0)))


def test_the_cross_is_laid_out_as_files_are(view, compass):
    picture, _, _ = view(compass, "--view", "cross", "--frames", 1, size=(512, 384))
    # Faces are 120 pixels wide. Each is checked at its middle, and to the right of and below that.
    faces = {(0, 1): (-90, 0), (1, 1): (0, 0), (2, 1): (90, 0), (3, 1): (180, 0)}
    for (column, row), look in {**faces, (1, 0): (0, 90), (1, 2): (0, -90)}.items():
        face = picture[12 + 120 * row :, 16 + 120 * column :]
        assert_shows(face[40:115, 5:115], skies.rays((120, 120), look)[40:115, 5:115])
        label = face[9:23, 9:50].min(axis=-1)
        assert np.median(label) < 60 and (label > 160).sum() > 20


def test_the_ball_mirrors_what_is_behind_the_camera(view, compass):
    picture, _, _ = view(compass, "--view", "ball", "--fov", 10, "--frames", 1, size=(201, 201))
    dimmed = 0.7 ** (1 / 2.3)  # its reflectance, in sRGB values
    for (x, y), direction in {(0, 0): (0, 0, -1), (36, 0): (1, 0, 0), (0, -36): (0, 1, 0)}.items():
        expected = dimmed * skies.colors(np.array(direction))
        assert picture[100 + y, 100 + x] == pytest.approx(expected, abs=8)
    assert_shows(picture[:40], skies.rays((201, 201), fov=10)[:40])


def test_mips_are_made_only_when_read_and_stop_a_wide_view_shimmering(view, tmp_path):
    noise = np.random.default_rng(1).integers(0, 2, (512, 1024), dtype=np.uint8) * 255
    skies.Image.fromarray(noise).save(tmp_path / "noise.png")
    for arguments, wanted in [([], False), (["--view", "ball"], True), (["--fov", 165], True)]:
        picture, summary, _ = view(tmp_path / "noise.png", "--frames", 1, *arguments)
        assert ("mips" in [p["name"] for p in summary["passes"]]) == wanted
        assert (picture[44:64, 86:106].std() < 12) == wanted


@pytest.mark.gpu
def test_two_paths_differ_by_rounding_at_most(view, compass, path):
    picture, summary, _ = view(compass, "--path", path, "--view", "difference", "--spin", 100)
    assert summary["difference_max"] <= 1
    assert (picture.std(axis=-1) == 0).mean() > 0.9, "mostly grey"
    executors = {p["executor"] for p in summary["passes"] if p["name"] == "cubemap"}
    assert ("cuda" in executors) == (path != "inline" and paths()["cuda"]["available"])


def test_the_hud_doubles_with_the_scale(view, tmp_path):
    sky = skies.write_flat(tmp_path / "white.png", (255, 255, 255))
    small, _, _ = view(sky, "--path", "glsl", size=(640, 360), hud=True)
    large, _, _ = view(sky, "--path", "glsl", "--scale", 2, size=(1280, 720), hud=True)
    covered = [(picture < 255).any(axis=-1) for picture in (small, large)]
    assert 0.3 < covered[0].mean() < 0.7
    assert (covered[0] != covered[1][::2, ::2]).mean() < 0.002
    assert skies.count(large[:100], skies.PATH_COLORS["glsl"]) > 100
    assert (view(sky, "--keys", "1:h", size=(640, 360), hud=True)[0] == 255).all()


@pytest.mark.parametrize(
    ("name", "size", "has_status"),
    [
        ("difference", (600, 200), False),
        ("difference", (660, 200), True),
        ("cross", (900, 700), False),
        ("cross", (1280, 400), True),
    ],
)
def test_the_status_hides_nothing_of_a_view(view, compass, name, size, has_status):
    options = ["--path", "glsl", "--view", name, "--frames", 1]
    title = view(compass, *options, size=size, hud=True)[0][20:48, 120:220]
    assert (skies.count(title, skies.PATH_COLORS["glsl"]) > 5) == has_status


def test_the_list_of_keys_fits_a_narrow_window(view, tmp_path):
    sky = skies.write_flat(tmp_path / "white.png", (255, 255, 255))
    covered = (view(sky, "--keys", "0:f1", "--frames", 1, size=(420, 700))[0] < 255).any(axis=-1)
    assert covered.sum() == covered[1:-1, 1:-1].sum() > 0


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (700, 2)])
def test_any_size_of_picture_and_of_cube(view, compass, size):
    keys = "0:f1,1:b,2:x,3:d,4:[,4:[,5:b"
    picture, summary, _ = view(compass, "--size", 2, "--keys", keys, size=size, hud=True)
    assert picture.shape == (size[1], size[0], 3)
    assert summary["face_size"] == 1


def test_a_bad_file_in_a_folder_leaves_the_old_sky(view, tmp_path):
    folder = tmp_path / "100% {é} 空"
    folder.mkdir()
    skies.write_flat(folder / "a.png", (200, 0, 0))
    (folder / "b.jpg").write_text("not a picture")
    (folder / "c.txt").write_text("passed over")
    skies.write_flat(folder / "d\x1b 空.PNG", (0, 0, 200), (128, 64))

    picture, summary, messages = view(folder, "--keys", "1:pagedown")
    assert (picture == (200, 0, 0)).all()
    assert summary["panorama"] == "a.png"
    assert messages.count("b.jpg") == 1
    for keys in ["1:pagedown,2:pagedown", "1:pageup", "1:pagedown,1:pagedown"]:
        picture, summary, _ = view(folder / "a.png", "--keys", keys)
        assert (picture == (0, 0, 200)).all()
        assert summary["face_size"] == 32


def test_with_no_gpu_memory_for_a_change_things_stay_as_they_were(tmp_path):
    skies.write_flat(tmp_path / "a.png", (200, 0, 0))
    skies.write_flat(tmp_path / "b.png", (0, 0, 200))
    keys = "1:],1:[," * 30 + "2:c,3:pagedown,4:d"
    options = ["--headless", "--window", "64x64", "--validate", "--json", "--keys", keys]
    fault = {"SABOTAGE": "memory", "SABOTAGE_AT": 80}
    result = run(tmp_path, *options, program=TEST_BIN / "skybridge_sabotaged", env=fault)
    summary = json.loads(result.stdout)
    assert [summary[k] for k in ("panorama", "cubes", "view", "frames")] == ["a.png", 2, "sky", 12]
    last_three = result.stderr.splitlines()[-3:]
    assert all("out of GPU memory" in line for line in last_three)
    assert "b.png" in last_three[1]


@pytest.mark.parametrize("interop", ["real", "stand-in"])
def test_keys_at_random(tmp_path, interop):
    skies.write_compass(tmp_path / "a.png", 64)
    skies.write_radiance(tmp_path / "b.hdr", 3)
    names = ["tab", *"123cbxdethrv-=", "space", "left", "up", "pageup", "pagedown", "f1", "f"]
    chance = random.Random(7)
    presses = [f"{chance.randrange(150)}:{chance.choice(names)}" for _ in range(400)]
    presses += [f"{frame}:],{frame + 5}:[" for frame in range(0, 150, 14)]
    options = ["--headless", "--window", "330x330", "--validate", "--json", "--frames", 150]
    how = {}
    if interop == "stand-in":
        if not (TEST_BIN / "libcuda_standin.so").exists():
            pytest.skip("this build has no stand-in for CUDA")
        options += ["--gpu", "lavapipe"]
        how = {"program": TEST_BIN / "skybridge_sabotaged", "env": {"SABOTAGE_STANDIN": 1}}
    result = run(tmp_path, *options, "--keys", ",".join(presses), **how)
    frames = json.loads(result.stdout)["frames_by_path"]
    assert sum(frames.values()) == 150
    assert bool(frames["cuda"]) == (interop == "stand-in" or paths()["cuda"]["available"])


def test_a_panorama_past_the_limit_of_the_device_is_shrunk(view, tmp_path):
    limit = json.loads(run("info", "--json").stdout)["limits"]["panorama_width"]
    if limit >= 32768:
        pytest.skip("this device takes the widest panorama")
    sky = skies.write_flat(tmp_path / "wide.png", (9, 99, 199), (limit + 100, 16))
    picture, summary, messages = view(sky, "--size", 8)
    assert summary["panorama_size"][0] == limit
    assert str(limit) in messages
    assert (picture == (9, 99, 199)).all()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--headless", "missing.jpg"], 1, "missing.jpg"),
        (["--headless", "."], 1, "holds no panorama"),
        (["--headless", "--gpu", "no such"], 1, "no GPU matches"),
        (["--headless", "--size", "4", "--screenshot", "no/where.png"], 1, "no/where.png"),
        ([], 1, "--headless"),
        (["--keys", "3:tba"], 2, "tab"),
        (["--screenshot", "sky.ktx2"], 2, ".png"),
        (["--size", "12x"], 2, "12x"),
        (["--window", "0x5"], 2, "--window"),
        (["--look", "0,91"], 2, "--look"),
        (["--exposure", "nan"], 2, "nan"),
        (["--capture", "5"], 2, "FIRST:COUNT"),
    ],
)
def test_a_failure_is_one_line(tmp_path, arguments, status, words):
    no_display = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "XDG_RUNTIME_DIR": tmp_path}
    result = run("view", "--path", "glsl", *arguments, status=status, env=no_display, cwd=tmp_path)
    assert words in result.stderr
    assert result.stderr.count("\n") == 1


def test_ctrl_c_ends_the_run_and_keeps_the_trace(compass, tmp_path):
    command = [PROGRAM, compass, "--headless", "--window", "64x64", "--frames", "999999999"]
    command += ["--validate", "--trace", "trace.json", "--keys", "2:s"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as viewer:
        try:
            wait_for(lambda: (tmp_path / "skybridge-001.png").exists())
        finally:
            viewer.send_signal(signal.SIGINT)
        assert viewer.communicate(timeout=60)[1].endswith("skybridge: interrupted\n")
    assert viewer.returncode == 1
    assert "skybox" in (tmp_path / "trace.json").read_text()
