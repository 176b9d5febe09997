#!/usr/bin/env python3
"""Times `skybridge gaps` on a million events in each format: bench_gaps.py [PROGRAM]"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from made_captures import H200, Export, interop_frames, write_trace

EVENTS = 1_000_000


def write_export(path):
    """Steps of 20 events: a range, and a copy and eight kernels with their calls, and a wait."""
    export = Export(path)
    export.add("TARGET_INFO_GPU", id=0, **H200)
    shape = {"gridX": 512, "gridY": 1, "gridZ": 1, "blockX": 256, "blockY": 1, "blockZ": 1}
    for step in range(EVENTS // 20):
        at = 1 + 400 * step
        export.range(f"phase {step % 8}", (at, at + 399))
        call = export.call("cudaMemcpyAsync_v3020", (at, at + 5))
        export.cuda("MEMCPY", (at + 8, at + 90), call, copyKind=1)
        for index in range(8):
            call = export.call("cudaLaunchKernel_v7000", (at + 6 + 6 * index, at + 11 + 6 * index))
            span = (at + 92 + 32 * index, at + 122 + 32 * index)
            export.kernel(f"kernel {index}", span, call, registersPerThread=32, **shape)
        export.call("cudaDeviceSynchronize_v3020", (at + 60, at + 355))
    return export.write()


def cpu_seconds(command):
    before = os.times()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else "build/skybridge"
    with tempfile.TemporaryDirectory() as folder:
        trace = write_trace(Path(folder, "trace.json"), interop_frames(EVENTS // 8))
        for capture in (trace, write_export(Path(folder, "export.sqlite"))):
            for view in ("summary", "timeline", "gaps"):
                times = [cpu_seconds([program, "gaps", capture, "--view", view]) for _ in range(5)]
                print(f"{capture.name:14} {view:9} {statistics.median(times):.2f} s of CPU")


if __name__ == "__main__":
    main()
