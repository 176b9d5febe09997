"""pip installs the Python package into a fresh environment, where its own tests then run."""

import os
import subprocess
import sys

import pytest
from conftest import ROOT

pytestmark = pytest.mark.ci_only


def call(*command, cwd=None, **env):
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def python(tmp_path):
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv" / "bin" / "python"


def check_installed(python, folder):
    frozen = call(python, "-m", "pip", "freeze").splitlines()
    assert len(frozen) == 1 and frozen[0].startswith("skybridge")
    place = call(python, "-c", "import skybridge; print(skybridge.__file__)", cwd=folder)
    assert place.startswith(str(folder / "venv"))
    call(python, "-m", "pip", "install", "numpy", "pillow", "pytest")
    tests = "-m", "pytest", "-v", ROOT / "tests" / "python"
    said = call(python, *tests, cwd=folder, SKYBRIDGE_TEST_INSTALLED="1")
    assert "test_two_windows_answer_the_user_while_python_is_busy[numpy] PASSED" in said


def test_a_wheel_of_the_checkout(python, tmp_path):
    one_gpu = "-DSKYBRIDGE_CUDA_ARCHITECTURES=75"  # which is quicker to compile
    call(python, "-m", "pip", "wheel", ROOT, "-w", tmp_path, CMAKE_ARGS=one_gpu)
    (wheel,) = tmp_path.glob("skybridge-*-cp310-abi3-*.whl")
    call(python, "-m", "pip", "install", "--no-index", wheel)
    check_installed(python, tmp_path)


def test_a_git_url_without_nvcc_or_codecs(python, tmp_path):
    packages = tmp_path / "pkgconfig"
    packages.mkdir()
    for name in ("cglm", "glfw3"):
        flags = (call("pkg-config", part, name).strip() for part in ("--cflags", "--libs"))
        text = "Name: {}\nDescription:\nVersion: 1\nCflags: {}\nLibs: {}\n".format(name, *flags)
        (packages / f"{name}.pc").write_text(text)
    bare = {"PKG_CONFIG_LIBDIR": str(packages), "CMAKE_ARGS": "-DSKYBRIDGE_CUDA=OFF"}
    call(python, "-m", "pip", "install", f"git+{ROOT.as_uri()}", **bare)
    check_installed(python, tmp_path)
