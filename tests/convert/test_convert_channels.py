"""The picture is found among a file's layers, parts and samples, however its rows are coded."""

import struct

import numpy as np
import pytest
from cubes import NEAREST, cube_of, noise, save, save_deep
from pictures import assert_cube_shows, assert_refused, save_coded_radiance, save_parts, save_tiff
from PIL import TiffImagePlugin

LIGHT = (noise(32, 64, 12, np.uint16) / 1000 + 0.01).astype(np.float32)


def channels(*layers):
    """A name such as a.* stands for a.R, a.G and a.B."""
    return tuple(
        layer.replace("*", c) for layer in layers for c in ("RGB" if "*" in layer else "-")
    )


def save_layers(path, *layers, **attributes):
    names = channels(*layers)
    return save_deep(path, LIGHT[..., : len(names)], channels=names, **attributes)


@pytest.mark.parametrize(
    "layers, shown, named",
    [
        ([".*"], [0, 1, 2], None),
        (["r", "g", "b", "Z"], [0, 1, 2], None),
        (["rgba.red", "rgba.green", "rgba.blue"], [0, 1, 2], None),
        (["Color_*"], [0, 1, 2], None),
        (["albedo.*", "*", "beauty.*"], [3, 4, 5], None),
        (["albedo.*", "Y"], [3, 3, 3], None),
        (["albedo.*", "beauty.*"], [3, 4, 5], "beauty"),
        (["AO.*", "N.*", "world.*"], [6, 7, 8], "world"),
        (["Normal.X", "Normal.Y", "Normal.Z", "depth.Y", "sky.*"], [4, 5, 6], "sky"),
        (["Shadows.AO.*", "Shadows.Combined.*", "Shadows.Emit.*"], [3, 4, 5], "Shadows.Combined"),
        (["V.Diffuse Color.*", "V.base_color.*", "V.Env.*"], [6, 7, 8], "V.Env"),
        (["depth.Z"], [0, 0, 0], "depth"),
    ],
)
def test_the_picture_among_layers(tmp_path, layers, shown, named):
    said = assert_cube_shows(save_layers(tmp_path / "a.exr", *layers), LIGHT[..., shown], "exr")
    assert f"took the layer {named}; --layer" in said if named else said == ""


def test_a_layer_is_chosen_by_name(tmp_path):
    source = save_layers(tmp_path / "a.exr", "*", "View.Albedo.*", "N.X", "N.Y", "N.Z", "mist")
    for name, shown in ("albedo", [3, 4, 5]), ("N", [6, 7, 8]), ("mist", [9, 9, 9]):
        assert assert_cube_shows(source, LIGHT[..., shown], "exr", ["--layer", name]) == ""
    assert_refused(source, "no layer 'bed'", "RGB, N, View.Albedo", options=["--layer", "bed"])
    flat = save(tmp_path / "a.png", noise(32, 64))
    assert "ignored --layer" in assert_cube_shows(flat, noise(32, 64), options=["--layer", "N"])


@pytest.mark.parametrize("prefixed", [False, True])
def test_the_picture_among_parts(tmp_path, prefixed):
    parts = [
        (LIGHT[..., at : at + 3], channels(f"{name}.*" if prefixed else "*"), {"name": name})
        for at, name in ((0, "View.AO"), (3, "View.Combined"))
    ]
    source = save_parts(tmp_path / "a.exr", *parts)
    assert "took the layer View.Combined" in assert_cube_shows(source, LIGHT[..., 3:6], "exr")
    assert_cube_shows(source, LIGHT[..., :3], "exr", ["--layer", "View.AO"])


def test_an_eye_is_a_view_where_the_file_has_them(tmp_path):
    layered = save_layers(tmp_path / "a.exr", "*", "right.*", multiView=("left", "right"))
    parts = [
        (LIGHT[..., at : at + 3], channels("*"), {"name": f"rgb.{view}", "view": view})
        for at, view in ((0, "left"), (3, "right"))
    ]
    for source in layered, save_parts(tmp_path / "b.exr", *parts):
        for at, eye in (0, "left"), (3, "right"):
            assert assert_cube_shows(source, LIGHT[..., at : at + 3], "exr", ["--eye", eye]) == ""


def test_luminance_and_chroma(tmp_path):
    def attribute(name, kind, value):
        return b"%s\0%s\0" % (name, kind) + struct.pack("<I", len(value)) + value

    steps = {b"BY": 2, b"RY": 2, b"Y": 1}
    listed = b"".join(name + struct.pack("<x4i", 1, 0, n, n) for name, n in steps.items()) + b"\0"
    window = struct.pack("<4i", 0, 0, 7, 3)
    header = b"v/1\1\2\0\0\0" + attribute(b"channels", b"chlist", listed)
    header += attribute(b"compression", b"compression", b"\0")
    header += attribute(b"dataWindow", b"box2i", window)
    header += attribute(b"displayWindow", b"box2i", window) + b"\0"
    colour = np.array([0.75, 0.5, 0.25])
    luminance = colour @ [0.2126, 0.7152, 0.0722]
    chroma = np.repeat(colour[[2, 0]] / luminance - 1, 4)
    rows = [np.float16([*([] if y % 2 else chroma), *[luminance] * 8]).tobytes() for y in range(4)]
    chunks = [struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows)]
    offsets = np.cumsum([len(header) + 8 * 4, *map(len, chunks[:-1])], dtype="<u8")
    (tmp_path / "a.exr").write_bytes(header + offsets.tobytes() + b"".join(chunks))
    assert assert_cube_shows(tmp_path / "a.exr", np.full((4, 8, 3), colour), "exr", rtol=5e-3) == ""


