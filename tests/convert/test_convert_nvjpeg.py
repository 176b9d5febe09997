"""Which files go through nvJPEG, and that the others, and every failure, are as without it."""

import io
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from cubes import FACES, convert, load, noise, save
from jpegs import EAGER, batch, environment_for, photograph, taken
from PIL import Image, ImageCms

OUT = "out/{name}_{face}.jpg"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


@pytest.fixture(params=["stand-in", pytest.param("hardware", marks=pytest.mark.gpu)])
def codec(request):
    return environment_for(request.param)


@pytest.fixture
def standin():
    return environment_for("stand-in")


def flat_files(count, width=128):
    """Each has a grey of its own. Returns those, by stem."""
    greys = {f"{index:03}": 20 + 5 * index % 230 for index in range(count)}
    for name, grey in greys.items():
        save(f"in/{name}.jpg", np.full((width // 2, width, 3), grey, np.uint8))
    return greys


def assert_own_greys(greys):
    assert len(list(Path("out").iterdir())) == 6 * len(greys)
    for name, grey in greys.items():
        assert np.abs(load(f"out/{name}_px.jpg") - grey).max() <= 2, name


def assert_as_on_cpu(report, status=0):
    """The same outcome for every file, and the same bytes from those that nvJPEG left."""
    cpu = batch("in", "cpu/{name}_{face}.jpg", "--path", "glsl", status=status)
    assert "nvjpeg" not in cpu and not taken(cpu)
    for name, file in report["files"].items():
        differs = {"outputs": None, "codecs": None}
        assert file | differs == cpu["files"][name] | differs
        for face in FACES:
            ours, theirs = Path(f"out/{name}_{face}.jpg"), Path(f"cpu/{name}_{face}.jpg")
            assert ours.exists() == theirs.exists()
            if theirs.exists() and name not in taken(report):
                assert ours.read_bytes() == theirs.read_bytes(), name


def encoded(pixels, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", **options)
    return file.getvalue()


@pytest.mark.parametrize("hardware", [True, False])
def test_each_file_of_a_long_batch_gets_its_own_picture(codec, hardware):
    greys = flat_files(61)
    for name in list(greys)[::9]:  # sizes change within a frame
        save(f"in/{name}.jpg", np.full((100, 200, 3), greys[name], np.uint8))
    env = codec | ({} if hardware else {"NVJPEG_NO_HARDWARE": 1})
    report = batch("in", OUT, "--validate", env=env)
    assert taken(report) == set(greys) and report["path"] == "cuda"
    assert report["nvjpeg"]["converted"] == 61 and "error" not in report["nvjpeg"]
    assert hardware or report["nvjpeg"]["decoders"] == 0
    assert_own_greys(greys)


def test_plain_files_are_taken_and_the_rest_go_the_cpus_way(codec):
    pixels = photograph()
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red, green = srgb.index(b"rXYZ"), srgb.index(b"gXYZ")
    swapped = bytearray(srgb)
    swapped[red], swapped[green] = srgb[green], srgb[red]
    turned = Image.Exif()
    turned[0x0112] = 3
    crop = {"FullPanoWidthPixels": 1024, "FullPanoHeightPixels": 512, "CroppedAreaLeftPixels": 9}
    crop |= {"CroppedAreaImageWidthPixels": 512, "CroppedAreaImageHeightPixels": 256}
    tags = " ".join(f'GPano:{key}="{value}"' for key, value in crop.items())
    xmp = f'<x xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {tags}/>'.encode()
    plain = {
        "420": encoded(pixels),
        "422": encoded(pixels, subsampling=1),
        "444": encoded(pixels, subsampling=0, quality=100),
        "optimised": encoded(pixels, optimize=True),
        "restarts": encoded(pixels, restart_marker_blocks=7),
        "srgb": encoded(pixels, icc_profile=srgb),
        "trailer": encoded(pixels) + encoded(pixels[:64]),
        "odd_shape": encoded(pixels[:201, :333]),  # with its warning
        "noise": encoded(noise(256, 512), quality=100),
        "black": encoded(np.zeros((1024, 2048, 3), np.uint8)),
    }
    others = {
        "progressive": encoded(pixels, progressive=True),
        "grey": encoded(pixels[..., 0]),
        "rgb": encoded(pixels, keep_rgb=True),
        "turned": encoded(pixels, exif=turned),
        "partial": encoded(pixels, xmp=xmp),
        "profile": encoded(pixels, icc_profile=bytes(swapped)),
        "no_end": encoded(pixels)[:-2],
        "cross_shape": encoded(pixels[:240, :320]),
    }
    for name, contents in (plain | others).items():
        Path(f"in/{name}.jpg").write_bytes(contents)
    save("in/png.png", pixels)
    report = batch("in", OUT, env=codec)
    assert taken(report) ^ set(plain) == set(), report["nvjpeg"]
    assert report["files"]["odd_shape"]["warnings"]
    assert_as_on_cpu(report)


@pytest.mark.parametrize("restarts", [0, 5])
def test_a_damaged_file_fails_alone_as_it_does_on_the_cpu(codec, restarts):
    whole = encoded(photograph(), quality=90, restart_marker_blocks=restarts)
    random = np.random.default_rng(restarts)
    files = {"empty": b"", "header": whole[:300]}
    for index, at in enumerate(random.integers(700, len(whole) - 600, 8)):
        files[f"{index}_good"] = whole
        files[f"{index}_cut"] = whole[:at]
        files[f"{index}_cut_and_ended"] = whole[:at] + whole[-2:]
        files[f"{index}_hole"] = whole[:at] + whole[at + 500 :]
        files[f"{index}_zeros"] = whole[:at] + bytes(500) + whole[at + 500 :]
        files[f"{index}_ones"] = whole[:at] + b"\xff\x00" * 8 + whole[at + 16 :]
        files[f"{index}_bit"] = whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]
    for name, contents in files.items():
        Path(f"in/{name}.jpg").write_bytes(contents)
    report = batch("in", OUT, env=codec, status=1)
    assert {name for name in taken(report) if "bit" not in name} == {f"{i}_good" for i in range(8)}
    assert all(report["files"][f"{i}_cut_and_ended"]["status"] == "failed" for i in range(8))
    assert_as_on_cpu(report, status=1)


@pytest.mark.parametrize(
    "output, options",
    [
        ("out/{name}.png", []),
        (OUT, ["--path", "glsl"]),
        (OUT, ["--exposure", 1]),
        (OUT, ["--eye", "left"]),
        (OUT, ["--to", "irradiance"]),
    ],
)
def test_options_that_need_the_cpus_codecs_keep_them(standin, output, options):
    flat_files(2)
    assert "nvjpeg" not in batch("in", output, *options, env=standin)


def test_it_is_taken_only_where_it_repays_its_start(standin):
    """The files only weigh as much as an 8K photograph. The program gets one core."""

    def tried(count):
        for index in range(len(os.listdir("in")), count):
            Path(f"in/{index}.jpg").symlink_to("../heavy.jpg")
        core = {min(os.sched_getaffinity(0))}
        env = standin | {"NVJPEG_WEIGHED": 1}
        return batch("in", OUT, env=env, preexec_fn=lambda: os.sched_setaffinity(0, core))

    Path("heavy.jpg").write_bytes(encoded(photograph(128)) + bytes(7_000_000))
    assert "nvjpeg" not in tried(1) and "nvjpeg" not in tried(2)
    assert len(taken(tried(10))) == 10


@pytest.mark.parametrize(
    "fault, left",
    [
        ({"NVJPEG_FAILS": "create"}, 9),
        ({"NVJPEG_FAILS": "decode"}, 3),
        ({"NVJPEG_FAILS": "decode", "NVJPEG_NO_HARDWARE": 1}, 1),
        ({"NVJPEG_FAILS": "encode"}, 1),
        ({"GPU_FREE_BYTES": 1000}, 9),
    ],
)
def test_what_nvjpeg_fails_on_is_converted_all_the_same(standin, fault, left):
    greys = flat_files(9)
    report = batch("in", OUT, env=standin | fault)
    assert report["converted"] == 9 and len(taken(report)) == 9 - left
    assert ("memory" if "GPU_FREE_BYTES" in fault else "EXECUTION") in report["nvjpeg"]["error"]
    assert_own_greys(greys)


def test_a_fault_of_cuda_leaves_the_rest_to_the_cpu(standin):
    greys = flat_files(30)
    report = batch("in", OUT, env=standin | {"SABOTAGE": "kernel", "SABOTAGE_AT": 40})
    assert report["converted"] == 30 and len(taken(report)) < 30
    assert "CUDA_ERROR_LAUNCH_FAILED" in report["nvjpeg"]["error"]
    assert_own_greys(greys)


def test_a_gpu_with_little_memory_takes_fewer_files_at_once(codec):
    greys = flat_files(9)
    assert len(taken(batch("in", OUT, env=codec | {"GPU_FREE_BYTES": 400_000}))) == 9
    assert_own_greys(greys)


def test_the_rules_for_files_hold(standin):
    flat_files(5)
    Path("out").mkdir()
    for name, mode in [("000_py", 0o640), ("001_nz", 0o444), *((f"002_{f}", 0o644) for f in FACES)]:
        Path(f"out/{name}.jpg").write_text("old")
        Path(f"out/{name}.jpg").chmod(mode)
    Path("out/003_px.jpg").symlink_to("../target.jpg")
    save("in/004.jpg", photograph())
    env = standin | {"SHORTEN": "in/004.jpg"}
    files = batch("in", OUT, "--skip-existing", env=env, status=1)["files"]
    assert files["000"]["codecs"] == files["003"]["codecs"] == "nvjpeg"
    assert Path("out/000_py.jpg").stat().st_mode & 0o777 == 0o640 and load("out/000_py.jpg").size
    assert "read-only" in files["001"]["error"] and not Path("out/001_px.jpg").exists()
    assert files["002"]["status"] == "skipped" and Path("out/002_px.jpg").read_text() == "old"
    assert Path("out/003_px.jpg").is_symlink() and load("target.jpg").size
    assert files["004"]["status"] == "failed" and not list(Path("out").glob("004*"))


def test_only_a_face_that_replaces_a_file_waits_for_the_disk(standin):
    flat_files(3)
    Path("out").mkdir()
    Path("out/001_py.jpg").write_text("old")
    report = batch("in", OUT, env=standin | {"FLUSH_FAILS": 1}, status=1)
    assert report["converted"] == 2 and "Input/output" in report["files"]["001"]["error"]
    assert Path("out/001_py.jpg").read_text() == "old"


@pytest.mark.gpu
def test_a_face_that_a_power_cut_spoiled_is_made_again():
    codec = environment_for("hardware")
    for name in "whole", "spoiled":
        Path(f"in/{name}.jpg").write_bytes(encoded(noise(256, 512)))
    assert taken(batch("in", OUT, env=codec)) == {"whole", "spoiled"}
    face = Path("out/spoiled_nz.jpg")
    written = face.read_bytes()
    face.write_bytes(written[:1024] + bytes(512) + written[1536:])
    report = batch("in", OUT, "--skip-existing", env=codec)
    assert report["files"]["whole"]["status"] == "skipped" and face.read_bytes() == written


def test_a_file_that_cannot_be_written_fails_alone(standin):
    flat_files(2)
    Path("out").mkdir()
    Path("out/001.jpg").symlink_to("/dev/full")
    report = batch("in", "out/{name}.jpg", env=standin, status=1)
    assert taken(report) == {"000"} and "No space left" in report["files"]["001"]["error"]
    assert sorted(os.listdir("out")) == ["000.jpg", "001.jpg"]


def test_ctrl_c_stops_a_batch_that_waits_for_a_pipe(codec):
    flat_files(4)
    Path("out").mkdir()
    os.mkfifo("out/003.jpg")
    command = [EAGER, "convert", "in", "-o", "out/{name}.jpg", "--json", "--trace", "trace.json"]
    env = os.environ | {key: str(value) for key, value in codec.items()}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as child:
        while len(list(Path("out").glob("0*.jpg"))) < 4 and child.poll() is None:
            time.sleep(0.02)
        child.send_signal(signal.SIGINT)
        report = json.loads(child.communicate(timeout=10)[0])
    assert child.returncode == 1 and report["error"] == "interrupted"
    assert [file["status"] for file in report["files"]] == 3 * ["converted"] + ["unfinished"]
    names = {event["name"] for event in json.loads(Path("trace.json").read_text())["traceEvents"]}
    assert {"read", "check JPEG", "decode JPEG", "cubemap", "encode JPEG", "write"} <= names


def test_the_summary_names_it(standin):
    flat_files(2)
    save("in/other.png", photograph(128))
    summary = convert("in", "-o", OUT, program=EAGER, env=standin).stdout
    assert "Converted 3 of 3" in summary and "nvJPEG  2 files on 3 decoders" in summary
