"""Whatever colour space a file names, the cube is in sRGB's."""

import io

import numpy as np
import pytest
from cubes import load, load_deep, noise, openimageio, save, save_deep, save_radiance, to_linear
from pictures import (
    ACES,
    ADOBE_RGB,
    BT2020,
    DISPLAY_P3,
    PROPHOTO,
    SRGB,
    SRGB_CURVE,
    assert_cube_shows,
    icc_profile,
    in_srgb,
    png_chunks,
    png_numbers,
    save_tiff,
    to_values,
    to_xyz,
)
from PIL import Image, ImageCms, PngImagePlugin

CODES = noise(32, 64)
LIGHT = (noise(32, 64, 3, np.uint16) / 1000 + 0.01).astype(np.float32)
SRGB_BY_LCMS = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def chrm(primaries):
    return png_numbers(*primaries[6:], *primaries[:6])


def add_chunk(path, name, data):
    """Pillow writes only 8 bits, and OpenImageIO chooses its own chunks."""
    whole = path.read_bytes()
    with path.open("wb") as file:
        file.write(whole[:33])
        PngImagePlugin.putchunk(file, name, data)
        file.write(whole[33:])
    return path


@pytest.mark.parametrize(
    "name, primaries, curve, as_table",
    [
        ("phone.jpg", DISPLAY_P3, SRGB_CURVE, False),
        ("camera.jpg", ADOBE_RGB, [2.2], False),
        ("a.png", PROPHOTO, [1.8], False),
        ("a.tif", ADOBE_RGB, [2.2], False),
        ("scanner.tif", SRGB, [1.8], True),
    ],
)
def test_profiles(tmp_path, name, primaries, curve, as_table):
    source = save(tmp_path / name, CODES, icc_profile=icc_profile(primaries, curve, as_table))
    values = load(source) / 255
    light = to_linear(values) if curve == SRGB_CURVE else values ** curve[0]
    expected = 255 * to_values(in_srgb(light, primaries))
    # A table holds XYZ in steps of 1/32768, which are a third of a code near black.
    assert assert_cube_shows(source, expected, atol=1 if as_table else 0.75) == ""


def test_a_profile_gives_what_little_cms_gives_and_leaves_alpha(tmp_path):
    pixels, profile = noise(32, 64, 4) | np.uint8([0, 0, 0, 1]), icc_profile(ADOBE_RGB, [2.2])
    source = save(tmp_path / "a.png", pixels, icc_profile=profile)
    profiles = io.BytesIO(profile), io.BytesIO(SRGB_BY_LCMS)
    exactly = ImageCms.Flags.NOOPTIMIZE
    expected = ImageCms.profileToProfile(Image.fromarray(pixels[..., :3]), *profiles, flags=exactly)
    assert_cube_shows(source, np.dstack([expected, pixels[..., 3]]), atol=1)


def test_a_grey_profile(tmp_path):
    source = save(tmp_path / "a.png", CODES[..., 0], icc_profile=icc_profile(None, [1.8]))
    assert_cube_shows(source, 255 * to_values((CODES[..., [0, 0, 0]] / 255) ** 1.8), atol=0.55)


def test_sixteen_bits_stay_sixteen_under_a_profile(tmp_path):
    pixels = noise(32, 64, 3, np.uint16)
    source = save_tiff(tmp_path / "a.tif", pixels, {34675: icc_profile(PROPHOTO, [1.8])})
    assert_cube_shows(
        source, in_srgb((pixels / 65535) ** 1.8, PROPHOTO).clip(0, 1), "exr", atol=3e-4
    )


def test_floats_take_only_the_primaries_of_a_profile(tmp_path):
    source = save_tiff(tmp_path / "a.tif", LIGHT, {34675: icc_profile(ADOBE_RGB, [2.2])})
    assert_cube_shows(source, in_srgb(LIGHT, ADOBE_RGB), "exr", atol=3e-4 * LIGHT.max())


@pytest.mark.parametrize(
    "options",
    [
        {"icc_profile": SRGB_BY_LCMS},
        {"icc_profile": icc_profile(SRGB, SRGB_CURVE)},
        {"pnginfo": png_chunks(gAMA=png_numbers(1 / 2.2), cHRM=chrm(SRGB))},
        {"pnginfo": png_chunks(sRGB=b"\0", gAMA=png_numbers(1))},
        {"pnginfo": png_chunks(cICP=bytes([1, 13, 0, 1]), gAMA=png_numbers(1))},
    ],
)
def test_srgb_keeps_its_bytes(tmp_path, options):
    assert assert_cube_shows(save(tmp_path / "a.png", CODES, **options), CODES) == ""


@pytest.mark.parametrize("profile", [b"not a profile" * 20, icc_profile(ADOBE_RGB, [2.2])[:200]])
def test_a_damaged_profile_is_ignored_with_a_warning(tmp_path, profile):
    source = save(tmp_path / "a.jpg", CODES, icc_profile=profile)
    assert "ignored its colour profile" in assert_cube_shows(source, load(source))


