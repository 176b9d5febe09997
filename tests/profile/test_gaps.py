"""The figures and the patterns of `skybridge gaps`."""

import csv
import json
import random

import pytest
from made_captures import H200, PROCESS, THREAD, US, Export, event, interop_frames, write_trace


@pytest.fixture
def gaps(skybridge):
    return lambda *arguments: json.loads(skybridge("gaps", "--json", *arguments).stdout)


@pytest.fixture
def export(tmp_path):
    return Export(tmp_path / "made.sqlite")


def patterns(report):
    return {p["pattern"]: (p["count"], p["total_ns"] / US) for p in report["patterns"]}


def test_real_export_matches_its_reference_figures(gaps, data):
    with open(data / "captures" / "expected.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        capture = data / "captures" / row["file"]
        report = gaps(capture, "--range", row["range"])
        assert {column: str(report[column]) for column in row} == row
        listed = next(r for r in gaps(capture)["ranges"] if r["name"] == row["range"])
        assert all(str(listed[c]) == row[c] for c in row if c.endswith("_ns"))


@pytest.mark.parametrize(
    ("file", "name", "pattern"),
    [
        ("copies", "serial", "turns"),
        ("copies", "overlapped", "copy_bound"),
        ("copies", "resident", "queued"),
        ("interop", "cuda + skybox, 1 cube", "handoff"),
        ("interop", "inline cuda + skybox", "unknown"),
    ],
)
def test_real_ranges_get_their_pattern(gaps, data, file, name, pattern):
    report = gaps(data / "captures" / f"{file}.sqlite", "--range", name)
    assert report["patterns"][0]["pattern"] == pattern


def test_real_submissions_without_workloads_are_not_idle(gaps, data):
    report = gaps(data / "captures" / "interop.sqlite", "--range", "inline cuda + skybox")
    assert report["from_ns"] == 4803346221  # the first of that name
    assert report["unknown_ns"] > 0.99 * report["window_ns"]


@pytest.mark.parametrize("seed", range(10))
def test_figures_agree_with_counting_each_microsecond(gaps, export, seed):
    rng = random.Random(seed)
    compute, copy = set(), set()
    for _ in range(40):
        begin = rng.randrange(1, 1000)
        span = (begin, begin + rng.choice([0, 1, 5, 20, 60]))
        kind = rng.choice(["KERNEL", "GRAPH_TRACE", "MEMCPY", "MEMSET", "vulkan"])
        if kind == "vulkan":
            export.workload(span)
        else:
            export.cuda(kind, span, streamId=rng.randrange(3))
        (copy if kind.startswith("MEM") else compute).update(range(*span))
    window = range(rng.randrange(300), rng.randrange(700, 1100))
    report = gaps(export.write(), "--from", f"{window.start}us", "--to", f"{window.stop}us")

    idle = "".join(" " if t in compute | copy else "i" for t in window).split()
    assert report["compute_ns"] == len(compute.intersection(window)) * US
    assert report["copy_ns"] == len(copy.intersection(window)) * US
    assert report["copy_hidden_ns"] == len(copy.intersection(compute, window)) * US
    assert report["idle_ns"] == sum(map(len, idle)) * US
    assert report["floor_ns"] == max(report["compute_ns"], report["copy_ns"])
    longest = [gap["duration_ns"] // US for gap in report["gaps"]["idle"]]
    assert longest == sorted(map(len, idle), reverse=True)[:5]
    assert report["largest_idle_ns"] == longest[0] * US
    explained_ns = sum(p["total_ns"] for p in report["patterns"])
    assert explained_ns == report["window_ns"] - report["compute_ns"]


@pytest.mark.parametrize(
    ("calls", "launch_us", "pattern"),
    [
        ([], 50, "queued"),
        ([], 1030, "launch_bound"),
        ([], 3000, "host_busy"),
        ([("cudaStreamSynchronize_v3020", (20, 1005))], 1030, "host_wait"),
        ([("cudaMemcpy_v3020", (20, 1005))], 1030, "host_wait"),
        ([("cudaStreamSynchronize_v3020", (995, 1005))], 9000, "host_busy"),
        ([("cudaStreamWaitEvent_v3020", (995, 1005))], 1030, "launch_bound"),
        ([("cudaMalloc_v3020", (900, 2900))], 3000, "slow_call"),
        ([("vkAcquireNextImageKHR", (900, 2900))], 3000, "present"),
    ],
)
def test_idle_gap_is_explained_by_the_launching_thread(gaps, export, calls, launch_us, pattern):
    export.call("cudaDeviceSynchronize", (5, 9999), thread=THREAD + 1)
    export.kernel("first", (10, 1000), export.call("cuLaunchKernel", (1, 5)))
    for name, span in calls:
        export.call(name, span)
    launch = export.call("cuLaunchKernel", (launch_us - 5, launch_us))
    begin_us = max(launch_us, 1000) + 3
    export.kernel("second", (begin_us, begin_us + 10), launch)

    [gap] = gaps(export.write())["gaps"]["idle"]
    assert (gap["pattern"], gap["before"], gap["after"]) == (pattern, "first", "second")
    if pattern in ("host_wait", "slow_call", "present"):
        assert gap["host_call"] == calls[0][0].removesuffix("_v3020")


def test_copies_take_turns_or_outlast_their_kernels(gaps, export):
    export.cuda("MEMCPY", (1, 101), copyKind=1)
    export.kernel("k", (101, 150))
    export.cuda("MEMCPY", (140, 180), copyKind=2)
    report = gaps(export.write())
    assert patterns(report) == {"turns": (1, 100), "copy_bound": (1, 30)}
    assert [gap["copy"] for gap in report["gaps"]["copy_only"]] == ["copy to GPU", "copy to host"]


def test_own_trace_shows_hand_offs(gaps, tmp_path):
    report = gaps(write_trace(tmp_path / "t.json", interop_frames(10)))
    assert report["from_ns"] == 1000125
    assert patterns(report) == {"handoff": (19, 10 * 160 + 9 * 200)}
    work = [(w["name"], w["api"], w["count"], w["total_ns"]) for w in report["work"]]
    assert work == [("skybox", "vulkan", 10, 1600 * US), ("cubemap", "cuda", 10, 800 * US)]
    assert [(r["name"], r["count"]) for r in report["ranges"]] == [("frame", 10)]


def test_own_trace_does_not_blame_interop_for_a_late_host(gaps, tmp_path):
    events = [
        event("cuda", "cubemap", 0, 80),
        event("range", "skybox", 1, 2),
        event("call", "vkQueueSubmit2", 5000, 5010),
        event("vulkan", "skybox", 5030, 5200),
    ]
    assert patterns(gaps(write_trace(tmp_path / "t.json", events))) == {"host_busy": (1, 4950)}


@pytest.mark.parametrize("has_stub", [False, True])
@pytest.mark.parametrize("proof", ["vkQueueWaitIdle", "vkDeviceWaitIdle", "later work"])
def test_untimed_submission_is_unknown_until_the_queue_is_past_it(gaps, export, proof, has_stub):
    export.workload((10, 100), export.call("vkQueueSubmit2", (1, 2), contextId=2), contextId=2)
    lost = export.call("vkQueueSubmit2", (200, 210), contextId=2)
    if has_stub:
        export.workload((220, 220.001), lost, contextId=2)
    export.call("vkQueueWaitIdle", (230, 240), contextId=3)
    if proof != "later work":
        export.call(proof, (250, 500), contextId=2)
    export.workload(
        (900, 1000), export.call("vkQueueSubmit2", (880, 890), contextId=2), contextId=2
    )
    report = gaps(export.write())
    unknown_us = 700 if proof == "later work" else 300
    assert report["unknown_ns"] == unknown_us * US - has_stub
    assert report["idle_ns"] == (800 - unknown_us) * US


def test_interop_captured_without_vulkan_is_unknown(gaps, export):
    export.kernel("k", (10, 20))
    export.call("cuWaitExternalSemaphoresAsync", (30, 31))
    export.kernel("k", (100, 110))
    report = gaps(export.write())
    assert (report["idle_ns"], report["unknown_ns"]) == (10 * US, 70 * US)


def test_vulkan_labels_name_the_work_and_nothing_counts_twice(gaps, export):
    for begin in (100, 400):
        submit = export.call("vkQueueSubmit2", (begin - 20, begin - 10))
        export.workload((begin, begin + 99), submit)
        export.workload((begin + 1, begin + 100), submit)
        export.workload((begin + 2, begin + 60), label="skybox")
        export.workload((begin + 60, begin + 98), label="tone map")
        export.workload((begin + 62, begin + 97), submit)  # its dispatch
    report = gaps(export.write())
    assert report["compute_ns"] == 200 * US
    work = {w["name"]: (w["count"], w["total_ns"] // US) for w in report["work"]}
    assert work == {"vkQueueSubmit": (2, 8), "skybox": (2, 116), "tone map": (2, 76)}
    [gap] = report["gaps"]["idle"]
    assert (gap["before"], gap["after"]) == ("tone map", "skybox")


@pytest.mark.parametrize(
    ("labels", "window", "left_us"),
    [
        ([(100, 200, 1), (300, 400, 1)], [], None),
        ([(50, 350, 1)], [], 50),  # begun in an earlier submission
        ([(110, 190, 1), (120, 130, 1), (180, 195, 1)], [], 115),  # nested and overlapping
        ([(100, 200, 2)], [], 200),  # another queue's
        ([(110, 190, 1)], ["--from", "150us", "--to", "310us"], 20),
    ],
)
def test_submission_ranks_only_where_no_label_covers_it(gaps, export, labels, window, left_us):
    for begin in (100, 300):
        submit = export.call("vkQueueSubmit2", (1, 2), contextId=1)
        export.workload((begin, begin + 100), submit, contextId=1)
    for begin, end, queue in labels:
        export.workload((begin, end), label="pass", contextId=queue)
    work = {w["name"]: w["total_ns"] / US for w in gaps(export.write(), *window)["work"]}
    assert work.get("vkQueueSubmit") == left_us


@pytest.mark.parametrize("has_kernels", [False, True])
def test_submissions_without_workloads_ask_for_more_frames(skybridge, export, has_kernels):
    for begin in (100, 300):
        export.call("vkQueueSubmit2", (begin, begin + 10))
        if has_kernels:
            export.kernel("k", (begin - 50, begin))
    result = skybridge("gaps", export.write(), status=0 if has_kernels else 1)
    assert "capture more frames" in " ".join((result.stdout + result.stderr).split())


def test_nvtx_ranges_by_text_or_id_and_no_marks(gaps, export):
    export.kernel("k", (10, 20))
    export.range("direct", (1, 15))
    export.add("NVTX_EVENTS", (15, 30), eventType=60, textId=export.string("registered"))
    export.add("NVTX_EVENTS", start=5, eventType=34, text="a mark")
    export.add("NVTX_EVENTS", start=5, eventType=59, text="never ended")
    ranges = [(r["name"], r["window_ns"], r["compute_ns"]) for r in gaps(export.write())["ranges"]]
    assert ranges == [("direct", 14 * US, 5 * US), ("registered", 15 * US, 5 * US)]


def test_gpus_are_reported_apart_by_each_process_s_ordinals(gaps, export):
    for gpu in (0, 1):
        export.add("TARGET_INFO_GPU", id=gpu, name=f"card {gpu}", cuDevice=gpu)
    export.add("TARGET_INFO_CUDA_DEVICE", pid=600, cudaId=0, gpuId=1)
    export.kernel("a", (10, 20))
    export.kernel("b", (20, 50), globalPid=PROCESS + (100 << 24))
    export.workload((50, 60), gpu=1)
    report = gaps(export.write())
    figures = [(g["gpu_name"], g["busy_ns"], g["idle_ns"]) for g in [report, *report["other_gpus"]]]
    assert figures == [("card 0", 10 * US, 40 * US), ("card 1", 40 * US, 10 * US)]
    assert gaps(export.path, "--gpu", "1")["busy_ns"] == 40 * US


@pytest.mark.parametrize(
    ("threads", "registers", "shared_bytes", "blocks_per_sm"),
    [
        (32, 16, 0, 32),  # limited by blocks
        (256, 32, 0, 8),  # by warps
        (256, 33, 0, 6),  # by registers, which round up to 40
        (128, 16, 57 * 1024, 3),  # by shared memory, with the driver's kilobyte
    ],
)
def test_waves(gaps, export, threads, registers, shared_bytes, blocks_per_sm):
    export.add("TARGET_INFO_GPU", id=0, **H200)
    shape = {"gridX": 66, "gridY": 12, "gridZ": 6, "blockX": threads, "blockY": 1, "blockZ": 1}
    export.kernel(
        "k", (1, 2), registersPerThread=registers, dynamicSharedMemory=shared_bytes, **shape
    )
    assert gaps(export.write())["work"][0]["waves"] == 36 / blocks_per_sm
