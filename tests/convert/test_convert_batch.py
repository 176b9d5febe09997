"""Many files, bad files, refusals, and being stopped."""

import fcntl
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, TEST_BIN, limit_file_size, without_quarantine
from cubes import (
    FACES,
    NEAREST,
    convert,
    load,
    nearest_cube,
    noise,
    save,
    save_radiance,
    split_strip,
)
from numpy.testing import assert_array_equal

STRIPS = ["--layout", "strip", *NEAREST]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("in")


def make_inputs(count):
    """Of two sizes, so that images and buffers are both reused and replaced."""
    pixels = [noise(*((64, 128) if i % 5 == 3 else (32, 64)), seed=i) for i in range(count)]
    for i, panorama in enumerate(pixels):
        save(f"in/{i}.png", panorama)
    return pixels


def link_inputs(count, width, folder="in"):
    os.makedirs(folder, exist_ok=True)
    save(f"{folder}/0.jpg", noise(width // 2, width))
    for i in range(1, count):
        os.link(f"{folder}/0.jpg", f"{folder}/{i}.jpg")


def use_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def assert_converted(pixels, numbers):
    assert sorted(os.listdir("out")) == sorted(f"{i}.png" for i in numbers)
    for i in numbers:
        assert_array_equal(split_strip(load(f"out/{i}.png")), nearest_cube(pixels[i]))


@pytest.mark.gpu
def test_every_file_gets_its_own_cube(path):
    pixels = make_inputs(120)
    result = convert("in", "-o", "out/{name}.png", "--path", path, *STRIPS)
    assert_converted(pixels, range(120))
    assert "Converted 120 of 120 files" in result.stdout and f"{path} on " in result.stdout
    assert result.stderr == ""


@pytest.mark.gpu
def test_a_mixed_batch_passes_validation(path):
    make_inputs(6)
    save_radiance(Path("in/sky.hdr"), noise(32, 64) + 1.0)
    save("in/alpha.png", noise(32, 64, 4))
    convert("in", "-o", "out/{name}.ktx2", "--mips", "--size", 5, "--path", path, "--validate")
    assert len(os.listdir("out")) == 8


@pytest.mark.gpu
def test_each_buffer_is_pinned_once_and_reused():
    link_inputs(300, 64)
    result = convert("in", "-o", "out/{name}.jpg", "--json", "--trace", "trace.json", *NEAREST)
    report = json.loads(result.stdout)
    assert report.get("not_pinned") is None
    names = [event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]]
    assert 0 < names.count("pin") == names.count("unpin") <= 2 * report["workers"]


def test_pinned_buffers_make_way_for_larger_ones():
    pixels = [noise(height, 2 * height) for height in [32, 32, 32, 128, 128, 192, 32, 256]]
    for i, panorama in enumerate(pixels):
        save(f"in/{i}.png", panorama)
    convert("in", "-o", "out/{name}.png", *STRIPS, "--validate", preexec_fn=use_one_core)
    assert_converted(pixels, range(8))


@pytest.mark.gpu
@pytest.mark.parametrize(
    "refusal, reason",
    [
        ("extension", "lacks VK_EXT_external_memory_host"),
        ("all", "VK_ERROR_INVALID_EXTERNAL_HANDLE"),
        ("some", "VK_ERROR_INVALID_EXTERNAL_HANDLE"),
    ],
)
def test_memory_that_cannot_be_pinned_is_copied(refusal, reason):
    pixels = make_inputs(12)
    options = {"program": TEST_BIN / "skybridge_no_import", "env": {"REFUSE": refusal}}
    result = convert("in", "-o", "out/{name}.png", *STRIPS, "--validate", "--json", **options)
    assert_converted(pixels, range(12))
    assert reason in json.loads(result.stdout)["not_pinned"]

    mips = ["in/0.png", "--mips", "--size", 40, "-o"]  # a cube that is larger than its panorama
    assert reason in convert(*mips, "copied.dds", **options).stdout
    assert "were copied" not in convert(*mips, "pinned.dds").stdout
    assert Path("copied.dds").read_bytes() == Path("pinned.dds").read_bytes()


def test_one_core_is_enough():
    pixels = make_inputs(12)
    convert("in", "-o", "out/{name}.png", *STRIPS, preexec_fn=use_one_core)
    assert_converted(pixels, range(12))


def test_bad_files_are_reported_and_the_rest_go_on():
    pixels = make_inputs(6)
    os.truncate("in/1.png", 3000)
    Path("in/4.png").write_text("no picture")
    Path("in/0.xmp").write_text("a sidecar, whose name is a picture's")
    result = convert("in", "gone.png", "-o", "out/{name}.png", "--json", *STRIPS, status=1)
    assert_converted(pixels, [0, 2, 3, 5])
    report = json.loads(result.stdout)
    assert (report["converted"], report["skipped"], report["failed"]) == (4, 0, 3)
    failures = [file for file in report["files"] if file["status"] == "failed"]
    assert [file["input"] for file in failures] == ["in/1.png", "in/4.png", "gone.png"]
    assert all(file["error"] in result.stderr for file in failures)
    assert "left out 1 file" in result.stderr
    assert report["files"][3] == {
        "input": "in/3.png",
        "status": "converted",
        "outputs": ["out/3.png"],
        "from": "panorama",
        "width": 128,
        "height": 64,
        "to": "cube",
        "size": 16,
        "levels": 1,
        "filter": "nearest",
        "format": "rgba8",
        "exposure": 0,
        "warnings": [],
    }


def test_the_devices_limit_fails_one_file(skybridge):
    limit = json.loads(skybridge("info", "--json").stdout)["limits"]["panorama_width"]
    if limit >= 32768:
        pytest.skip("this device takes every panorama")
    pixels = make_inputs(3)
    save("in/1.png", noise(2, limit + 2))
    result = convert("in", "-o", "out/{name}.png", *STRIPS, status=1)
    assert "in/1.png" in result.stderr and str(limit) in result.stderr
    assert_converted(pixels, [0, 2])


def test_skip_existing_resumes():
    make_inputs(3)
    arguments = ["in", "-o", "out/{name}_{face}.png", "--skip-existing", "--json"]
    convert(*arguments)
    os.remove("out/1_ny.png")
    Path("out/2_px.png").write_text("kept")
    files = json.loads(convert(*arguments).stdout)["files"]
    assert [file["status"] for file in files] == ["skipped", "converted", "skipped"]
    assert os.path.exists("out/1_ny.png") and Path("out/2_px.png").read_text() == "kept"
    assert "device" not in json.loads(convert(*arguments).stdout)  # nothing to do starts no GPU


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("in/0.png", "needs an output"),
        ("in/0.png -o out.gif", ".ktx2"),
        ("in/0.png -o out.png --mips", "--mips needs"),
        ("in/0.png -o out.png --quality 50", "--quality needs"),
        ("in/0.png -o out.jpg --quality 101", "100"),
        ("in/0.png -o {face}.ktx2", "all six faces"),
        ("in/0.png -o {face}.png --layout strip", "--layout does not apply"),
        ("in/0.png -o out.png --size 16385", "16384"),
        ("in/0.png -o out.png --size 12x", "12x"),
        ("in/0.png -o out.png --yaw nan", "nan"),
        ("in/0.png -o out.png --filter bilinaer", "bilinear"),
        ("in -o out.png", "put {name}"),
        ("in/0.png other/0.jpg -o {name}.png", "both be written"),
        ("in -o new/{name}/../same.png", "both be written"),
        ("in/0.png -o ./in/../in/0.png", "is an input"),
        ("in -o link/{name}.png", "is an input"),
        ("in/0.png -o out.png --trace in/0.png", "is an input"),
        ("in/0.png -o out.png --trace out.png", "would overwrite"),
    ],
)
def test_refused_before_any_work(tmp_path, arguments, words):
    make_inputs(2)
    os.symlink("in", "link")
    before = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}
    [line] = convert(*arguments.split(), status=2).stderr.splitlines()
    assert words in line
    assert before == {file: file.stat().st_mtime_ns for file in tmp_path.rglob("*")}


