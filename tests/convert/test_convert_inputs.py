"""Every kind of input gives the cube that its pixels call for. Other libraries write the files."""

import struct
import zlib

import numpy as np
import pytest
from cubes import (
    NEAREST,
    convert,
    cube_of,
    load,
    load_deep,
    nearest_cube,
    noise,
    save,
    save_deep,
    save_radiance,
    split_strip,
    to_linear,
)
from numpy.testing import assert_allclose, assert_array_equal
from pictures import assert_cube_shows, assert_refused, gpano, save_with_xmp
from PIL import Image, ImageOps, PngImagePlugin

LIGHT = (noise(32, 64, 4, np.uint16) / 1000 + 0.01).astype(np.float32)


@pytest.mark.parametrize(
    "name, mode, options",
    [
        ("baseline.jpg", "RGB", {}),
        ("progressive.jpg", "RGB", {"progressive": True}),
        ("restarts.jpg", "RGB", {"restart_marker_rows": 1, "subsampling": 0}),
        ("grey.jpg", "L", {}),
        ("rgb.png", "RGB", {}),
        ("alpha.png", "RGBA", {}),
        ("grey.png", "L", {}),
        ("grey_alpha.png", "LA", {}),
        ("bilevel.png", "1", {}),
        ("palette.png", "P", {}),
        ("keyed_palette.png", "P", {"transparency": 0}),
        ("rgb.tif", "RGB", {}),
        ("lzw_alpha.tif", "RGBA", {"compression": "tiff_lzw"}),
        ("grey.tif", "L", {"compression": "tiff_adobe_deflate"}),
        ("palette.tif", "P", {}),
        ("big.tif", "RGB", {"big_tiff": True}),
    ],
)
def test_eight_bit_files(tmp_path, name, mode, options):
    image = Image.fromarray(noise(32, 64, 4))
    (image if "A" in mode else image.convert("RGB")).convert(mode).save(tmp_path / name, **options)
    with Image.open(tmp_path / name) as saved:
        pixels = np.asarray(saved.convert("RGBA" if saved.has_transparency_data else "RGB"))
    assert assert_cube_shows(tmp_path / name, pixels) == ""


@pytest.mark.parametrize(
    "name, channels, options",
    [
        ("rgb.png", 3, {}),
        ("grey.png", 1, {}),
        ("alpha.png", 4, {}),
        ("rgb.tif", 3, {}),
        ("grey.tif", 1, {}),
        ("tiled_alpha.tif", 4, {"tile": 48}),
        ("planar.tif", 3, {"planarconfig": "separate"}),
    ],
)
def test_sixteen_bits_are_kept(tmp_path, name, channels, options):
    pixels = noise(32, 64, channels, np.uint16)
    source = save_deep(tmp_path / name, pixels, **options)
    convert(source, "-o", tmp_path / "out.png", "--layout", "strip", *NEAREST)
    expected = pixels.repeat(3, axis=2) if channels == 1 else pixels
    assert_array_equal(split_strip(load_deep(tmp_path / "out.png")), nearest_cube(expected))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(
    "compression", ["none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"]
)
def test_exr_compressions(tmp_path, compression, dtype):
    source = save_deep(tmp_path / "in.exr", LIGHT[..., :3].astype(dtype), compression=compression)
    # DWA's decoders differ in their last bit.
    tolerance = 4e-3 if "dwa" in compression else 0
    assert_cube_shows(source, load_deep(source), "exr", rtol=tolerance)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_exr_tiles_luminance_layers_and_windows(tmp_path, dtype):
    rgb = LIGHT[..., :3].astype(dtype)
    assert_cube_shows(save_deep(tmp_path / "tiled.exr", rgb, tile=24), rgb, "exr")
    grey = save_deep(tmp_path / "grey.exr", rgb[..., :1], channels=("Y",))
    assert_cube_shows(grey, rgb[..., :1].repeat(3, axis=2), "exr")
    names = tuple(f"ViewLayer.Combined.{c}" for c in "RGB")
    assert_cube_shows(save_deep(tmp_path / "layer.exr", rgb, channels=names), rgb, "exr")

    shifted = np.zeros_like(LIGHT)
    shifted[5:, :-3] = np.dstack([rgb, np.ones((32, 64))])[:-5, 3:]
    assert_cube_shows(save_deep(tmp_path / "part.exr", rgb, window=(-3, 5, 64, 32)), shifted, "exr")


