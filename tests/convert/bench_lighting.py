"""Prints the error and the time of convert --to specular beside cmgen's, for docs/lighting.md.

Usage: PYTHONPATH=tests python tests/convert/bench_lighting.py PANORAMA...
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from cubes import FACES, convert, cube_mean, load_dds, load_deep, panorama_mean
from light_sums import error_of, lamps

COUNTS = [1000, 300, 200, 200]  # of the texels compared in each rough level
LINEAR = np.arange(1, 5) / 4


def timed(command):
    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu_before, before = cpu(), time.perf_counter()
    command()
    return f"{time.perf_counter() - before:.1f} s, {cpu() - cpu_before:.1f} s of CPU"


def report(label, levels, roughness, light):
    sky, mean = lamps(light), panorama_mean(np.maximum(light, 0)).sum()
    cells = [
        f"{r:.2f}: {error_of(level, sky, r, count):.2%}"
        for level, r, count in zip(levels[1:], roughness, COUNTS, strict=True)
    ]
    drift = max((cube_mean(level).sum() / mean - 1 for level in levels[1:]), key=abs)
    print(f"  {label}: {', '.join(cells)}; light {drift:+.2%}", flush=True)


def measure(panorama, folder):
    print(panorama.name)
    light, cube = load_deep(panorama), folder / "cube.dds"
    took = timed(lambda: convert(panorama, "-o", cube, "--to", "specular"))
    report(f"skybridge ({took})", load_dds(cube), LINEAR, light)

    convert(panorama, "-o", folder / "128.ktx2", "--size", 128)
    convert(folder / "128.ktx2", "-o", cube, "--to", "specular", "--size", 128, "--levels", 5)
    report("from a 128 cube", load_dds(cube), LINEAR, light)

    if panorama.suffix == ".hdr":
        words = ["cmgen", "-q", "--no-mirror", "--format=exr", f"--ibl-ld={folder}", panorama]
        took = timed(lambda: subprocess.run(words, check=True))
        files = [[folder / panorama.stem / f"m{m}_{face}.exr" for face in FACES] for m in range(5)]
        levels = [np.stack([load_deep(file) for file in level]).astype(float) for level in files]
        report(f"cmgen ({took})", levels, 1 - np.sqrt(1 - LINEAR), light)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(name), Path(scratch))