def test_missing_and_empty_folders():
    assert "no picture in the folder" in convert("in", "-o", "out.png", status=1).stderr
    make_inputs(1)
    assert "no folder gone/" in convert("in", "-o", "gone/out.png", status=1).stderr


def test_odd_paths():
    names = ["a b", "{face}", "{name}", "100%s %n", "päivä 日本", "-dash", 'quote"\n\x1b[31m']
    for name in names:
        save(f"in/{name}.png", noise(8, 12))  # which earns a warning
    result = convert("in", "-o", "{odd} 5%d/{name}.{face}.png", "--json")
    expected = {f"{{odd}} 5%d/{name}.{face}.png" for name in names for face in FACES}
    assert {str(file) for file in Path("{odd} 5%d").iterdir()} == expected
    files = json.loads(result.stdout)["files"]
    assert {output for file in files for output in file["outputs"]} == expected
    assert len(result.stderr.splitlines()) == len(names) and "\x1b" not in result.stderr


@pytest.mark.parametrize("extension", ["png", "jpg", "hdr", "exr", "ktx2", "dds"])
def test_a_failed_write_leaves_the_old_file(extension):
    link_inputs(1, 512)
    output = Path(f"out.{extension}")
    output.write_text("old")
    result = convert("in", "-o", output, status=1, **limit_file_size(20_000))
    assert result.stderr == f"skybridge: cannot write {output.resolve()}: File too large\n"
    assert output.read_text() == "old" and sorted(os.listdir()) == ["in", output.name]