def test_tiff_with_associated_alpha(tmp_path):
    pixels = np.full((8, 16, 4), [102, 51, 0, 102], np.uint8)
    source = save_deep(tmp_path / "a.tif", pixels, **{"oiio:UnassociatedAlpha": 0})
    assert_cube_shows(source, np.full((8, 16, 4), [255, 127.5, 0, 102]), atol=0.5)


def test_interlaced_png(tmp_path):
    pixels = noise(32, 64)
    passes = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"]  # Adam7: x, y and steps
    parts = [pixels[int(y) :: int(dy), int(x) :: int(dx)] for x, y, dx, dy in passes]
    rows = [b"\0" + row.tobytes() for part in parts for row in part]
    with open(tmp_path / "a.png", "wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        PngImagePlugin.putchunk(file, b"IHDR", struct.pack(">2I5B", 64, 32, 8, 2, 0, 0, 1))
        PngImagePlugin.putchunk(file, b"IDAT", zlib.compress(b"".join(rows)))
        PngImagePlugin.putchunk(file, b"IEND")
    assert_cube_shows(tmp_path / "a.png", pixels)


def test_float_tiff(tmp_path):
    assert_cube_shows(save_deep(tmp_path / "in.tif", LIGHT[..., :3]), LIGHT[..., :3], "exr")


@pytest.mark.parametrize(
    "header",
    [
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n",
        b"#?RGBE\n# a comment\nPRIMARIES=0 0 0 0 0 0 0 0\nFORMAT=32-bit_rle_rgbe\nGAMMA=1\n\n",
        b"#?AUTOPANO\nFORMAT=32-bit_rle_rgbe\n\n",
        b"#?RADIANCE\n\n",
        b"#?RADIANCE \r\nFORMAT= 32-bit_rle_rgbe \r\n\r\n",
        b"#?RADIANCE\npcomb" + b" a.hdr" * 500 + b"\nFORMAT=32-bit_rle_rgbe\n\n",
    ],
)
def test_flat_radiance(tmp_path, header):
    light = save_radiance(tmp_path / "in.hdr", LIGHT[..., :3], header)
    assert_cube_shows(tmp_path / "in.hdr", light, "exr")


@pytest.mark.parametrize("y", ["-Y 32", "+Y 32"])
@pytest.mark.parametrize("x", ["+X 64", "-X 64"])
@pytest.mark.parametrize("by_columns", [False, True])
def test_radiance_in_every_order(tmp_path, y, x, by_columns):
    source = tmp_path / "in.hdr"
    light = save_radiance(source, LIGHT[..., :3])
    stored = light[:: 1 if y[0] == "-" else -1, :: 1 if x[0] == "+" else -1]  # Y points up
    save_radiance(source, stored.swapaxes(0, 1) if by_columns else stored)
    size = f"{x} {y}" if by_columns else f"{y} {x}"
    source.write_bytes(f"#?RADIANCE\r\n\r\n{size}\r\n".encode() + source.read_bytes()[-8192:])
    assert_cube_shows(source, light, "exr")


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_radiance_that_was_copied_as_text(tmp_path, line_end):
    source = tmp_path / "in.hdr"
    save_radiance(source, LIGHT[..., :3])
    source.write_bytes(source.read_bytes().replace(b"\n", line_end))
    assert_refused(source, "copied as text")


@pytest.mark.parametrize("channels", [1, 3])
def test_half_tiff(tmp_path, channels):
    light = LIGHT[..., :channels].astype(np.float16)
    source = save_deep(tmp_path / "in.tif", light, **{"tiff:half": 1})
    assert load_deep(source).dtype == np.float16
    assert_cube_shows(source, np.broadcast_to(light, (32, 64, 3)), "exr")


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_more(tmp_path, options):
    source = save(tmp_path / "in.jpg", noise(32, 64), **options)
    pixels, whole = load(source), source.read_bytes()
    source.write_bytes(whole[:-2])
    assert assert_cube_shows(source, pixels) == ""
    for end in [-4, whole.find(b"\xff\xd0") if options else -100]:
        source.write_bytes(whole[:end])
        assert_refused(source, "cut short")


def test_run_length_radiance(tmp_path):
    source = save_deep(tmp_path / "in.hdr", LIGHT[:, ::8, :3].repeat(8, axis=1))
    assert source.stat().st_size < 32 * 64 * 2
    assert_cube_shows(source, load_deep(source), "exr")


def test_content_tells_the_format(tmp_path):
    source = save(tmp_path / "REALLY_A_PNG.JPG", noise(32, 64), format="PNG")
    assert_cube_shows(source, noise(32, 64))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    "name, mode", [("a.jpg", "RGB"), ("a.png", "RGB"), ("a.tif", "RGB"), ("a.tif", "P")]
)
def test_exif_orientation(tmp_path, name, mode, orientation):
    stored = Image.fromarray(noise(64, 32) if orientation > 4 else noise(32, 64)).convert(mode)
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored.save(tmp_path / name, exif=exif)
    with Image.open(tmp_path / name) as saved:
        shown = (saved if name == "a.jpg" else stored).convert("RGB")
    shown.info["exif"] = exif.tobytes()
    assert assert_cube_shows(tmp_path / name, np.asarray(ImageOps.exif_transpose(shown))) == ""


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif"])
@pytest.mark.parametrize("left, stale", [(10, 1), (50, 1), (10, 3)])
def test_partial_sphere_is_placed(tmp_path, name, left, stale):
    tags = gpano(*(stale * tag for tag in (40, 12, 64, 32, left, 7)))
    source = save_with_xmp(tmp_path / name, noise(12, 40), tags)
    sphere = np.zeros((32, 64, 4))
    sphere[7:19, :40] = np.dstack([load(source), np.full((12, 40), 255)])
    assert assert_cube_shows(source, np.roll(sphere, left, axis=1)) == ""


