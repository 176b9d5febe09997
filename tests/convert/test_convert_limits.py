"""Little memory, and limits that a header shows."""

import json
import os
import resource
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import TEST_BIN, is_sanitized, run
from cubes import NEAREST, convert, load, nearest_cube, noise, save, save_radiance, split_strip
from numpy.testing import assert_array_equal


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("in")


def save_black(path, width, height):
    """A PNG of any size, quickly: one bit a pixel."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT" + zlib.compress(bytes((1 + (width + 7) // 8) * height), 1))
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND"))


@pytest.fixture
def limit():
    """For preexec_fn: 600 MiB of data."""
    if is_sanitized():
        pytest.skip("AddressSanitizer cannot run under a limit on data")
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))


def test_a_file_past_the_limit_on_memory_is_told_so(limit):
    save_black("in/big.png", 32768, 16384)
    result = convert("in", "-o", "out.png", preexec_fn=limit, status=1)
    assert "it needs 2147 MB, and this process may have 629 MB" in result.stderr


def test_a_batch_fits_where_one_file_does(limit):
    save("in/0.jpg", np.zeros((4096, 8192), np.uint8))
    for i in range(1, 6):
        os.link("in/0.jpg", f"in/{i}.jpg")
    options = ["-o", "out/{name}.jpg", "--size", 64, "--filter", "nearest", "--json"]
    if convert("in/0.jpg", *options, preexec_fn=limit, status=None).returncode:
        pytest.skip("this driver needs more than that for one file")
    assert json.loads(convert("in", *options, preexec_fn=limit).stdout)["converted"] == 6


@pytest.mark.parametrize("short_of", ["buffers", "codecs"])
def test_files_take_turns_when_memory_runs_out(short_of):
    pixels = [noise(32, 64, seed=i) for i in range(12)]
    for i, panorama in enumerate(pixels):
        save(f"in/{i}.png", panorama)
    options = {"program": TEST_BIN / "skybridge_starved", "env": {"SHORT_OF": short_of}}
    result = convert("in", "-o", "out/{name}.png", "--layout", "strip", *NEAREST, **options)
    assert set(result.stderr.splitlines()) == {"refused"}
    for i, panorama in enumerate(pixels):
        assert_array_equal(split_strip(load(f"out/{i}.png")), nearest_cube(panorama))


@pytest.mark.parametrize(
    "height, how, options, most",
    [
        (512, {}, [], 2),
        (1024, {}, ["--eye", "left"], 1),
        (512, {}, ["--from", "cylinder"], 1),
        (512, {"progressive": True}, [], 1),
    ],
    ids=["plain", "eye", "cylinder", "progressive"],
)
def test_copies_for_decoding_count_against_the_budget(height, how, options, most):
    for i in range(4):
        save(f"in/{i}.jpg", np.zeros((height, 1024, 3), np.uint8), **how)
    env = {"SHORT_OF": "budget", "BUDGET": 2 * 1024 * 512 * 4}  # two panoramas
    starved = {"program": TEST_BIN / "skybridge_starved", "env": env}
    said = convert("in", "-o", "out/{name}.png", "--size", 4, *NEAREST, *options, **starved).stderr
    assert max(said.splitlines()) == f"lent {most}" and len(os.listdir("out")) == 4


def test_a_file_that_never_fits_fails_alone():
    for i, height in enumerate([32, 512, 32]):
        save(f"in/{i}.png", noise(height, 2 * height))
    options = {"program": TEST_BIN / "skybridge_starved", "env": {"SHORT_OF": "buffers"}}
    result = convert("in", "-o", "out/{name}.png", status=1, **options)
    assert "cannot convert in/1.png: out of memory" in result.stderr
    assert sorted(os.listdir("out")) == ["0.png", "2.png"]


def test_light_past_the_floats_makes_no_broken_json():
    save_radiance(Path("in/a.hdr"), np.full((16, 32, 3), 1.6e38))
    result = convert("in", "--to", "irradiance", "-o", "out.json", status=1)
    assert "past what a float holds" in result.stderr and os.listdir() == ["in"]


@pytest.mark.parametrize(
    "command, words",
    [
        ("convert in/big.png -o out.png", "allows at most"),
        ("convert in/big.png -o out.png --gpu nothing", "nothing"),
        ("view in/big.png --headless --size 16384", "allocates at most"),
        ("bench in/big.png --size 16384", "allocates at most"),
        ("view in/big.png --headless --gpu nothing", "nothing"),
    ],
)
def test_a_refusal_does_not_wait_for_the_decode(command, words):
    if "--gpu" not in command and json.loads(run("info", "--json").stdout)["limits"] != {
        "panorama_width": 16384,
        "face_size": 16384,
    }:
        pytest.skip("this device has other limits than lavapipe")
    save_black("in/big.png", 32768, 16384)
    options = {"program": TEST_BIN / "skybridge_starved", "env": {"SHORT_OF": "time"}}
    assert words in run(*command.split(), status=1, timeout=60, **options).stderr


@pytest.mark.parametrize(
    "options, words",
    [
        ("-o out.jpg --layout strip --size 11000", "66000x11000 is past the limit of 65500"),
        ("-o dangling.png", "cannot write dangling.png: No such"),
    ],
)
def test_what_cannot_be_written_is_refused_from_the_header(options, words):
    os.symlink("gone/out.png", "dangling.png")
    save_black("in/big.png", 16384, 8192)
    starved = {"program": TEST_BIN / "skybridge_starved", "env": {"SHORT_OF": "time"}}
    result = convert("in", *options.split(), "--json", status=1, timeout=60, **starved)
    assert words in result.stderr and "device" not in json.loads(result.stdout)
