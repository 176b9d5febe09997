"""KTX2 and DDS, against their specifications' numbers and other people's tools."""

import json
import shutil
import struct
import subprocess

import numpy as np
import pytest
from cubes import (
    FACES,
    convert,
    load_dds,
    load_deep,
    noise,
    save,
    split_strip,
)
from numpy.testing import assert_allclose, assert_array_equal

IDENTIFIER = bytes.fromhex("AB 4B 54 58 20 32 30 BB 0D 0A 1A 0A")
CUBE = noise(6 * 4, 4, 4).reshape(6, 4, 4, 4)
needs_nvtt = pytest.mark.skipif(not shutil.which("nvddsinfo"), reason="no nvddsinfo")


@pytest.fixture
def source(tmp_path):
    return save(tmp_path / "in.png", noise(32, 64))


def float_samples(bits):
    """Channels 0, 1, 2 and 15, FLOAT and SIGNED, from -1.0 to 1.0."""
    firsts = [c * bits | (bits - 1) << 16 | (0xC0 | (0, 1, 2, 15)[c]) << 24 for c in range(4)]
    return [word for first in firsts for word in (first, 0, 0xBF800000, 0x3F800000)]


# The last is LINEAR as well, since sRGB's curve leaves alpha alone.
SRGB_SAMPLES = [
    word
    for first in (0x00070000, 0x01070008, 0x02070010, 0x1F070018)
    for word in (first, 0, 0, 255)
]


@pytest.mark.parametrize("options, level_count", [([], 1), (["--mips"], 5)])
@pytest.mark.parametrize(
    "name, vk_format, type_size, transfer, samples",
    [
        ("rgba8", 43, 1, 2, SRGB_SAMPLES),
        ("rgba16f", 97, 2, 1, float_samples(16)),
        ("rgba32f", 109, 4, 1, float_samples(32)),
    ],
    ids=["rgba8", "rgba16f", "rgba32f"],
)
def test_ktx2_has_the_specifications_numbers(
    source, tmp_path, name, vk_format, type_size, transfer, samples, options, level_count
):
    for output in "out.ktx2", "out.dds":
        convert(source, "-o", tmp_path / output, "--format", name, *options)
    file = (tmp_path / "out.ktx2").read_bytes()
    assert file[:12] == IDENTIFIER
    header = struct.unpack_from("<9I", file, 12)
    assert header == (vk_format, type_size, 16, 16, 0, 0, 6, level_count, 0)

    dfd = 80 + 24 * level_count
    assert struct.unpack_from("<4I2Q", file, 48) == (dfd, 92, dfd + 92, 24, 0, 0)
    # Khronos's basic block, version 2, of 88 bytes: RGBSDA, BT.709, one texel in one plane.
    block = [92, 0, 88 << 16 | 2, transfer << 16 | 1 << 8 | 1, 0, 4 * type_size, 0]
    assert list(struct.unpack_from("<23I", file, dfd)) == block + samples
    assert file[dfd + 92 : dfd + 116] == b"\x14\0\0\0KTXwriter\0Skybridge\0"

    # The smallest level comes first, each at a multiple of lcm(texel size, 4).
    end = dfd + 116
    for level, faces in reversed(list(enumerate(load_dds(tmp_path / "out.dds")))):
        offset = end + -end % (4 * type_size)
        assert not any(file[end:offset])
        index = struct.unpack_from("<3Q", file, 80 + 24 * level)
        assert index == (offset, faces.nbytes, faces.nbytes)
        end = offset + faces.nbytes
        assert file[offset:end] == faces.tobytes()
    assert end == len(file)


@needs_nvtt
@pytest.mark.parametrize(
    "name, dxgi",
    [
        ("rgba8", "R8G8B8A8_UNORM_SRGB"),
        ("rgba16f", "R16G16B16A16_FLOAT"),
        ("rgba32f", "R32G32B32A32_FLOAT"),
    ],
)
def test_dds_by_nvddsinfo(source, tmp_path, name, dxgi):
    convert(source, "-o", tmp_path / "out.dds", "--format", name, "--mips")
    said = subprocess.check_output(["nvddsinfo", tmp_path / "out.dds"], text=True)
    for words in "Width: 16", "Mipmap count: 5", "DDSCAPS2_CUBEMAP_ALL_FACES", f"({dxgi})":
        assert words in said


@needs_nvtt
def test_a_dds_by_nvassemble(tmp_path):
    files = [save(tmp_path / f"{n}.png", face) for n, face in zip(FACES, CUBE, strict=True)]
    subprocess.run(["nvassemble", "-cube", *files, "-o", tmp_path / "in.dds"], check=True)
    assert_array_equal(faces_of(tmp_path / "in.dds")[..., :3], CUBE[..., :3])


def faces_of(source, extension="png"):
    convert(source, "-o", source.with_suffix(f".{extension}"), "--layout", "strip")
    return split_strip(load_deep(source.with_suffix(f".{extension}")))