def test_a_full_disk_is_named():
    make_inputs(1)
    os.symlink("/dev/full", "out.png")
    assert "No space left" in convert("in", "-o", "out.png", status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_outputs_are_whole_after_a_stop(stop):
    link_inputs(2000, 512)
    command = [PROGRAM, "convert", "in", "-o", "out/{name}.png", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and len(list(Path("out").glob("*.png"))) < 3:
        time.sleep(0.01)
    process.send_signal(stop)
    printed, said = process.communicate(timeout=10)
    outputs = list(Path("out").glob("*.png"))
    assert 3 <= len(outputs) < 2000
    assert all(load(output).shape == (384, 512, 3) for output in outputs)
    if stop == signal.SIGINT:
        assert (process.returncode, said) == (1, "skybridge: interrupted\n")
        assert json.loads(printed)["converted"] == len(outputs) == len(os.listdir("out"))


def peak_megabytes(folder):
    # Through a small process, because a child's peak starts from its parent's.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, PROGRAM, "convert", folder, "-o", "out/{name}.jpg"]
    env = without_quarantine()
    return int(subprocess.check_output([*command, *map(str, NEAREST)], env=env).split()[-1]) / 1024


@pytest.mark.gpu
def test_memory_does_not_grow_with_the_batch():
    link_inputs(100, 512, "few")
    link_inputs(1000, 512, "many")
    peak_megabytes("few")  # fills the driver's shader cache
    # Keeping each panorama would add 450 MB.
    assert peak_megabytes("many") < peak_megabytes("few") + 20


def test_a_terminal_gets_a_progress_bar():
    make_inputs(5)
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run([PROGRAM, "convert", "in", "-o", "{name}.png"], stderr=terminal, check=True)
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"] 0/5" in shown and shown.endswith(b"\r\x1b[K")


def test_the_trace_shows_every_stage_on_named_threads():
    make_inputs(4)
    convert("in", "-o", "{name}_{face}.png", "--trace", "trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    threads = {event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert {"main", "worker 1"} <= threads
    names = [event["name"] for event in events if event["ph"] in "BX"]
    stages = ["start GPU", "inspect", "decode", "submit", "encode", "stop GPU"]
    assert [names.count(stage) for stage in stages] == [1, 4, 4, 4, 24, 1]
    assert {"upload", "cubemap", "readback"} <= set(names)


@pytest.mark.skipif(not shutil.which("parallel"), reason="no GNU parallel")
def test_gnu_parallel_as_the_manual_shows(tmp_path):
    pixels = make_inputs(9)
    # As there is one GPU here, both job slots name it.
    command = f"""parallel -j2 -n3 '{PROGRAM} convert --gpu $(( ({{%}} - 1) % 1 )) \\
        --skip-existing -o "out/{{name}}.png" {" ".join(map(str, STRIPS))} {{}}' ::: in/*"""
    subprocess.run(
        command, shell=True, env={**os.environ, "PARALLEL_HOME": str(tmp_path)}, check=True
    )
    assert_converted(pixels, range(9))
