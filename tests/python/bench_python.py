"""Prints the figures of docs/python.md. It needs the package, PyTorch and an NVIDIA GPU."""

import statistics
import time

import numpy as np
import skybridge
import torch


def microseconds(work, count):
    """Of the wall clock for each call, until the GPU is done: the median of three runs."""
    times = []
    for _ in range(4):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(count):
            work()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) / count * 1e6)
    return statistics.median(times[1:])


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
    pinned = torch.empty(picture.shape, dtype=torch.uint8).pin_memory()
    matrix = torch.rand(8192, 8192, device="cuda", dtype=torch.float16)
    calls = []

    def show():
        start = time.perf_counter()
        window.show(picture)
        calls.append(time.perf_counter() - start)

    def step(then, count=100):
        return microseconds(lambda: (matrix @ matrix, then(), picture[0, 0, 0].item()), count)

    with skybridge.Window(headless=True) as window:
        alone = step(lambda: None)
        print(f"a step alone: {alone:.0f} us")
        for name, then in {
            "show": show,
            "bytes to pinned memory": lambda: pinned.copy_((picture * 255).byte()),
            "nothing": lambda: None,
        }.items():
            print(f"lost to {name}: {step(then) - alone:.0f} us")
        print(f"lost to picture.cpu(): {step(picture.cpu, 3) - alone:.0f} us")
    print(f"in the call to show: {statistics.median(calls) * 1e6:.0f} us")


if __name__ == "__main__":
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    bench_cube()
    bench_show()
