"""nvJPEG's pictures beside the CPU's. The reference is the same conversion written as PNG."""

from pathlib import Path

import numpy as np
import pytest
from cubes import convert, load, save
from jpegs import GPUS, batch, environment_for, photograph, taken

pytestmark = pytest.mark.gpu


def decibels(path, reference):
    return 10 * np.log10(255**2 / np.mean((load(path) - reference) ** 2))


def compare(folder, codec, pattern, *options, quality=95):
    """Each output is within 0.3 dB and 10% of the size."""
    report = batch(folder / "in", f"{folder}/gpu/{pattern}.jpg", *options, "--quality", quality,
                   env=environment_for(codec))  # fmt: skip
    assert taken(report) == set(report["files"]), report.get("nvjpeg")
    cpu = [folder / "in", *options, "--path", "glsl", "-o"]
    convert(*cpu, f"{folder}/cpu/{pattern}.jpg", "--quality", quality)
    convert(*cpu, f"{folder}/png/{pattern}.png")
    for theirs in sorted((folder / "cpu").iterdir()):
        ours = folder / "gpu" / theirs.name
        reference = load(folder / "png" / f"{theirs.stem}.png")[..., :3]
        lost = decibels(theirs, reference) - decibels(ours, reference)
        size = ours.stat().st_size / theirs.stat().st_size
        print(f"{theirs.name}: {-lost:+.2f} dB, {size:.3f} of the size")
        assert lost <= 0.3 and 0.9 <= size <= 1.1, (theirs.name, lost, size)


@pytest.mark.parametrize("codec", GPUS)
@pytest.mark.parametrize("quality", [60, 95])
def test_every_sampling_and_odd_sizes(tmp_path, codec, quality):
    (tmp_path / "in").mkdir()
    for sampling in range(3):
        for width in 1024, 1006:
            path = tmp_path / f"in/{sampling}_{width}.jpg"
            save(path, photograph(width, sampling), quality=92, subsampling=sampling)
    compare(tmp_path, codec, "{name}_{face}", quality=quality)


@pytest.mark.parametrize(
    "pattern, options",
    [
        ("{name}", []),
        ("{name}", ["--layout", "vcross", "--size", 251, "--filter", "bicubic"]),
        ("{name}", ["--layout", "3x2", "--yaw", 30, "--pitch", 20]),
        ("{name}", ["--layout", "strip", "--size", 40]),
        ("{name}", ["--to", "panorama", "--size", "701x351"]),
        ("{name}_{view}", ["--to", "view", "--size", "320x200", "--look", "0,0", "--look", "99,9"]),
    ],
)
def test_layouts_and_targets(tmp_path, pattern, options):
    (tmp_path / "in").mkdir()
    for seed in range(2):
        save(tmp_path / f"in/{seed}.jpg", photograph(1024, seed), quality=92)
    compare(tmp_path, "hardware", pattern, *options)


def test_real_photographs(tmp_path, data):
    (tmp_path / "in").mkdir()
    for name in "qwantani_puresky_8k.jpg", "spruit_sunrise_4k_ultrahdr.jpg":
        Path(tmp_path / "in" / name).symlink_to(data / "panoramas" / name)
    compare(tmp_path, "hardware", "{name}_{face}")
