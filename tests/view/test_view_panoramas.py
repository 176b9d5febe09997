"""Every real panorama in the viewer, on each path, under the validation layer."""

import functools
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
import skies
from conftest import paths, run

SIZE, LOOK, FOV = (480, 272), (170, 35), 120  # takes in the seam and a pole


def panoramas(data):
    return sorted(f for f in (data / "panoramas").iterdir() if f.suffix != ".md")


@functools.cache
def pictures(data, path):
    """One run steps through the folder, and saves a picture of each file."""
    files = panoramas(data)
    keys = ",".join(f"{2 * n}:s,{2 * n}:pagedown" for n in range(1, len(files)))
    options = ["--headless", "--validate", "--no-hud", "--path", path, "--frames", 2 * len(files)]
    options += ["--window", "{}x{}".format(*SIZE), "--look", "{},{}".format(*LOOK), "--fov", FOV]
    options += [] if paths()["cuda"]["available"] else ["--size", 256]
    with tempfile.TemporaryDirectory() as folder:
        run("view", files[0], *options, "--keys", keys, "--screenshot", "z.png", cwd=folder)
        saved = dict(zip(files, sorted(Path(folder).iterdir()), strict=True))
        if kept := os.environ.get("SKYBRIDGE_TEST_PICTURES"):
            Path(kept).mkdir(parents=True, exist_ok=True)
            for file, picture in saved.items():
                shutil.copy(picture, Path(kept) / f"{file.stem}-{path}.png")
        return {file: skies.read(picture) for file, picture in saved.items()}


def block_means(picture):
    return picture.reshape(SIZE[1] // 16, 16, SIZE[0] // 16, 16, 3).mean(axis=(1, 3))


def nearest_view(file):
    panorama = np.asarray(skies.Image.open(file).convert("RGB"))
    x, y, z = np.moveaxis(skies.rays(SIZE, LOOK, FOV), -1, 0)
    u, v = 0.5 + np.arctan2(x, z) / (2 * np.pi), 0.5 - np.arctan2(y, np.hypot(x, z)) / np.pi
    height, width = panorama.shape[:2]
    return panorama[(v * height).astype(int), (u * width).astype(int) % width]


@pytest.mark.gpu
def test_real_panoramas(data, path):
    shown = pictures(data, path)
    assert len({picture.tobytes() for picture in shown.values()}) == len(shown)
    for file, picture in shown.items():
        assert np.abs(picture - pictures(data, "glsl")[file]).mean() < 0.1, file.name
        if file.suffix in (".jpg", ".png"):
            expected = block_means(nearest_view(file))
            assert np.abs(block_means(picture) - expected).mean() < 1.5, file.name
        else:
            assert 60 < np.median(picture) < 190, f"{file.name} is badly exposed"