def test_tags_are_found_beside_another_packet(tmp_path):
    source = save_with_xmp(tmp_path / "a.jpg", noise(12, 40), gpano(40, 12, 64, 32, 10, 7))
    placed, whole = cube_of(source, *NEAREST)[0], source.read_bytes()
    other = b'http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
    source.write_bytes(whole[:2] + struct.pack(">HH", 0xFFE1, len(other) + 2) + other + whole[2:])
    assert_array_equal(cube_of(source, *NEAREST)[0], placed)


@pytest.mark.parametrize("how", ["after the pixels", "compressed"])
def test_tags_are_found_however_a_png_holds_them(tmp_path, how):
    tags = gpano(40, 12, 64, 32, 10, 7)
    source = save_with_xmp(tmp_path / "a.png", noise(12, 40), tags)
    placed = cube_of(source, *NEAREST)[0]
    text = PngImagePlugin.PngInfo()
    if how == "compressed":
        text.add_itxt("XML:com.adobe.xmp", tags.decode(), zip=True)
    whole = save(source, noise(12, 40), pnginfo=text).read_bytes()
    if how == "after the pixels":
        with source.open("wb") as file:
            file.write(whole[:-12])
            PngImagePlugin.putchunk(file, b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + tags)
            file.write(whole[-12:])
    assert_array_equal(cube_of(source, *NEAREST)[0], placed)


def test_tags_that_a_broken_packet_hides_are_not_guessed(tmp_path):
    tags = gpano(40, 12, 64, 32, 10, 7).replace(
        b' GPano:CroppedAreaTopPixels="7"/>',
        b"><by>M\xfcller</by><GPano:CroppedAreaTopPixels>7</GPano:CroppedAreaTopPixels>"
        b"</rdf:Description>",
    )
    source = save(tmp_path / "a.jpg", noise(12, 40), xmp=tags)
    assert "ignored GPano" in assert_cube_shows(source, load(source))


def test_a_phones_photo_sphere(tmp_path):
    white = np.full((1545, 4542, 3), 255, np.uint8)
    source = save_with_xmp(tmp_path / "a.jpg", white, gpano(4542, 1545, 4542, 2271, 0, 347))
    faces, said = cube_of(source, "--size", 512, "--filter", "bilinear", extension="jpg")
    assert said == ""
    # The holes round the poles are discs, as wide as the tangent of the missing angle.
    for face, missing_rows in (faces[2], 347), (faces[3], 2271 - 1545 - 347):
        radius = np.sqrt((face[..., 0] < 128).sum() / np.pi)
        assert radius == pytest.approx(256 * np.tan(missing_rows / 2271 * np.pi), abs=0.5)


def test_other_shapes_are_full_spheres_with_a_warning(tmp_path):
    said = assert_cube_shows(save(tmp_path / "a.png", noise(32, 48)), noise(32, 48))
    assert "1.5:1" in said
    source = save_with_xmp(tmp_path / "b.png", noise(32, 48), gpano(40, 12, 64, 32, 0, 0))
    assert "ignored GPano" in assert_cube_shows(source, noise(32, 48))