def ktx2(vk_format, texels, transfer=2, size=4, faces=6, layers=0, levels=1, scheme=0):
    header = struct.pack("<9I", vk_format, 1, size, size, 0, layers, faces, levels, scheme)
    index = struct.pack("<4I5Q", 104, 28, 0, 0, 0, 0, 132, texels.nbytes, texels.nbytes)
    descriptor = struct.pack("<7I", 28, 0, 24 << 16 | 2, transfer << 16 | 0x101, 0, 0, 0)
    return IDENTIFIER + header + index + descriptor + texels.tobytes()


def dds(texels, code=b"DX10", dxgi=None, masks=None, caps=0xFE00):
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x1007, 4, 4, 0, 0, 0)
    header += struct.pack("<2I4s5I", 32, 0x40 if masks else 4, code, *(masks or [0] * 5))
    header += struct.pack("<2I12x", 0x1008, caps)
    return header + (struct.pack("<5I", dxgi, 3, 4, 1, 0) if dxgi else b"") + texels.tobytes()


def written(tmp_path, contents):
    (tmp_path / "in.texture").write_bytes(contents)
    return tmp_path / "in.texture"


BGRA = CUBE[..., [2, 1, 0, 3]]
RGB = CUBE[..., :3]


@pytest.mark.parametrize(
    "contents, expected",
    [
        (ktx2(43, CUBE, levels=0), CUBE),
        (ktx2(50, BGRA), CUBE),
        (ktx2(29, RGB), RGB),
        (dds(CUBE, dxgi=28), CUBE),
        (dds(BGRA, dxgi=88), RGB),
        (dds(CUBE * np.uint16(256), struct.pack("<I", 36)), CUBE * np.uint16(256)),
        (dds(BGRA[..., :3], b"", masks=[24, 0xFF0000, 0xFF00, 0xFF, 0]), RGB),
    ],
    ids=range(7),
)
def test_whole_numbers_from_other_writers(tmp_path, contents, expected):
    assert_array_equal(faces_of(written(tmp_path, contents)), expected)


R, G, B = np.moveaxis(RGB.astype(np.uint32), -1, 0)
# An exponent of 15 is 2^0 in the small floats, and with 9 bits of fraction makes 1/512.
SMALL_FLOATS = (15 << 6 | R // 4) | (16 << 6 | G // 4) << 11 | (14 << 5 | B // 8) << 22
THEIR_LIGHT = np.stack([1 + R // 4 / 64, 2 + G // 4 / 32, 0.5 + B // 8 / 64], axis=-1)


@pytest.mark.parametrize(
    "contents, expected",
    [
        (ktx2(106, RGB.astype("f4") * 999), RGB * 999.0),
        (ktx2(90, RGB.astype("f2")), RGB),
        (ktx2(122, SMALL_FLOATS), THEIR_LIGHT),
        (dds(R | G << 9 | B << 18 | 15 << 27, dxgi=67), RGB / 512),
        (dds((CUBE / 256).astype("f2"), struct.pack("<I", 113)), CUBE / 256),
        (ktx2(23, RGB, transfer=1), RGB / 255),
    ],
    ids=range(6),
)
def test_light_from_other_writers(tmp_path, contents, expected):
    assert_allclose(faces_of(written(tmp_path, contents), "exr"), expected, rtol=2e-4)


@pytest.mark.parametrize(
    "contents, words",
    [
        (ktx2(43, CUBE, scheme=2), "supercompressed"),
        (ktx2(145, CUBE), "compressed in blocks"),
        (ktx2(9, CUBE), "VkFormat, 9,"),
        (ktx2(43, CUBE, faces=1), "no faces"),
        (ktx2(43, CUBE, layers=2), "an array"),
        (ktx2(43, CUBE, levels=4), "cannot have 4 levels"),
        (ktx2(43, CUBE, size=20000), "past the limit"),
        (ktx2(43, CUBE)[:-1], "cut short"),
        (dds(CUBE, b"DXT1"), "compressed in blocks"),
        (dds(CUBE, dxgi=95), "compressed in blocks"),
        (dds(CUBE, b"q", caps=0x600), "without six faces"),
        (dds(CUBE, dxgi=28)[:-1], "cut short"),
    ],
    ids=range(12),
)
def test_refusals_name_their_cause(tmp_path, contents, words):
    said = convert(written(tmp_path, contents), "-o", tmp_path / "out.png", status=1).stderr
    assert "in.texture" in said and words in said


@pytest.mark.parametrize("extension", ["ktx2", "dds"])
def test_damaged_headers_fail_alone(source, tmp_path, extension):
    whole = tmp_path / f"whole.{extension}"
    convert(source, "-o", whole, "--size", 4, "--mips", "--format", "rgba16f")
    rng = np.random.default_rng(13)
    files = [tmp_path / f"{index}.{extension}" for index in range(400)]
    for file in files:
        contents = np.fromfile(whole, np.uint8)
        contents[rng.integers(0, 200, 3)] = rng.choice([0, 1, 2, 6, 16, 128, 255], 3)
        contents[: rng.choice([len(contents), rng.integers(len(contents))], p=[0.8, 0.2])].tofile(
            file
        )
    result = convert(*files, "-o", tmp_path / "out/{name}.dds", "--json", status=1)
    counts = json.loads(result.stdout)
    assert counts["converted"] > 50 and counts["converted"] + counts["failed"] == 400
