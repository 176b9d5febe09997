"""Prints the figures of docs/python.md. It needs the package, PyTorch and an NVIDIA GPU."""

import functools
import statistics
import time

import numpy as np
import skybridge
import torch


def time_once(work, count):
    """Microseconds of the wall clock for each call, until the GPU is done."""
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(count):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count * 1e6


def microseconds(work, count):
    """The median of three runs, after one that is not counted."""
    return statistics.median([time_once(work, count) for _ in range(4)][1:])


def make_grid(size):
    """For grid_sample, in double precision, with the faces one above the other."""
    along = (torch.arange(size, device="cuda", dtype=torch.float64) * 2 + 1) / size - 1
    t, s = torch.meshgrid(along, along, indexing="ij")
    one = torch.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    x, y, z = (torch.cat(axis) for axis in zip(*faces, strict=True))
    return torch.stack([x.atan2(z) / np.pi, -2 * y.atan2(x.hypot(z)) / np.pi], -1)[None]


def sample(panorama, grid):
    return torch.nn.functional.grid_sample(panorama[None], grid, "bilinear", "border", False)


def bench_cube():
    last = torch.rand(4096, 8192, 3, device="cuda")
    first = last.permute(2, 0, 1).contiguous()
    exact_grid = make_grid(2048)
    grid = exact_grid.float()
    # Half of the bytes that the kernel reads and writes are each read and written.
    half = torch.empty((last.numel() + 6 * 2048 * 2048 * 3) // 2, device="cuda")
    copy = torch.empty_like(half)
    for name, work in {
        "to_cube, channels last": lambda: skybridge.to_cube(last),
        "to_cube, channels first": lambda: skybridge.to_cube(first),
        "to_cube, tilted": lambda: skybridge.to_cube(last, pitch=30),
        "grid_sample, channels last": lambda: sample(last.permute(2, 0, 1), grid),
        "grid_sample, channels first": lambda: sample(first, grid),
        "a copy of the same bytes": lambda: copy.copy_(half),
    }.items():
        print(f"{name}: {microseconds(work, 30):.0f} us")

    # grid_sample does not wrap, so give it a column from the other side at each edge.
    wrapped = torch.cat([first[..., -1:], first, first[..., :1]], -1).double()
    exact_grid[..., 0] *= 8192 / 8194
    exact = sample(wrapped, exact_grid).view(3, 6, 2048, 2048).permute(1, 2, 3, 0)
    print(f"largest error, on noise: {(skybridge.to_cube(last) - exact).abs().max():.2g}")


def bench_show():
    picture = torch.rand(2160, 3840, 3, device="cuda")
    floats = torch.empty(picture.shape, pin_memory=True)
    codes = torch.empty(picture.shape, dtype=torch.uint8, pin_memory=True)
    matrix = torch.rand(8192, 8192, device="cuda", dtype=torch.float16)
    calls = []

    def show():
        start = time.perf_counter()
        window.show(picture)
        calls.append(time.perf_counter() - start)

    def step(then):
        matrix @ matrix
        then()
        picture[0, 0, 0].item()

    ways = {
        "alone": lambda: None,
        "show": show,
        "a copy to pinned memory": lambda: floats.copy_(picture),
        "bytes to pinned memory": lambda: codes.copy_((picture * 255).byte()),
        "nothing": lambda: None,
    }
    # The GPU's clock drifts as it warms, so the ways take turns.
    times = {name: [] for name in ways}
    with skybridge.Window(headless=True) as window:
        for _ in range(8):
            for name, then in ways.items():
                times[name].append(time_once(functools.partial(step, then), 40))
                window.screenshot()  # so that the next way is not charged for a last frame
    alone = times.pop("alone")[1:]
    print(f"a step alone: {statistics.median(alone):.0f} us")
    for name, rounds in times.items():
        print(f"lost to {name}: {np.median(np.subtract(rounds[1:], alone)):.0f} us")
    pageable = time_once(functools.partial(step, picture.cpu), 5)
    print(f"lost to picture.cpu(): {pageable - statistics.median(alone):.0f} us")
    print(f"in the call to show: {statistics.median(calls) * 1e6:.0f} us")


if __name__ == "__main__":
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    bench_cube()
    bench_show()
