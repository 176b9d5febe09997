"""Running batches through nvJPEG, or its stand-in, and through the CPU's codecs to compare."""

import functools
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from conftest import TEST_BIN
from cubes import convert, noise, save
from PIL import Image

EAGER = TEST_BIN / "skybridge_eager"
STANDIN = {"SABOTAGE_STANDIN": 1}
GPUS = {"hardware": {}, "kernels": {"NVJPEG_NO_HARDWARE": 1}}


def photograph(width=512, seed=0):
    """Colours at several scales, with sharp edges and a little grain."""
    size = (width, width // 2)
    layers = [(8, Image.BICUBIC, 0.6), (40, Image.NEAREST, 0.3), (size[1], Image.NEAREST, 0.1)]
    pixels = sum(
        share * np.asarray(Image.fromarray(noise(rows, 2 * rows, seed=seed)).resize(size, how))
        for rows, how, share in layers
    )
    return pixels.astype(np.uint8)


def batch(folder, output, *options, env=None, status=0, **how):
    """The report, with each file's part under the file's stem."""
    arguments = [folder, "-o", output, "--json", *options]
    result = convert(*arguments, program=EAGER, env=env, status=status, **how)
    report = json.loads(result.stdout)
    report["files"] = {Path(file["input"]).stem: file for file in report["files"]}
    return report


def taken(report):
    return {name for name, file in report["files"].items() if file.get("codecs") == "nvjpeg"}


@functools.cache
def why_no_nvjpeg():
    with tempfile.TemporaryDirectory() as folder:
        for name in "ab":
            save(f"{folder}/{name}.jpg", photograph(128))
        error = batch(folder, f"{folder}/out/{{name}}.jpg").get("nvjpeg", {}).get("error", "")
    return error if "libnvjpeg" in error or "cuda path is unavailable" in error else None


def environment_for(codec):
    """Skips unless this machine has `codec`, which is "stand-in" or one of GPUS."""
    if not EAGER.exists():
        pytest.skip("built without nvjpeg.h")
    if codec not in GPUS:
        return STANDIN
    if reason := why_no_nvjpeg():
        pytest.skip(reason)
    return GPUS[codec]
