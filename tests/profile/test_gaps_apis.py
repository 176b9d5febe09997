"""`skybridge gaps` on programs that draw with OpenGL or D3D12."""

import json

import pytest
from made_captures import THREAD, US, Export

APIS = {
    "opengl": ("OPENGL", "glDrawElements", "glXSwapBuffers", "OpenGL"),
    "d3d12": (
        "DX12",
        "ID3D12CommandQueue::ExecuteCommandLists",
        "IDXGISwapChain::Present",
        "D3D12",
    ),
}
each_api = pytest.mark.parametrize("api", APIS)


@pytest.fixture
def gaps(skybridge):
    return lambda export: json.loads(skybridge("gaps", "--json", export.write()).stdout)


@pytest.fixture
def export(tmp_path):
    return Export(tmp_path / "made.sqlite")


def add(export, table, name, span, call=0, **row):
    export.add(table, span, globalTid=THREAD, correlationId=call, nameId=export.string(name), **row)


def add_frames(export, api, workloads=True):
    """Ten of 1000 us: a kernel of 100, and then 880 of drawing. Each API counts its own calls."""
    tables, draw = APIS[api][:2]
    for frame in range(10):
        host, gpu = 1000 * frame, 1000 * frame + 2000
        launch = export.call("cuLaunchKernel", (host, host + 5))
        export.kernel("k", (gpu, gpu + 100), launch)
        add(export, f"{tables}_API", draw, (host + 10, host + 20), launch)
        if workloads:
            add(export, f"{tables}_WORKLOAD", draw, (gpu + 110, gpu + 990), launch)


@each_api
def test_drawing_keeps_the_gpu_busy(gaps, skybridge, export, api):
    add_frames(export, api)
    report = gaps(export)
    assert [report[f"{key}_ns"] / US for key in ["busy", "idle", "unknown"]] == [9800, 190, 0]
    work = [(row["api"], row["count"], row["total_ns"] / US) for row in report["work"]]
    assert work == [(api, 10, 8800), ("cuda", 10, 1000)]
    assert [(row["pattern"], row["count"]) for row in report["patterns"]] == [("handoff", 19)]

    name = APIS[api][3]
    text = skybridge("gaps", export.path, "--view", "gaps", "--width", 200).stdout
    assert f"CUDA to {name}: 10, mean 10.0 us. {name} to CUDA: 9, mean 10.0 us." in text
    assert name in skybridge("gaps", export.path, "--view", "timeline").stdout


@each_api
def test_calls_without_workloads_leave_the_time_unknown(gaps, export, api):
    add_frames(export, api, workloads=False)
    report = gaps(export)
    # The window opens at the first draw call, and closes with the last kernel.
    assert (report["idle_ns"], report["unknown_ns"]) == (0, (11100 - 10 - 10 * 100) * US)


def test_sharing_with_an_api_that_was_not_traced(gaps, export):
    export.call("cudaGraphicsMapResources_v3020", (0, 5))
    export.kernel("k", (10, 20))
    export.kernel("k", (120, 130))
    assert gaps(export)["unknown_ns"] == (10 + 100) * US
    add(export, "OPENGL_WORKLOAD", "glClear", (20, 110))
    assert (gaps(export)["idle_ns"], gaps(export)["unknown_ns"]) == (10 * US, 0)


@each_api
def test_a_program_with_no_cuda_waits_for_the_display(gaps, export, api):
    tables, draw, present, _ = APIS[api]
    for call, start in [(1, 0), (2, 16000)]:
        add(export, f"{tables}_API", draw, (start, start + 10), call)
        add(export, f"{tables}_WORKLOAD", draw, (start + 20, start + 1000), call)
    add(export, f"{tables}_API", present, (20, 15990))
    assert [row["pattern"] for row in gaps(export)["patterns"]] == ["present"]


def test_d3d12_markers_and_copy_queues(gaps, export):
    submit = APIS["d3d12"][1]
    for queue, list_type, span, marker in [
        (1, 0, (0, 100), None),
        (1, 0, (10, 70), "shadows"),
        (2, 3, (50, 200), None),
        (2, 3, (60, 190), "upload"),
    ]:
        row = {"shortContextId": queue, "commandListType": list_type}
        add(export, "DX12_WORKLOAD", submit, span, textId=marker and export.string(marker), **row)
    report = gaps(export)
    assert [report[f"{key}_ns"] / US for key in ["compute", "copy", "busy"]] == [100, 150, 200]
    assert ("shadows", 60 * US) in [(row["name"], row["total_ns"]) for row in report["work"]]
