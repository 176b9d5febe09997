"""Seeded mutations of small files that reach each parser of ours. Run it under the sanitizers."""

import os

import numpy as np
import pytest
from conftest import TEST_BIN, run
from cubes import convert, noise, save, save_deep
from pictures import (
    ACES,
    ADOBE_RGB,
    gpano,
    hugin_tags,
    icc_profile,
    png_chunks,
    save_coded_radiance,
    save_parts,
    save_tiff,
    save_with_xmp,
)
from PIL import Image

ROUNDS = int(os.environ.get("SKYBRIDGE_TEST_MUTATIONS", "1500"))
CODES = noise(4, 8)
LIGHT = np.ones((4, 8, 6), np.float32)
CROP = gpano(8, 4, 24, 12, 20, 3, PosePitchDegrees=12.5, PoseRollDegrees=-3)
CYLINDER = gpano(8, 4, 24, None, 20, -3, ProjectionType="cylindrical")
RGB = ("R", "G", "B")


def save_cube(path, *options):
    convert(save(path.with_name("sky.png"), CODES), "-o", path, "--size", 2, *options)


def save_from_camera(path):
    exif = Image.Exif()
    exif[274] = 6
    exif.get_ifd(0x8769).update({0xA001: 0xFFFF, 0xA005: {1: "R03"}})
    save(path, CODES, exif=exif, progressive=True)


SEEDS = {
    "camera.jpg": save_from_camera,
    "pages.tif": lambda path: save(
        path, CODES, append_images=[Image.fromarray(CODES)], tiffinfo={254: 2}
    ),
    "cube.ktx2": lambda path: save_cube(path, "--mips", "--format", "rgba16f"),
    "cube.dds": lambda path: save_cube(path, "--mips"),
    "cross.hdr": save_cube,
    "cube.exr": lambda path: save_deep(
        path,
        np.ones((18, 3, 3), np.float16),
        textureformat="CubeFace Environment",
        colorInteropID="lin_ap1_scene",
    ),
    "rows.hdr": lambda path: save_coded_radiance(
        path,
        np.full((6, 9, 4), 130, np.uint8),
        ["planes", "flat", "old runs"],
        b"FORMAT=32-bit_rle_rgbe\nEXPOSURE=2\nPRIMARIES=.64 .33 .21 .71 .15 .06 .31 .33\n",
    ),
    "crop.jpg": lambda path: save_with_xmp(path, CODES, CROP),
    "cylinder.png": lambda path: save_with_xmp(path, CODES, CYLINDER),
    "codes.png": lambda path: save(path, CODES, pnginfo=png_chunks(cICP=bytes([9, 4, 0, 1]))),
    "hugin.tif": lambda path: save_tiff(
        path, noise(4, 8, 5), hugin_tags(9, 2, 24, 12) | {338: [0, 1]}
    ),
    "doubles.tif": lambda path: save_tiff(path, np.ones((2, 2, 4)), {274: [6]}),
    "tiles.tif": lambda path: save_deep(path, CODES, tile=16, planarconfig="separate"),
    "profile.tif": lambda path: save_tiff(path, CODES, {34675: icc_profile(ADOBE_RGB, [2.2])}),
    "overscan.exr": lambda path: save_deep(
        path, LIGHT[..., :3], window=(-2, 1, 4, 6), chromaticities=ACES
    ),
    "parts.exr": lambda path: save_parts(
        path,
        (LIGHT[..., :3], ("N.X", "N.Y", "N.Z"), {"name": "data", "view": "left"}),
        (LIGHT, (*RGB, *(f"albedo.{c}" for c in RGB)), {"name": "rgb.right", "view": "right"}),
    ),
}


@pytest.mark.parametrize("name", SEEDS)
def test_any_bytes_give_a_picture_or_a_named_error(tmp_path, name):
    SEEDS[name](tmp_path / name)
    read = int(run(ROUNDS, tmp_path / name, program=TEST_BIN / "mutate_pictures").stdout)
    assert 0.02 * ROUNDS < read < 0.98 * ROUNDS
