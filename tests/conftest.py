"""Fixtures for the tests that run the program as a user would."""

import functools
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SKYBRIDGE", ROOT / "build" / "skybridge")).resolve()
TEST_BIN = Path(os.environ.get("SKYBRIDGE_TEST_BIN", PROGRAM.parent / "tests" / "bin")).resolve()

# A test that wants a window names its display. No other should reach the user's, on which a driver
# may also have something to print.
os.environ.pop("DISPLAY", None)
os.environ.pop("WAYLAND_DISPLAY", None)


@functools.cache
def is_sanitized():
    return PROGRAM.exists() and b"__asan_init" in PROGRAM.read_bytes()


def without_quarantine():
    """An environment for measuring memory, in which AddressSanitizer holds none back once freed."""
    options = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0:"
    return {**os.environ, "ASAN_OPTIONS": options + os.getenv("ASAN_OPTIONS", "")}


def pytest_runtest_setup(item):
    if item.get_closest_marker("sweep") and is_sanitized():
        pytest.skip("a sweep is not repeated under the sanitizers")
    if item.get_closest_marker("ci_only") and "SKYBRIDGE_TEST_CLONE" not in os.environ:
        pytest.skip("another build or a package; `.ci/run install` runs it")


def run(*arguments, status=0, env=None, timeout=300, program=PROGRAM, **options):
    """Runs skybridge and checks its exit status, unless None. In `env`, None unsets a variable."""
    environment = {k: str(v) for k, v in {**os.environ, **(env or {})}.items() if v is not None}
    result = subprocess.run(
        [program, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment,
        timeout=timeout,
        check=False,
        **options,
    )
    assert status in (None, result.returncode), result.stderr
    return result


def limit_file_size(most):
    """Options for `run` that do as `ulimit -f`. Skips if the driver cannot work under that."""
    options = {
        "env": {"MESA_SHADER_CACHE_DISABLE": "true"},
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
    }
    writes_nothing = "view", "--headless", "--frames", 1, "--window", "8x8", "--size", 8
    if run(*writes_nothing, status=None, **options).returncode == -signal.SIGBUS:
        pytest.skip("the driver keeps its memory in a file, as Mesa 25's lavapipe does")
    return options


@functools.cache
def paths():
    return json.loads(run("info", "--json").stdout)["paths"]


def require_path(name):
    if not paths()[name]["available"]:
        pytest.skip(f"no {name} path: {paths()[name]['reason']}")


@pytest.fixture
def skybridge():
    return run


@pytest.fixture(params=["glsl", "cuda", "inline"])
def path(request):
    """Each way to fill the cube; skips those that this machine lacks."""
    require_path(request.param)
    return request.param


@pytest.fixture(scope="session")
def data():
    """The folder of real files, with panoramas/ and captures/ in it."""
    if "SKYBRIDGE_TEST_DATA" not in os.environ:
        pytest.skip("SKYBRIDGE_TEST_DATA is not set")
    return Path(os.environ["SKYBRIDGE_TEST_DATA"]).resolve()