def test_the_smallest_panorama(tmp_path):
    faces, _ = cube_of(save(tmp_path / "a.png", np.full((1, 1, 3), 77, np.uint8)))
    assert_array_equal(faces, np.full((6, 1, 1, 3), 77))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("filter_", ["bilinear", "bicubic", "area"])
def test_bad_values_do_not_spread(tmp_path, filter_, dtype):
    light = np.full((32, 64, 3), 0.5, dtype)
    light[10, 20], light[15, 0], light[16, 40, 1] = np.nan, np.inf, -np.inf
    faces, said = cube_of(
        save_deep(tmp_path / "a.exr", light), "--filter", filter_, extension="exr"
    )
    assert_allclose(faces, 0.5, rtol=1e-3)
    assert "NaN, infinite or negative values in 3 pixels" in said


def test_negative_values_are_black(tmp_path):
    light = LIGHT[..., :3] - 5
    said = assert_cube_shows(save_deep(tmp_path / "a.exr", light), light.clip(0), "exr")
    assert f"in {(light < 0).any(axis=2).sum()} pixels" in said


def test_real_panoramas(data, tmp_path):
    convert(data / "panoramas", "-o", tmp_path / "{name}.exr", "--layout", "strip", *NEAREST)
    sources = [file for file in (data / "panoramas").iterdir() if file.suffix != ".md"]
    assert len(sources) >= 8
    for source in sources:
        deep = source.suffix in (".exr", ".hdr")
        expected = nearest_cube(load_deep(source) if deep else load(source))[..., :3]
        expected = expected.clip(0) if deep else to_linear(expected / 255)
        faces = split_strip(load_deep(tmp_path / f"{source.stem}.exr"))
        # Among so many pixels, a few texels do fall on an edge.
        assert np.isclose(faces, expected, rtol=4e-3, atol=1e-4).mean() > 0.99, source


@pytest.mark.parametrize("name", ["a.jpg", "progressive.jpg", "a.png", "a.tif", "a.hdr", "a.exr"])
def test_truncated_files(tmp_path, name):
    source = tmp_path / name
    if source.suffix in (".hdr", ".exr"):
        save_deep(source, LIGHT[..., :3])
    else:
        save(source, noise(32, 64), progressive=name == "progressive.jpg")
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3])
    assert_refused(source, "cut short")


def test_missing_empty_and_unsupported_files(tmp_path):
    assert_refused(tmp_path / "missing.jpg", "No such file")
    (tmp_path / "empty.jpg").touch()
    assert_refused(tmp_path / "empty.jpg", "is empty")
    assert_refused(save(tmp_path / "a.bmp", noise(4, 8)), "not a JPEG, PNG")
    Image.new("CMYK", (8, 4)).save(tmp_path / "print.jpg")
    assert_refused(tmp_path / "print.jpg", "CMYK")


def claim_size(path, width, height):
    """Rewrites the header of a 64x32 file."""
    contents = path.read_bytes()
    if path.suffix == ".png":
        header = b"IHDR" + struct.pack(">2I", width, height) + contents[24:29]
        return contents[:12] + header + struct.pack(">I", zlib.crc32(header)) + contents[33:]
    form = {
        ".jpg": lambda w, h: b"\x08" + struct.pack(">2H", h, w),
        ".hdr": lambda w, h: b"-Y %d +X %d" % (h, w),
        ".exr": lambda w, h: struct.pack("<4i", 0, 0, w - 1, h - 1),
        ".tif": lambda w, h: struct.pack("<2H2I2H2I", 256, 4, 1, w, 257, 4, 1, h),
    }[path.suffix]
    return contents.replace(form(64, 32), form(width, height))


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.hdr", "a.exr"])
def test_limits_are_refused_from_the_header(tmp_path, name):
    source = tmp_path / name
    (save_deep if source.suffix in (".hdr", ".exr") else save)(source, noise(32, 64))
    source.write_bytes(claim_size(source, 60000, 30000))
    assert_refused(source, "60000x30000", "32768x16384")


def test_a_sphere_past_the_limits(tmp_path):
    source = save_with_xmp(tmp_path / "a.jpg", noise(32, 64), gpano(64, 32, 80000, 40000, 0, 0))
    assert_refused(source, "80000x40000", "32768x16384")
