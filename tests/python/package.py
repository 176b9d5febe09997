"""The package under test, the frameworks, and the double-precision reference.

SKYBRIDGE_TEST_INSTALLED=1 takes the package from the environment, and not from the build folder.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM

if not os.environ.get("SKYBRIDGE_TEST_INSTALLED"):
    if not (PROGRAM.parent / "python" / "skybridge" / "_arrays.abi3.so").exists():
        pytest.skip("this build has no Python package", allow_module_level=True)
    sys.path.insert(0, str(PROGRAM.parent / "python"))
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import skybridge  # noqa: E402

ON_GPU = [pytest.param(name, marks=pytest.mark.gpu) for name in ("torch", "cupy", "jax")]
KINDS = ["numpy", pytest.param("torch-cpu", marks=pytest.mark.gpu), *ON_GPU]
TYPES = [np.uint8, np.float16, np.float32]


def torch_with_gpu():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    return torch


def make(kind, array):
    if kind == "torch":
        return torch_with_gpu().from_numpy(array.copy()).cuda()
    if kind == "torch-cpu":
        return pytest.importorskip("torch").from_numpy(array.copy())
    return pytest.importorskip("jax.numpy" if kind == "jax" else kind).asarray(array)


def fetch(array):
    if hasattr(array, "cpu"):
        return array.cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


def noise(*shape, dtype=np.uint8):
    """Floats are bytes over 255."""
    codes = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    return codes if dtype == np.uint8 else (codes / 255).astype(dtype)


def start_script(text, **env):
    folder = Path(skybridge.__file__).parent.parent
    text = f"import sys; sys.path.insert(0, {str(folder)!r})\nimport skybridge, numpy as np\n{text}"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-uc", text], text=True, env=os.environ | env, **pipes)


def run_script(text, **env):
    with start_script(text, **env) as process:
        try:
            output, messages = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 0, messages
    return output


def turn(rays, yaw=0, pitch=0, roll=0):
    """From directions in a result to directions in its source."""
    x, y, z = np.moveaxis(rays, -1, 0)

    def spin(a, b, degrees):
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return a * cos + b * sin, b * cos - a * sin

    x, y = spin(x, y, roll)
    y, z = spin(y, z, pitch)
    x, z = spin(x, z, yaw)
    return np.stack([x, y, z], -1)


def view_rays(width, height, fov):
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, (height - 1) / 2 - np.arange(height))
    return np.dstack([x, y, np.full_like(x, width / 2 / np.tan(np.radians(fov) / 2))])


def sample(panorama, rays):
    """Bilinear, of an (H, W, C) panorama."""
    height, width = panorama.shape[:2]
    x, y, z = np.moveaxis(rays, -1, 0)
    u = (0.5 + np.arctan2(x, z) / (2 * np.pi)) * width - 0.5
    v = np.clip((0.5 - np.arctan2(y, np.hypot(x, z)) / np.pi) * height - 0.5, 0, height - 1)
    left, top = np.floor(u).astype(int), np.floor(v).astype(int)
    across, down = (u - left)[..., None], (v - top)[..., None]
    upper, lower = (
        panorama[row, left % width] * (1 - across) + panorama[row, (left + 1) % width] * across
        for row in (top, np.minimum(top + 1, height - 1))
    )
    return upper * (1 - down) + lower * down