@pytest.mark.parametrize("gamma, primaries", [(1, None), (1.8, PROPHOTO), (None, DISPLAY_P3)])
def test_png_gamma_and_primaries(tmp_path, gamma, primaries):
    chunks = {"gAMA": png_numbers(1 / gamma)} if gamma else {}
    chunks |= {"cHRM": chrm(primaries)} if primaries else {}
    source = save(tmp_path / "a.png", CODES, pnginfo=png_chunks(**chunks))
    light = (CODES / 255) ** gamma if gamma else to_linear(CODES / 255)
    assert_cube_shows(source, 255 * to_values(in_srgb(light, primaries or SRGB)), atol=0.55)


# From ITU-R BT.2408 and BT.2100: the white of paper, and the peak.
@pytest.mark.parametrize(
    "transfer, value, light", [(16, 0.5807, 1), (16, 1, 10000 / 203), (18, 0.75, 1), (18, 1, 3.774)]
)
def test_hdr_curves_give_linear_light(tmp_path, transfer, value, light):
    pixels = np.full((4, 8, 3), [0, round(value * 65535), 0], np.uint16)
    source = add_chunk(save_deep(tmp_path / "a.png", pixels), b"cICP", bytes([9, transfer, 0, 1]))
    assert_cube_shows(source, in_srgb(np.full((4, 8, 3), [0, light, 0]), BT2020), "exr", rtol=2e-3)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_exr_chromaticities(tmp_path, dtype):
    source = save_deep(tmp_path / "a.exr", LIGHT.astype(dtype), chromaticities=ACES)
    expected = in_srgb(load_deep(source), ACES)
    assert assert_cube_shows(source, expected, "exr", rtol=1e-3, atol=1e-4) == ""


@pytest.mark.parametrize(
    "name", ["lin_ap0", "lin_ap1", "lin_rec2020", "lin_p3d65", "lin_adobergb", "lin_rec709"]
)
def test_an_exr_that_only_names_its_space(tmp_path, name):
    oiio = openimageio()
    named = oiio.ImageBufAlgo.colorconvert(
        oiio.ImageBuf(LIGHT), "lin_rec709_scene", f"{name}_scene"
    )
    source = save_deep(tmp_path / "a.exr", named.get_pixels(), colorInteropID=f"{name}_scene")
    assert assert_cube_shows(source, LIGHT, "exr", atol=0.01) == ""


def test_a_named_space_that_is_not_known(tmp_path):
    source = save_deep(tmp_path / "a.exr", LIGHT, colorInteropID="ocio:lin_awg4_scene")
    assert "colour space ocio:lin_awg4_scene" in assert_cube_shows(source, LIGHT, "exr")


@pytest.mark.parametrize(
    "space, profile, converted",
    [(0xFFFF, None, True), (1, None, False), (0xFFFF, SRGB_BY_LCMS, False)],
    ids=["camera", "edited", "with a profile"],
)
def test_a_camera_says_adobe_rgb_in_exif(tmp_path, space, profile, converted):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0xA001: space, 0xA005: {1: "R03"}})
    source = save(tmp_path / "a.jpg", CODES, exif=exif, icc_profile=profile)
    light = in_srgb((load(source) / 255) ** (563 / 256), ADOBE_RGB)
    expected = 255 * to_values(light) if converted else load(source)
    assert assert_cube_shows(source, expected, atol=1) == ""


def test_red_in_aces_is_red(tmp_path):
    red = np.full((4, 8, 3), [0.4397, 0.0898, 0.0175], np.float32)  # as the Academy publishes it
    source = save_deep(tmp_path / "a.exr", red, chromaticities=ACES)
    assert_cube_shows(source, np.full((4, 8, 3), [1, 0, 0]), "exr", atol=1e-3)


def test_srgb_chromaticities_under_any_white_keep_every_bit(tmp_path):
    adapted = to_xyz(SRGB, (0.3457, 0.3585))
    primaries = (*(adapted / adapted.sum(axis=0))[:2].T.flat, 0.3457, 0.3585)
    source = save_deep(tmp_path / "a.exr", LIGHT, chromaticities=tuple(map(float, primaries)))
    assert assert_cube_shows(source, LIGHT, "exr") == ""
    source = save_deep(tmp_path / "b.exr", LIGHT, chromaticities=(0.3,) * 8)
    assert "ignored colour primaries" in assert_cube_shows(source, LIGHT, "exr")


def test_radiance_primaries_and_xyz(tmp_path):
    source = tmp_path / "a.hdr"
    header = "#?RADIANCE\nPRIMARIES={}\n\n".format(" ".join(map(str, ADOBE_RGB)))
    light = save_radiance(source, LIGHT, header.encode())
    assert_cube_shows(source, in_srgb(light, ADOBE_RGB), "exr", atol=1e-4)
    xyz = save_radiance(source, LIGHT @ to_xyz(SRGB).T, b"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n")
    assert_cube_shows(source, (xyz @ np.linalg.inv(to_xyz(SRGB)).T).clip(0), "exr", atol=1e-4)


def test_a_gain_map_is_left_out_with_a_warning(tmp_path):
    xmp = b'<x xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"/>'
    both = {"format": "MPO", "save_all": True, "append_images": [Image.new("L", (16, 8))]}
    source = save(tmp_path / "a.jpg", CODES, xmp=xmp, **both)
    assert "gain map" in assert_cube_shows(source, load(source))
    source = save(tmp_path / "edited.jpg", CODES, xmp=xmp)
    assert assert_cube_shows(source, load(source)) == ""
