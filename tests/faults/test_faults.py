"""Faults as a user meets them. Each ends within 10 s, in a recovery or in one line with its cause.

skybridge_sabotaged is the program's own code, linked with sabotage.c and the stand-ins.
"""

import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, TEST_BIN, paths, require_path, run
from PIL import Image

PATIENCE_SECONDS = 10
STANDIN = TEST_BIN / "libcuda_standin.so"
SMALL = ["sky.png", "--window", "96x64", "--no-hud"]
VIEW = ["view", *SMALL, "--headless", "--frames", "40", "--spin", "90", "--screenshot", "out.png"]
CONVERT = ["convert", "sky.png", "-o", "out.png"]
BENCH = ["bench", "sky.png", "--only", "frames"]
COMMANDS = pytest.mark.parametrize("command", [VIEW, CONVERT, BENCH], ids=lambda words: words[0])
WITH_PATH = pytest.mark.parametrize("command", [VIEW, CONVERT], ids=lambda words: words[0])


@pytest.fixture(autouse=True)
def folder_with_a_panorama(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pixels = np.random.default_rng(1).integers(0, 256, (128, 256, 3), np.uint8)
    Image.fromarray(pixels).save("sky.png")


def attempt(*arguments, **options):
    return run(*arguments, timeout=PATIENCE_SECONDS, **options)


def sabotaged(fault, nth, standin=False, **options):
    env = {"SABOTAGE": fault, "SABOTAGE_AT": nth, "SABOTAGE_STANDIN": 1 if standin else None}
    return {"program": TEST_BIN / "skybridge_sabotaged", "env": env, **options}


def only_line(result):
    (line,) = result.stderr.splitlines()
    print(line)
    assert line.startswith("skybridge: ")
    return line


def expect_failure(cause, *arguments, **options):
    assert cause in only_line(attempt(*arguments, status=1, **options))
    assert not list(Path().glob("*out*"))


def expect_glsl_instead(cause, *arguments, **options):
    """The viewer says why, and its last picture is the one that glsl draws undisturbed."""
    result = attempt(*VIEW, "--json", *arguments, **options)
    line, summary = only_line(result), json.loads(result.stdout)
    assert cause in line and "glsl" in line and summary["path"] == "glsl"
    still = ["--headless", "--path", "glsl", "--yaw", summary["yaw"], "--screenshot", "right.png"]
    attempt("view", *SMALL, *still)
    assert np.array_equal(Image.open("out.png"), Image.open("right.png"))


@pytest.mark.parametrize("command", [VIEW, CONVERT, BENCH, ["info"]], ids=lambda words: words[0])
def test_no_vulkan_driver(command):
    env = dict.fromkeys(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"], "missing.json")
    expect_failure("no Vulkan driver", *command, env=env)


def test_no_display():
    env = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"])
    expect_failure("no display", "view", "sky.png", env=env)


@pytest.fixture(params=["no NVIDIA driver", "older than the kernels", "on different GPUs"])
def unusable_cuda(request, tmp_path):
    """The cause, and an environment in which libcuda.so.1 is the stand-in or is missing."""
    if not STANDIN.exists():
        pytest.skip("built without nvcc")
    if "no NVIDIA driver" not in paths()["cuda"].get("reason", ""):
        pytest.skip("this machine has a libcuda, which its Vulkan driver may need")
    if request.param != "no NVIDIA driver":
        (tmp_path / "libcuda.so.1").symlink_to(STANDIN)
    version = 11080 if "older" in request.param else None
    return request.param, {"LD_LIBRARY_PATH": tmp_path, "STANDIN_CUDA_VERSION": version}


def test_without_cuda_the_viewer_takes_glsl(unusable_cuda):
    cause, env = unusable_cuda
    expect_glsl_instead(cause, env=env)
    assert cause in json.loads(attempt("info", "--json", env=env).stdout)["paths"]["cuda"]["reason"]


@WITH_PATH
def test_without_cuda_asking_for_it_fails(unusable_cuda, command):
    cause, env = unusable_cuda
    expect_failure(cause, *command, "--path", "cuda", env=env)


@pytest.mark.parametrize(
    ("command", "nth"),
    [(VIEW, 1), ([*VIEW, "--path", "glsl"], 20), (CONVERT, 1), (BENCH, 5)],
    ids=["view starting", "view running", "convert", "bench"],
)
def test_a_lost_device(command, nth):
    expect_failure("the GPU was lost", *command, **sabotaged("device", nth))


@WITH_PATH
def test_running_out_of_gpu_memory_at_each_allocation(command):
    for nth in range(1, 100):
        result = attempt(*command, "--path", "glsl", **sabotaged("memory", nth, status=None))
        if result.returncode == 0:
            break
        assert result.returncode == 1 and "out of GPU memory" in only_line(result)
        assert not list(Path().glob("*out*"))
    assert nth > 3 and Path("out.png").exists()


@pytest.fixture(params=[pytest.param(False, marks=pytest.mark.gpu), True], ids=["gpu", "standin"])
def standin(request):
    """Whether CUDA is the stand-in."""
    if not request.param:
        require_path("cuda")
    elif not STANDIN.exists():
        pytest.skip("built without nvcc")
    return request.param


CUDA_FAULTS = pytest.mark.parametrize(
    ("fault", "cause"), [("kernel", "a kernel faulted"), ("signals", "signal never came")]
)


# The timers' start takes up to 32 launches, so the 40th is a frame's.
@CUDA_FAULTS
def test_when_cuda_fails_the_viewer_goes_on_with_glsl(standin, fault, cause):
    expect_glsl_instead(cause, "--frames", 60, "--validate", **sabotaged(fault, 40, standin))


@CUDA_FAULTS
def test_when_cuda_fails_and_was_asked_for_the_viewer_stops(standin, fault, cause):
    expect_failure(cause, *VIEW, "--frames", 60, "--path", "cuda", **sabotaged(fault, 40, standin))


@CUDA_FAULTS
def test_when_cuda_fails_convert_writes_nothing(standin, fault, cause):
    expect_failure(cause, *CONVERT, "--path", "cuda", **sabotaged(fault, 1, standin))


@pytest.mark.parametrize("standin", [True], indirect=True)
def test_cuda_is_not_trusted_if_its_pixels_are_wrong(standin):
    cause, how = "cuda failed its known-answer check", sabotaged("none", 1)
    how["env"]["SABOTAGE_STANDIN"] = "checked"
    expect_failure(cause, *VIEW, "--path", "cuda", **how)
    assert cause in json.loads(attempt("info", "--json", **how).stdout)["paths"]["cuda"]["reason"]
    expect_glsl_instead(cause, "--validate", "--trace", "trace.json", **how)
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    fills = [e["cat"] for e in events if e["name"] == "cubemap" and "frame" in e.get("args", {})]
    assert fills == ["vulkan"] * 40


def test_a_device_that_is_refused_with_nvx_is_made_without():
    how = sabotaged("nvx", 1)
    found = json.loads(attempt("info", "--json", **how).stdout)["paths"]
    assert found["glsl"]["available"] and not found["inline"]["available"]
    if STANDIN.exists():
        expect_failure("nvidia-uvm", *VIEW, "--path", "inline", **how)
    attempt(*VIEW, "--path", "glsl", **how)


@pytest.fixture
def abandons_a_driver(monkeypatch):
    """What a stuck driver holds is left to the operating system on purpose."""
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")


@pytest.mark.parametrize("standin", [True], indirect=True)
def test_a_lost_device_that_cuda_waits_for(standin, abandons_a_driver):
    expect_failure("the GPU was lost", *VIEW, "--cubes", 1, **sabotaged("device", 20, standin))


@COMMANDS
def test_ctrl_c_while_the_gpu_hangs(command, abandons_a_driver):
    expect_failure("interrupted", *command, **sabotaged("hang", 1))


def catches_ctrl_c(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (signal.SIGINT - 1) & 1


# tests/profile does the same to gaps, which needs a capture.
@pytest.mark.gpu
@pytest.mark.parametrize("delay_seconds", [0, 1.5])
@pytest.mark.parametrize("command", ["view", "convert", "bench", "info", "graph"])
def test_ctrl_c(command, delay_seconds):
    Path("in").mkdir()
    for index in range(3000 if command == "convert" else 0):
        Path(f"in/{index}.png").symlink_to("../sky.png")
    endless = {
        "view": [*SMALL, "--headless", "--frames", "1000000000"],
        "convert": ["in", "--size", "1024", "-o", "out/{name}.jpg"],
        "bench": [],
    }
    words = [PROGRAM, command, *endless.get(command, [])]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            while process.poll() is None and not catches_ctrl_c(process):
                time.sleep(0.001)
            time.sleep(delay_seconds if command in endless else delay_seconds / 50)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=PATIENCE_SECONDS)[1].decode()
        finally:
            process.kill()
    # The others take so little time that they may finish instead.
    if command in endless or process.returncode != 0:
        assert process.returncode == 1 and said.endswith(": interrupted\n"), said


@pytest.mark.gpu
def test_the_inline_kernel_runs_only_when_it_is_asked_for():
    def ran(*arguments):
        said = run(*arguments, program=TEST_BIN / "skybridge_sabotaged", env={"SAY_CHECKS": 1})
        return "checking inline" in said.stderr

    require_path("inline")
    assert not ran("info") and not ran(*VIEW)
    assert ran(*VIEW, "--path", "inline")
