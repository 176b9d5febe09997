"""skybridge view in a real window, with real keys and a real pointer."""

import os
import shutil
import subprocess
from pathlib import Path

import desktop
import numpy as np
import pytest
import skies
from conftest import TEST_BIN, paths

SIZE = (640, 400)
WINDOW = ["--window", "{}x{}".format(*SIZE)]
PRESENTERS = {"automatic": [], "relayed": ["--present-gpu", "lavapipe"]}
REFUSED = TEST_BIN / "skybridge_refused"
presenters = pytest.mark.parametrize("presenter", PRESENTERS)


@pytest.fixture(scope="module")
def display():
    with desktop.server() as name:
        yield name


@pytest.fixture
def compass(tmp_path):
    return skies.write_compass(tmp_path / "compass.png")


@pytest.fixture
def sabotaged():
    """The program, with a stand-in for CUDA."""
    if not (TEST_BIN / "libcuda_standin.so").exists():
        pytest.skip("this build has no stand-in for CUDA")
    return TEST_BIN / "skybridge_sabotaged"


def shows(size, look=(0, 0), fov=90, path=None):
    """A test of a picture: the sky, and either the HUD for this path or no HUD."""
    expected = skies.colors(skies.rays(size, look, fov))

    def test(picture):
        if picture.shape != expected.shape:
            return False
        right = np.abs(picture - expected).max(axis=-1) <= 3
        if path is None:
            return right.all()
        title = picture[20:48, 120:220]
        named = [name for name, color in skies.PATH_COLORS.items() if skies.count(title, color) > 5]
        cards = right[-150:-20, 20:300]
        return named == [path] and right[:150, 330:].all() and cards.mean() < 0.01

    return test


@pytest.mark.gpu
@presenters
def test_tab_drag_zoom_and_resize(display, compass, presenter):
    available = [name for name in skies.PATH_COLORS if paths()[name]["available"]]
    with desktop.viewer(display, compass, *WINDOW, *PRESENTERS[presenter]) as window:
        for path in available:
            window.expect(f"{presenter}-{path}", shows(SIZE, path=path))
            window.do("key", "Tab")
        path = available[0]
        window.expect(f"{presenter}-round", shows(SIZE, path=path))
        assert window.title() == f"compass.png - {path} - Skybridge"

        window.do("mousemove", "--window", window.id, 400, 200, "mousedown", 1)
        window.do("mousemove", "--window", window.id, 240, 264, "mouseup", 1)
        look = np.degrees([2 * 160 / 640, 2 * 64 / 640])
        window.expect(f"{presenter}-dragged", shows(SIZE, look, path=path))

        window.do("click", "--repeat", 3, "--delay", 10, 4, "key", "v")
        fov = 2 * np.degrees(np.arctan(0.9**3))
        window.do("windowsize", window.id, 801, 451)
        window.expect(f"{presenter}-resized", shows((801, 451), look, fov, path))

        window.do("key", "h", "r", "Right", "Right")
        window.expect(f"{presenter}-bare", shows((801, 451), (10, 0)))
        summary, messages = window.quit()

    assert [name for name, frames in summary["frames_by_path"].items() if frames] == available
    assert summary["vsync"] is False
    turned_down = presenter == "automatic" and "NVIDIA" in summary["gpu"]
    assert ("cannot present" in messages) == turned_down
    assert ("present_gpu" in summary) == (presenter == "relayed" or turned_down)


def test_dropping_files_and_folders(display, compass, tmp_path):
    folder = tmp_path / "más 100%"
    folder.mkdir()
    skies.write_flat(folder / "1.png", (200, 10, 10))
    skies.write_flat(folder / "2.png", (10, 10, 200))
    (tmp_path / "broken.png").write_bytes(compass.read_bytes()[:999])
    with desktop.viewer(display, compass, *WINDOW, "--no-hud") as window:
        window.drop(folder)
        window.expect("folder", lambda picture: (picture == (200, 10, 10)).all())
        window.do("key", "Next")
        window.expect("next", lambda picture: (picture == (10, 10, 200)).all())
        window.drop(tmp_path / "broken.png")
        window.expect(
            "warning",
            lambda picture: (
                (picture[:200] == (10, 10, 200)).all()
                and skies.count(picture, (0xFF, 0xB4, 0x54)) > 50
            ),
        )
        summary, messages = window.quit()
    assert summary["panorama"] == "2.png"
    assert "broken.png" in messages