@pytest.mark.parametrize("left, width", [(-20, 24), (0, 64)])
def test_overscan_is_cut_off(tmp_path, left, width):
    light = np.tile(LIGHT[..., :3], (20, 1, 1))  # more rows than are read at once
    source = save_deep(tmp_path / "a.exr", light, window=(left, -70, width, 300))
    assert_cube_shows(source, light[70:370, -left : width - left], "exr")


@pytest.mark.parametrize(
    "marks, shown", [([0], [0, 1, 2]), ([0, 2], [0, 1, 2, 4]), (None, [0, 1, 2, 3])]
)
def test_a_spare_tiff_sample_is_alpha_unless_it_is_marked_otherwise(tmp_path, marks, shown):
    pixels = noise(32, 64, 3 + len(marks or "-")) | 1
    source = save_tiff(tmp_path / "a.tif", pixels, {338: marks} if marks else {})
    assert_cube_shows(source, pixels[..., shown])


@pytest.mark.parametrize(
    "kinds, shown, warned",
    [([1, 0], 1, False), ([0, 1, 1], 0, False), ([0, 1, 0], 0, True), ([1, 1], 0, False)],
)
def test_the_picture_among_a_tiffs_pages(tmp_path, kinds, shown, warned):
    pages = [noise(32, 64, seed=i) for i in range(len(kinds))]
    with TiffImagePlugin.AppendingTiffWriter(tmp_path / "a.tif", new=True) as file:
        for pixels, kind in zip(pages, kinds, strict=True):
            save(file, pixels, format="tiff", tiffinfo={254: kind})  # 1 is a thumbnail
            file.newFrame()
    assert ("first of its pages" in assert_cube_shows(tmp_path / "a.tif", pages[shown])) == warned


def test_a_raw_files_thumbnail_is_not_its_picture(tmp_path):
    source = save(tmp_path / "a.dng", noise(4, 8), format="tiff", tiffinfo={254: 1, 330: 8})
    assert_refused(source, "raw file")


def test_tiff_samples_of_no_stated_type_and_doubles(tmp_path):
    assert_cube_shows(save_tiff(tmp_path / "a.tif", noise(32, 64), {339: [4] * 3}), noise(32, 64))
    source = save_tiff(tmp_path / "b.tif", LIGHT[..., :3].astype(float))
    assert_cube_shows(source, LIGHT[..., :3], "exr")


def test_logluv_tiff(tmp_path):
    # A luminance of 2 at D65's u' and v', as one run in each of the four byte planes of a row.
    pixel = struct.pack(">H2B", 256 * (64 + 1), int(410 * 0.1978), int(410 * 0.4683))
    strip = b"".join(bytes([126 + 8, byte]) for byte in pixel) * 4
    tags = {259: [34676], 262: [32845]}
    source = save_tiff(tmp_path / "a.tif", np.zeros((4, 8, 3), np.int16), tags, strip)
    faces, _ = cube_of(source, *NEAREST, extension="exr")
    np.testing.assert_allclose(faces @ [0.2126, 0.7152, 0.0722], 2, rtol=2e-3)
    np.testing.assert_allclose(faces, 2, rtol=0.02)  # a step of u' is 1/410


@pytest.mark.parametrize(
    "dtype, tags, cause",
    [
        (np.int16, {}, "16-bit signed"),
        (np.uint32, {}, "32-bit unsigned"),
        (np.uint16, {258: [12] * 3}, "12-bit unsigned"),
        (np.uint8, {259: [34712]}, "compression, number 34712"),
        (np.uint8, {262: [32803]}, "32803"),
    ],
)
def test_a_refusal_names_what_is_unsupported(tmp_path, dtype, tags, cause):
    assert_refused(save_tiff(tmp_path / "a.tif", np.zeros((4, 8, 3), dtype), tags), cause)


@pytest.mark.parametrize(
    "codings", [["old runs"], ["planes", "flat", "old runs"], ["flat", "planes"]]
)
def test_each_radiance_row_has_its_own_coding(tmp_path, codings):
    rgbe = noise(150, 300, 4) | np.uint8(128)
    rgbe[..., 3] = 130
    if "old runs" in codings:
        rgbe[len(codings) - 1 :: len(codings)] = rgbe[len(codings) - 1 :: len(codings), :1]
    light = save_coded_radiance(tmp_path / "a.hdr", rgbe, codings)
    assert assert_cube_shows(tmp_path / "a.hdr", light, "exr") == ""


@pytest.mark.parametrize("coding", ["old runs", "planes"])
def test_a_radiance_run_past_its_row_is_damage(tmp_path, coding):
    source = tmp_path / "a.hdr"
    save_coded_radiance(source, np.full((4, 9, 4), 130, np.uint8), [coding])
    source.write_bytes(source.read_bytes().replace(b"+X 9", b"+X 8").replace(b"\0\x09", b"\0\x08"))
    assert_refused(source, "does not fit its row")


def test_radiance_exposure_is_not_applied_but_named(tmp_path):
    source, rgbe = tmp_path / "a.hdr", np.full((4, 8, 4), 130, np.uint8)
    light = save_coded_radiance(source, rgbe, ["flat"], b"EXPOSURE=8\nEXPOSURE= 5e-1\n")
    assert "--exposure -2 " in assert_cube_shows(source, light, "exr")
    save_coded_radiance(source, rgbe, ["flat"], b"EXPOSURE=          1.0000000000000\n")
    assert assert_cube_shows(source, light, "exr") == ""
