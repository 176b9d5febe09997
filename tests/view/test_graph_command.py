"""skybridge graph, which must work with no Vulkan driver at all."""

import json
import subprocess

import desktop
import pytest
from conftest import run

NO_DRIVER = {"VK_ICD_FILENAMES": "/none", "VK_DRIVER_FILES": "/none"}


def graph(*arguments):
    return run("graph", *arguments, env=NO_DRIVER).stdout


def plan(*arguments):
    return json.loads(graph("--json", *arguments))


def transfers(batch):
    ends = batch["opening"] + batch["closing"]
    return {(b["kind"], b["resource"]) for b in ends if b["kind"] != "barrier"}


def names(frame):
    return [p["name"] for batch in frame["batches"] for p in batch["passes"]]


@pytest.mark.parametrize("cubes", [1, 2, 3])
def test_a_steady_cuda_frame_is_one_launch_and_one_submission(cubes):
    cuda, vulkan = plan("--cubes", cubes)["batches"]
    assert (cuda["executor"], [p["name"] for p in cuda["passes"]]) == ("cuda", ["cubemap"])
    assert vulkan["wait"] == cuda["signal"]
    assert cuda["wait"] == vulkan["signal"] - cubes
    assert transfers(vulkan) == {("acquire", "cube"), ("release", "cube")}


@pytest.mark.parametrize("name", ["glsl", "inline"])
def test_the_other_paths_have_no_transfer(name):
    (batch,) = plan("--path", name)["batches"]
    assert not batch["wait"]
    assert not transfers(batch)


def test_mips_are_culled_unless_the_view_reads_them():
    assert [p["name"] for p in plan()["culled"]] == ["mips"] * 10
    assert not plan("--view", "ball")["culled"]


@pytest.mark.parametrize("view", ["sky", "ball", "cross", "difference", "materials"])
def test_it_is_the_frame_that_the_viewer_runs(view):
    options = ["--path", "glsl", "--view", view]
    ran = run("view", *options, "--headless", "--size", 8, "--frames", 1, "--json").stdout
    planned = list(dict.fromkeys(names(plan(*options))))
    steady = [p["name"] for p in json.loads(ran)["passes"] if p["name"] != "brdf"]  # made once
    assert planned == [*dict.fromkeys(steady), "present"]


def test_the_text_has_every_step():
    frame, text = plan(), graph()
    assert text.count("  PASS ") == len(names(frame))
    assert f"wait for CUDA's timeline to reach {frame['batches'][1]['wait']}" in text
    for words in ["from CUDA", "to CUDA", "layout TRANSFER_DST -> PRESENT_SRC", "culled   mips"]:
        assert words in text


@pytest.mark.parametrize(
    "options", [["--cubes", 3], ["--path", "glsl"], ["--path", "glsl", "--view", "difference"]]
)
def test_graphviz_draws_it(options):
    desktop.require("dot")
    source = graph("--dot", *options)
    drawn = subprocess.run(
        ["dot", "-Tsvg"], input=source, capture_output=True, text=True, check=True
    )
    assert not drawn.stderr
    frame = plan(*options)
    assert all(f">{name}<" in drawn.stdout for name in names(frame))
    assert drawn.stdout.count('class="edge"') == sum(b["wait"] > 0 for b in frame["batches"])