@pytest.mark.gpu
def test_frames_go_on_while_a_panorama_is_uploaded(display, tmp_path):
    skies.Image.new("RGB", (64, 32), (200, 10, 10)).save(tmp_path / "1.png")
    compass = skies.Image.open(skies.write_compass(tmp_path / "2.png"))
    compass.resize((4096, 1100), skies.Image.BILINEAR).save(tmp_path / "2.png", compress_level=1)
    size, look, fov = (96, 256), (0, 0), 140  # from near one pole to near the other
    options = ["--window", "{}x{}".format(*size), "--fov", fov, "--size", 256, "--no-hud"]
    with desktop.viewer(display, tmp_path, *options) as window:
        window.expect("old", lambda picture: (picture == (200, 10, 10)).all())
        window.do("key", "Next")
        window.expect("uploaded", shows(size, look, fov))
        summary, _ = window.quit()
    # Two bands of 512 rows, and what is left.
    assert [p["frames"] for p in summary["passes"] if p["name"] == "upload"] == [3]


@pytest.fixture
def lavapipes(tmp_path):
    """An environment with three Vulkan devices."""
    manifests = sorted(Path("/usr/share/vulkan/icd.d").glob(f"lvp_icd*{os.uname().machine}.json"))
    manifests += Path("/usr/share/vulkan/icd.d").glob("lvp_icd.json")
    if not manifests:
        pytest.skip("lavapipe is not installed")
    copies = ":".join(str(shutil.copy(manifests[0], tmp_path / f"{n}.json")) for n in range(3))
    return dict.fromkeys(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], copies)


@pytest.mark.parametrize("refusals", [1, 2])
def test_another_device_presents_if_the_swapchain_is_refused(display, compass, lavapipes, refusals):
    env = {**lavapipes, "REFUSED_SWAPCHAINS": str(refusals)}
    with desktop.viewer(display, compass, *WINDOW, "--no-hud", program=REFUSED, env=env) as window:
        window.expect("taken-over", shows(SIZE))
        summary, messages = window.quit()
    [line] = [line for line in messages.splitlines() if "cannot present" in line]
    assert "VK_ERROR_INITIALIZATION_FAILED" in line
    assert line.endswith(f"showing its frames through {summary['present_gpu']}")


@pytest.mark.parametrize(
    ("refusals", "options", "words"),
    [(3, [], "no other device can"), (1, ["--present-gpu", 1], "cannot present")],
)
def test_no_device_presents(skybridge, display, compass, lavapipes, refusals, options, words):
    env = {**lavapipes, "REFUSED_SWAPCHAINS": refusals, "DISPLAY": display}
    arguments = ["view", compass, "--validate", "--frames", 1, *options]
    [line] = skybridge(*arguments, program=REFUSED, env=env, status=1).stderr.splitlines()
    assert words in line and "vkCreateSwapchainKHR" in line


@pytest.mark.parametrize(("pattern", "swapchains"), [("1:1", 2), ("3:5", 2), ("64:1", 3)])
def test_suboptimal_gets_one_new_swapchain(skybridge, display, pattern, swapchains):
    """In the last case the new one has done well for a long time, and so gets another."""
    options = ["--window", "64x48", "--size", 8, "--no-hud", "--path", "glsl", "--frames", 135]
    env = {"DISPLAY": display, "SUBOPTIMAL": pattern}
    said = skybridge("view", *options, program=REFUSED, env=env).stderr
    assert said.count("a new swapchain") == swapchains


