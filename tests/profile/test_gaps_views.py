"""The text of `skybridge gaps`, piped and on a terminal."""

import re
import shlex
import shutil
import subprocess
import time

import pytest
from conftest import PROGRAM
from made_captures import Export, interop_frames, write_trace


@pytest.fixture
def trace(tmp_path):
    return write_trace(tmp_path / "trace.json", interop_frames(10))


def test_summary(skybridge, trace):
    text = skybridge("gaps", trace).stdout
    for line in [
        r"GPU 0: 5.80 ms, from 1.000ms to 6.800ms",
        r"idle +3.40 ms +58.6% .* longest gap 200 us",
        r"floor +2.40 ms +41.4% .* 3.40 ms to gain",
        r"interop hand-off +19 +3.40 ms +179 us +58.6%",
        r"vk skybox +10 +1.60 ms +160 us +27.6%",
        r"frame +10 +5.90 ms",
    ]:
        assert re.search(line, text), text


def test_gaps_give_evidence_and_a_remedy(skybridge, trace):
    text = skybridge("gaps", trace, "--view", "gaps", "--width", 200).stdout
    assert "CUDA to Vulkan: 10, mean 160 us. Vulkan to CUDA: 9, mean 200 us." in text
    assert "--cubes 3" in text
    assert "skybox -> cubemap, enqueued 790 us before the gap" in text


def test_timeline_spans_the_gpu_s_work_with_a_lane_each(skybridge, tmp_path):
    export = Export(tmp_path / "made.sqlite")
    export.call("cuInit", (1, 900))
    export.cuda("MEMCPY", (1000, 1040), copyKind=1)
    export.kernel("kern", (1040, 1125))
    export.kernel("other", (1100, 1110), streamId=8)
    export.workload((1170, 1200), contextId=2)
    arguments = ["gaps", export.write(), "--view", "timeline", "--width", 45]
    assert skybridge(*arguments, env={"LC_ALL": "C"}).stdout.splitlines()[3:8] == [
        "CUDA stream 7         |kern###:         42.5%",
        "CUDA stream 8               #            5.0%",
        "copy to GPU       ####                  20.0%",
        "Vulkan queue 2                     ###  15.0%",
        "idle                          :####     22.5%",
    ]


@pytest.mark.parametrize("view", ["summary", "timeline", "gaps"])
@pytest.mark.parametrize("width", [72, 80, 133])
@pytest.mark.parametrize("file", ["copies", "interop"])
def test_real_captures_fit_the_width(skybridge, data, file, view, width):
    capture = data / "captures" / f"{file}.sqlite"
    text = skybridge("gaps", capture, "--view", view, "--width", width).stdout
    assert 60 < max(map(len, text.splitlines())) <= width


class Terminal:
    """A tmux server of the test's own."""

    def __init__(self, socket):
        self.command = ["tmux", "-u", "-f", "/dev/null", "-S", socket]

    def tmux(self, *arguments):
        return subprocess.check_output([*self.command, *arguments], text=True)

    def press(self, key, expected):
        if key:
            self.tmux("send-keys", key)
        deadline = time.monotonic() + 30
        while expected not in (screen := self.tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)
        return screen


@pytest.fixture
def terminal(trace, tmp_path_factory):
    if not shutil.which("tmux"):
        pytest.skip("no tmux")
    terminal = Terminal(tmp_path_factory.mktemp("tmux") / "socket")
    command = shlex.join([str(PROGRAM), "gaps", str(trace), "--view", "timeline"])
    script = f"trap : INT; COLUMNS=80 LC_ALL=C.UTF-8 {command}; echo status $?; read -r line"
    terminal.tmux("new-session", "-d", "-x", "100", "-y", "24", "sh", "-c", script)
    terminal.press(None, "q quit")
    yield terminal
    terminal.tmux("kill-server")


def test_keys_zoom_pan_jump_and_switch_views(terminal):
    assert "Vulkan queue" in terminal.press(None, "from 1.000ms to 6.800ms")
    terminal.press("+", "from 2.450ms to 5.350ms")
    terminal.press("Right", "from 3.175ms to 6.075ms")
    terminal.press("-", "from 1.000ms to 6.800ms")
    terminal.press("n", "skybox -> cubemap")
    terminal.press(None, "from 1.100ms to 1.900ms")
    terminal.press("n", "Gap 2 of the longest 19")
    terminal.press("Tab", "remedy")
    terminal.press("Tab", "max(compute, copy)")
    terminal.press("0", "from 1.000ms to 6.800ms")
    terminal.press("2", "A column is 77.3 us")
    terminal.tmux("resize-window", "-x", "83")
    terminal.press(None, "A column is 100 us")
    assert "q quit" not in terminal.press("q", "status 0")


def test_ctrl_c_gives_the_terminal_back(terminal):
    screen = terminal.press("C-c", "status 1")
    assert "interrupted" in screen
    assert "q quit" not in screen
