"""What skybridge bench and info report. No test here judges a time."""

import json
from xml.etree import ElementTree

import pytest
from conftest import ROOT, paths, require_path

RATIOS = [
    "fill_rgba16f",
    "fill_rgba8",
    "tilted_rgba16f",
    "tilted_rgba8",
    "glsl_fill",
    "inline_frame",
    "ring_overhead",
    "handoff_floor",
]


@pytest.mark.gpu
def test_the_json_holds_every_path_that_works_and_names_the_rest(skybridge, tmp_path):
    chart = tmp_path / "chart.svg"
    report = json.loads(skybridge("bench", "--json", "--svg", chart).stdout)
    available = {name for name, path in paths().items() if path["available"]}
    assert {name for name, path in report["paths"].items() if "reason" not in path} == available
    assert report["device"] and report["driver"] and report["advice"]

    variants = available - {"cuda"}
    if "cuda" in available:
        variants |= {"cuda_1", "cuda_2", "cuda_3", "cuda_cpu_waits"}
    assert list(report["frames"]) == ["queue_full", "paced", "mid_frame"]
    for frames in report["frames"].values():
        assert set(frames) - {"no_fill", "empty_kernel"} == variants
        for name in variants:
            assert frames[name]["frame"]["samples"] == report["settings"]["rounds"]
            assert {"p99_us", "latency", "cpu", "fill"} <= set(frames[name])
            over_glsl = frames[name]["frame"]["median_us"] - frames["glsl"]["frame"]["median_us"]
            assert frames[name].get("overhead_us", 0) == pytest.approx(over_glsl, abs=0.001)

    assert {fill["format"] for fill in report["fills"]} == {"rgba8", "rgba16f"}
    for fill in report["fills"]:
        assert all({"upright", "tilted"} <= set(fill[name]) for name in available)
        assert ("textbook" in fill) == ("cuda" in available and fill["format"] == "rgba8")
        if fill["face_size"] == report["settings"]["ratio_face_size"]:
            assert list(fill["glsl"]["groups"]) == ["8x8", "16x8", "16x16", "32x8", "64x1"]
    assert list(report["histogram"]) == ["subgroups", "global_atomics", "read_only"]
    assert set(report["lighting"]) == available
    assert list(report["ratios"]) == RATIOS
    assert (report["ratios"]["ring_overhead"] is not None) == ("cuda" in available)
    assert (report["ratios"]["handoff_floor"] is not None) == ("cuda" in available)

    words = "".join(ElementTree.parse(chart).getroot().itertext())
    assert report["device"] in words and "glsl" in words


def test_the_table_ends_in_advice_and_names_what_is_missing(skybridge):
    chart = ROOT / "assets" / "chart.png"
    table = skybridge("bench", chart, "--only", "frames", "--size", 32, "--validate").stdout
    assert "six 32 faces" in table and "chart.png" in table
    assert "use glsl" in " ".join(table.split("\n\n")[-1].split())
    for name, path in paths().items():
        assert (f"Missing: {name} " in table) == (not path["available"])


def test_a_named_path_leaves_out_the_others(skybridge):
    report = json.loads(skybridge("bench", "--path", "glsl", "--only", "host", "--json").stdout)
    assert report["paths"]["cuda"] == {"available": False, "reason": "it was not asked for"}
    assert "use glsl" not in report["advice"]


def test_a_bad_file_stops_it_with_one_line(skybridge, tmp_path):
    for arguments in ([tmp_path / "none.jpg"], ["--svg", tmp_path / "none" / "chart.svg"]):
        result = skybridge("bench", *arguments, status=1)
        assert result.stdout == "" and result.stderr.count("\n") == 1 and "none" in result.stderr


@pytest.mark.gpu
def test_info_tells_machine_code_from_compiled_ptx(skybridge):
    require_path("cuda")
    for force, source in (("0", "machine code"), ("1", "compiled from PTX")):
        report = json.loads(skybridge("info", "--json", env={"CUDA_FORCE_PTX_JIT": force}).stdout)
        assert {kernel["source"] for kernel in report["kernels"]} == {source}
        for kernel in report["kernels"]:
            assert kernel["registers"] > 0 and 0 < kernel["occupancy"] <= 1 < kernel["waves"]
