"""skybridge view on Wayland, under a sway that has two monitors and no hardware."""

import contextlib
import ctypes
import io
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import desktop
import pytest
import skies
from conftest import PROGRAM, ROOT

SETTINGS = """xwayland disable
swaybg_command -
default_border none
output HEADLESS-1 mode 320x200 position 0 0
output HEADLESS-2 mode 400x240 position 320 0
"""
COLOR = (200, 10, 90)
FETCHED_GLFW = ROOT / "build/glfw/lib"  # by scripts/setup.sh, where the system's is older than 3.4
NOBODY = 65534
presenters = pytest.mark.parametrize("presenter", [[], ["--present-gpu", "lavapipe"]])


class Sway:
    def __init__(self, folder):
        self.env = {k: v for k, v in os.environ.items() if k != "DISPLAY"}
        self.env |= {
            "XDG_RUNTIME_DIR": folder,
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-1",
            "SWAYSOCK": f"{folder}/ipc",
        }

    def tell(self, *words):
        return json.loads(subprocess.check_output(["swaymsg", "-r", *words], env=self.env))

    def window(self):
        """The one window, with its monitor's name as "output"."""
        for output in self.tell("-t", "get_tree")["nodes"]:
            for workspace in output["nodes"]:
                for node in workspace["nodes"]:
                    return node | {"output": output["name"]}
        return None

    def shows(self, output, color):
        dump = subprocess.check_output(["grim", "-t", "ppm", "-o", output, "-"], env=self.env)
        return skies.Image.open(io.BytesIO(dump)).getpixel((160, 100)) == color


@pytest.fixture
def glfw_with_wayland(monkeypatch):
    if (FETCHED_GLFW / "libglfw.so.3").exists():
        monkeypatch.setenv("LD_LIBRARY_PATH", str(FETCHED_GLFW), prepend=":")
    elif not hasattr(ctypes.CDLL("libglfw.so.3"), "glfwGetWaylandWindow"):
        pytest.skip("this GLFW is for X11 alone")


@pytest.fixture
def sway(glfw_with_wayland):
    desktop.require("sway", "swaymsg", "grim")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path has to be short
        Path(folder, "settings").write_text(SETTINGS)
        sway = Sway(folder)
        env = {"WLR_BACKENDS": "headless", "WLR_HEADLESS_OUTPUTS": "2", "WLR_RENDERER": "pixman"}
        command = ["sway", "--unsupported-gpu", "-c", f"{folder}/settings"]
        who = {}
        if os.geteuid() == 0:  # sway is for ordinary users
            os.chown(folder, NOBODY, NOBODY)
            who = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        with desktop.running(command, env=sway.env | env, stderr=subprocess.DEVNULL, **who):
            desktop.wait_for(Path(folder, "ipc").exists)
            desktop.wait_for(lambda: len(sway.tell("-t", "get_outputs")) == 2)
            yield sway


@contextlib.contextmanager
def viewer(sway, folder, *options):
    sky = skies.write_flat(folder / "sky.png", COLOR)
    command = [PROGRAM, "view", sky, "--size", 8, "--no-hud", "--validate", "--json", *options]
    # libdecor 0.1.1 never frees its zxdg_toplevel_decoration, and the sanitizer's stack ends before
    # it reaches that library.
    (folder / "leaks").write_text("leak:libwayland-client\n")
    env = sway.env | {"LSAN_OPTIONS": f"suppressions={folder / 'leaks'}"}
    with desktop.running(command, env=env, stdout=subprocess.PIPE) as process:
        output = desktop.wait_for(sway.window)["output"]
        desktop.wait_for(lambda: sway.shows(output, COLOR))
        yield process


def close(sway, process):
    sway.tell("[app_id=skybridge] kill")
    summary = process.communicate(timeout=20)[0]
    assert process.returncode == 0
    return json.loads(summary)


@presenters
def test_a_hidden_window_rests_comes_back_and_can_be_closed(sway, tmp_path, presenter):
    sway.tell("focus output HEADLESS-1; workspace shown")
    with viewer(sway, tmp_path, *presenter) as process:
        sway.tell("workspace other")
        desktop.wait_for(lambda: desktop.rests(process.pid))
        sway.tell("workspace shown; output HEADLESS-1 mode 300x180")
        desktop.wait_for(lambda: sway.shows("HEADLESS-1", COLOR))
        sway.tell("workspace other")
        desktop.wait_for(lambda: desktop.rests(process.pid))
        assert close(sway, process)["picture_size"] == [300, 180]


@presenters
def test_vsync_keeps_to_the_monitor(sway, tmp_path, presenter):
    sway.tell("output * mode 320x200@5Hz")
    start = time.monotonic()
    with viewer(sway, tmp_path, *presenter) as process:
        time.sleep(1)
        assert close(sway, process)["frames"] <= 5 * (time.monotonic() - start) + 3


@pytest.mark.parametrize("output", ["HEADLESS-1", "HEADLESS-2"])
def test_full_screen_is_on_the_monitor_of_the_window(sway, tmp_path, output):
    if output == "HEADLESS-2" and sway.tell("-t", "get_version")["minor"] <= 7:
        pytest.skip("sway 1.7 answers no presentation feedback for a monitor with no hardware")
    sway.tell(f"focus output {output}")
    with viewer(sway, tmp_path, "--keys", "10:f") as process:
        desktop.wait_for(lambda: sway.window()["fullscreen_mode"])
        assert sway.window()["output"] == output
        close(sway, process)


@pytest.mark.parametrize("name", [None, ""])
def test_with_no_wayland_display_the_window_is_on_x11(skybridge, glfw_with_wayland, name):
    with desktop.xvfb() as display:
        env = {"DISPLAY": display, "WAYLAND_DISPLAY": name, "XDG_SESSION_TYPE": "wayland"}
        skybridge("view", "--window", "64x48", "--size", 8, "--frames", 1, env=env)
