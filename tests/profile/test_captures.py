"""The viewer as its own trace, a frame debugger and NVIDIA's tools see it."""

import json
import os
import shutil
import sqlite3
import statistics
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, require_path

SMALL = ["view", "--headless", "--window", "160x90", "--size", "64"]
PASSES = {"cubemap", "skybox", "tone map"}


def require_tool(name):
    return shutil.which(name) or pytest.skip(f"no {name}")


def read_trace(path):
    """The events, with their times in whole nanoseconds."""
    events = [e for e in json.loads(path.read_text())["traceEvents"] if "ts" in e]
    for event in events:
        event["begin"] = round(event["ts"] * 1000)
        event["end"] = event["begin"] + round(event.get("dur", 0) * 1000)
    return events


def passes(events, name):
    on_gpu = (e for e in events if e["name"] == name and e["cat"] in ("vulkan", "cuda"))
    return {event["args"]["frame"]: event for event in on_gpu}


@pytest.mark.gpu
@pytest.mark.parametrize("cubes", [1, 3])
def test_no_fill_overlaps_a_skybox_that_reads_its_cube(skybridge, path, cubes, tmp_path):
    trace = tmp_path / "trace.json"
    skybridge(*SMALL, "--frames", 20, "--path", path, "--cubes", cubes, "--trace", trace)
    events = read_trace(trace)
    fills, skyboxes = passes(events, "cubemap"), passes(events, "skybox")
    assert len(skyboxes) == 20
    for frame, skybox in skyboxes.items():
        assert fills[frame]["cat"] == ("cuda" if path == "cuda" else "vulkan")
        assert fills[frame]["begin"] < fills[frame]["end"] <= skybox["begin"]
        if frame + cubes in fills:
            assert skybox["end"] <= fills[frame + cubes]["begin"]

    arrow_heads = {e["begin"] - 1 for e in events if e["ph"] == "f"}
    if path == "cuda":
        assert arrow_heads >= {skybox["begin"] for skybox in skyboxes.values()}

    report = json.loads(skybridge("gaps", trace, "--json").stdout)
    counts = {work["name"]: work["count"] for work in report["work"]}
    assert counts["cubemap"] == counts["skybox"] == counts["tone map"] == 20
    assert "frame" in [r["name"] for r in report["ranges"]]
    assert report["busy_ns"] + report["idle_ns"] == report["window_ns"]


def test_gfxreconstruct_capture_holds_labels_and_names(skybridge, tmp_path):
    convert, capture = require_tool("gfxrecon-convert"), tmp_path / "view.gfxr"
    env = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
        "GFXRECON_CAPTURE_FILE": capture,
        "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false",
    }
    skybridge(*SMALL, "--frames", 2, "--path", "glsl", env=env)
    subprocess.run([convert, "--output", tmp_path / "view.jsonl", capture], check=True)

    made_by = {
        "vkCreateImage": "pImage",
        "vkCreateImageView": "pView",
        "vkCreateBuffer": "pBuffer",
        "vkAllocateMemory": "pMemory",
        "vkCreateSampler": "pSampler",
        "vkCreateSemaphore": "pSemaphore",
        "vkCreateShaderModule": "pShaderModule",
    }
    made, names, labels, open_labels, drawn_in = {}, {}, set(), [], set()
    for line in (tmp_path / "view.jsonl").read_text().splitlines():
        record = json.loads(line)
        call = record.get("vkFunc") or record.get("function")  # the key depends on the version
        function, arguments = (call["name"], call["args"]) if call else ("", {})
        if function in made_by:
            made[arguments[made_by[function]]] = function
        elif function == "vkSetDebugUtilsObjectNameEXT":
            names[arguments["pNameInfo"]["objectHandle"]] = arguments["pNameInfo"]["pObjectName"]
        elif function == "vkCmdBeginDebugUtilsLabelEXT":
            open_labels.append(arguments["pLabelInfo"]["pLabelName"])
            labels.add(open_labels[-1])
        elif function == "vkCmdEndDebugUtilsLabelEXT":
            open_labels.pop()
        elif function in ("vkCmdDraw", "vkCmdDispatch"):
            drawn_in.add(open_labels[-1])
    assert labels >= drawn_in >= PASSES
    assert not open_labels
    assert {"panorama", "cube", "skybox"} <= set(names.values())
    assert made and not [function for handle, function in made.items() if handle not in names]


def durations_ns(export, table, name_column, pattern):
    """Of the rows whose name matches; none if the table is absent."""
    if not export.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
        return []
    query = f"SELECT end - start FROM {table} JOIN StringIds s ON s.id = {name_column}"
    return [row[0] for row in export.execute(f"{query} WHERE value LIKE ?", [pattern])]


@pytest.mark.gpu
def test_nsight_systems_capture_agrees_with_our_trace(skybridge, path, tmp_path):
    require_path("cuda")  # CUDA starts and stops the profiler on every path
    require_tool("nsys")
    trace, frames = tmp_path / "trace.json", 1000
    # Large faces, so that the microseconds that a timer adds to a pass count for little.
    arguments = ["--headless", "--path", path, "--size", "4096", "--cubes", "1", "--trace", trace]
    result = subprocess.run(
        [ROOT / "scripts" / "profile", "systems", *arguments, "--capture", f"10:{frames}"],
        env=os.environ | {"SKYBRIDGE": PROGRAM, "SKYBRIDGE_CAPTURES": tmp_path},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stderr
    assert "max(compute, copy)" in result.stdout
    [capture] = tmp_path.glob("*.sqlite")
    export = sqlite3.connect(capture)

    ranges = [row[0] for row in export.execute("SELECT text FROM NVTX_EVENTS WHERE end NOT NULL")]
    assert {name: ranges.count(name) for name in PASSES} == dict.fromkeys(PASSES, frames)
    work = json.loads(skybridge("gaps", capture, "--json").stdout)["work"]
    assert {"skybox", "tone map"} <= {w["name"] for w in work if w["api"] == "vulkan"}, work

    if path == "cuda":
        theirs = durations_ns(export, "CUPTI_ACTIVITY_KIND_KERNEL", "shortName", "cubemap%")
        assert all(w["waves"] > 1 for w in work if w["name"].startswith("cubemap"))
    else:
        theirs = durations_ns(export, "VULKAN_WORKLOAD", "textId", "cubemap")
    assert len(theirs) >= frames // 2, work
    ours = [e["end"] - e["begin"] for e in passes(read_trace(trace), "cubemap").values()]
    assert statistics.median(ours) == pytest.approx(statistics.median(theirs), rel=0.05)


@pytest.mark.gpu
def test_compute_sanitizer_finds_nothing():
    require_path("cuda")
    toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"), "bin", "compute-sanitizer")
    sanitizer = shutil.which(toolkit) or require_tool("compute-sanitizer")
    # A size that fills no block, and both kernels of the viewer: upright and tilted.
    for turn in (["--yaw", "30"], ["--pitch", "30"]):
        view = ["view", "--headless", "--frames", "4", "--path", "cuda", "--size", "101", *turn]
        command = [sanitizer, "--tool", "memcheck", "--error-exitcode", "9", PROGRAM, *view]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "ERROR SUMMARY: 0 errors" in result.stdout