def test_frames_keys_and_screenshot_work_in_a_window(skybridge, display, compass, tmp_path):
    options = ["--frames", 5, "--keys", "2:h", "--look", "40,10", "--screenshot", "last.png"]
    skybridge("view", compass, *WINDOW, *options, env={"DISPLAY": display}, cwd=tmp_path)
    assert shows(SIZE, (40, 10))(skies.read(tmp_path / "last.png"))


@pytest.mark.parametrize("presenting", [[], ["--no-vsync"], PRESENTERS["relayed"]])
@pytest.mark.parametrize("kind", ["kernel", "signals"])
def test_the_window_outlives_a_cuda_fault(display, compass, sabotaged, presenting, kind):
    fault = {"SABOTAGE": kind, "SABOTAGE_AT": "5", "SABOTAGE_STANDIN": "1"}
    options = [*WINDOW, "--gpu", "lavapipe", "--no-hud", *presenting]
    with desktop.viewer(display, compass, *options, program=sabotaged, env=fault) as window:
        desktop.wait_for(lambda: "glsl" in window.title())
        expected = skies.colors(skies.rays(SIZE))[:200]
        window.expect("recovered", lambda picture: np.abs(picture[:200] - expected).max() <= 3)
        summary, messages = window.quit()
    assert summary["frames_by_path"]["cuda"] > 0
    assert messages.count("going on with glsl") == 1


@pytest.mark.parametrize(
    "change", [("key", "v"), ("key", "bracketright"), ("click", "--repeat", 3, 5)]
)
def test_a_cost_is_dimmed_once_it_no_longer_compares(display, compass, sabotaged, change):
    """Zooming out, the last of these changes, starts the mip passes."""

    def cost_is_white(picture):
        return (picture[192:210, 262:300].min(axis=-1) > 200).any()

    options = ["--window", "320x320", "--size", 512, "--gpu", "lavapipe", "--keys", "3:2"]
    standin = {"SABOTAGE_STANDIN": "1"}
    with desktop.viewer(display, compass, *options, program=sabotaged, env=standin) as window:
        desktop.wait_for(lambda: "glsl" in window.title())
        window.expect("comparable", cost_is_white)
        window.do("mousemove", "--window", window.id, 160, 150)
        window.do(*change)
        window.expect("dimmed", lambda picture: not cost_is_white(picture))
        window.quit()


def holdings(pid):
    """Descriptors and threads, of which a swapchain that was not destroyed would leave some."""
    return [len(os.listdir(f"/proc/{pid}/{kind}")) for kind in ("fd", "task")]


@pytest.fixture
def managed_display():
    desktop.require("openbox", "xprop")
    with desktop.xvfb() as name:
        quiet = {"env": {**os.environ, "DISPLAY": name}, "stderr": subprocess.DEVNULL}
        with desktop.running(["openbox", "--sm-disable"], stdout=subprocess.DEVNULL, **quiet):
            ask = ["xprop", "-root", "_NET_SUPPORTING_WM_CHECK"]
            desktop.wait_for(lambda: b"window id" in subprocess.check_output(ask, **quiet))
            yield name


@presenters
def test_under_a_window_manager(managed_display, compass, presenter):
    size = (320, 200)
    options = ["--window", "320x200", "--no-hud", *PRESENTERS[presenter]]
    with desktop.viewer(managed_display, compass, *options) as window:
        window.expect("managed", shows(size))
        held = holdings(window.process.pid)
        for step in [*range(40), *range(40, -1, -1)]:
            window.do("windowsize", window.id, 320 - 7 * step, 200 + 3 * step)
        window.expect("stretched", shows(size))

        window.do("windowminimize", "--sync", window.id)
        desktop.wait_for(lambda: desktop.rests(window.process.pid))
        window.do("windowactivate", "--sync", window.id)
        window.expect("back", shows(size))
        desktop.wait_for(lambda: window.do("getwindowfocus") == window.id)
        window.do("key", "F11")
        window.expect("full-screen", shows((1024, 640)))
        window.do("key", "f")
        window.expect("restored", shows(size))
        desktop.wait_for(lambda: holdings(window.process.pid) == held)
        window.quit()
