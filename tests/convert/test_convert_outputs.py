"""Layouts and file formats, read back by other libraries."""

import numpy as np
import pytest
from cubes import (
    FACES,
    NEAREST,
    convert,
    cube_of,
    load,
    load_dds,
    load_deep,
    nearest_cube,
    noise,
    openimageio,
    save,
    save_deep,
    save_radiance,
    to_linear,
)
from numpy.testing import assert_allclose, assert_array_equal

PIXELS = noise(32, 64)
CUBE = dict(zip(FACES, nearest_cube(PIXELS), strict=True))


@pytest.fixture
def source(tmp_path):
    return save(tmp_path / "in.png", PIXELS)


@pytest.mark.parametrize(
    "options, grid",
    [
        ([], ".. py .. ../nx pz px nz/.. ny .. .."),
        (["--layout", "vcross"], ".. py ../nx pz px/.. ny ../.. zn .."),
        (["--layout", "strip"], "px nx py ny pz nz"),
        (["--layout", "3x2"], "px nx py/ny pz nz"),
    ],
)
def test_layouts(source, tmp_path, options, grid):
    convert(source, "-o", tmp_path / "OUT.PNG", *options, *NEAREST)
    cells = {**CUBE, "..": np.zeros((16, 16, 3)), "zn": CUBE["nz"][::-1, ::-1]}
    rows = [np.hstack([cells[name] for name in row.split()]) for row in grid.split("/")]
    assert_array_equal(load(tmp_path / "OUT.PNG"), np.vstack(rows))


def test_six_files(source, tmp_path):
    convert(source, "-o", tmp_path / "{name}" / "{face}.png", *NEAREST)
    for name, face in CUBE.items():
        assert_array_equal(load(tmp_path / "in" / f"{name}.png"), face)


def test_a_png_of_many_bands(source, tmp_path):
    options = ["--size", 1500, "--filter", "bilinear"]
    convert(source, "-o", tmp_path / "out.dds", *options)
    convert(source, "-o", tmp_path / "out.png", "--layout", "strip", *options)
    expected = np.hstack(load_dds(tmp_path / "out.dds")[0])[..., :3]
    assert np.array_equal(load_deep(tmp_path / "out.png"), expected)  # libpng checks every sum


@pytest.mark.parametrize("options, quality", [([], 95), (["--quality", 40], 40)])
def test_jpeg_quality_means_what_it_does_elsewhere(source, tmp_path, options, quality):
    convert(source, "-o", tmp_path / "{face}.jpg", *options, *NEAREST)
    expected = save(tmp_path / "expected.jpg", CUBE["pz"], quality=quality)
    assert_array_equal(load(tmp_path / "pz.jpg"), load(expected))


def test_eight_bits_are_made_linear(source):
    expected = to_linear(nearest_cube(PIXELS) / 255)
    assert_allclose(cube_of(source, *NEAREST, extension="exr")[0], expected, rtol=5e-4)
    # Radiance has 8 bits for the largest channel. Rounding them, not cutting them, keeps the mean.
    faces, _ = cube_of(source, *NEAREST, extension="hdr")
    assert (abs(faces - expected) <= expected.max(axis=-1, keepdims=True) / 255).all()
    assert faces.mean() == pytest.approx(expected.mean(), rel=5e-4)


def pbr_neutral(light):
    """Khronos's specification, equation by equation."""
    least = light.min(axis=-1, keepdims=True)
    colour = light - np.where(least <= 0.08, least - least**2 / 0.16, 0.04)
    peak = colour.max(axis=-1, keepdims=True).clip(0.76)
    new_peak = 1 - 0.24**2 / (peak + 1 - 2 * 0.76)
    kept = 1 / (0.15 * (peak - new_peak) + 1)
    return colour * new_peak / peak * kept + new_peak * (1 - kept)


@pytest.mark.parametrize("width", [4, 8, 1000], ids=["flat", "shortest", "long"])
def test_radiance_rows_hold_runs_of_any_length(tmp_path, width):
    lengths = [1, 2, 3, 4, 5, 126, 127, 128, 129, 1, 255, *[1] * 300]
    row = np.repeat(2 ** (noise(1, len(lengths)) / 2 - 64), lengths, axis=1)[:, :width]
    light = save_radiance(tmp_path / "a.hdr", np.repeat(row, width // 2, axis=0))
    convert(tmp_path / "a.hdr", "-o", tmp_path / "b.hdr", "--to", "panorama")
    assert_array_equal(load_deep(tmp_path / "b.hdr"), light)
    assert width < 1000 or (tmp_path / "b.hdr").stat().st_size < light.size / 2


def test_hdr_is_tone_mapped_and_says_so(tmp_path):
    light = save_radiance(
        tmp_path / "a.hdr", 2 ** (PIXELS / 64 + noise(32, 64, 1, seed=1) / 20 - 9)
    )
    faces, said = cube_of(tmp_path / "a.hdr", *NEAREST)
    expected = pbr_neutral(nearest_cube(light))
    assert (to_linear((faces - 0.55) / 255) <= expected).all()
    assert (to_linear((faces + 0.55) / 255) >= expected).all()
    assert "tone mapped" in said
    assert cube_of(tmp_path / "a.hdr", *NEAREST, extension="hdr")[1] == ""


def test_alpha_is_premultiplied_for_exr_and_straight_for_png(tmp_path):
    source = save(tmp_path / "a.png", np.full((8, 16, 4), [255, 255, 255, 51], np.uint8))
    assert_allclose(cube_of(source, *NEAREST, extension="exr")[0], 0.2, rtol=1e-3)
    assert (cube_of(source, *NEAREST, extension="jpg")[0] == 124).all()  # 0.2, over black
    source = save_deep(tmp_path / "a.exr", np.full((8, 16, 4), [0.108] * 3 + [0.2], np.float32))
    assert (cube_of(source, *NEAREST)[0] == [188, 188, 188, 51]).all()  # 0.54, less the toe


@pytest.fixture(params=["srgb", "sixteen", "half", "float"])
def texture(request, tmp_path):
    """A panorama, and what level 0 of its texture holds."""
    if request.param == "srgb":
        return save(tmp_path / "in.png", PIXELS), nearest_cube(PIXELS)
    if request.param == "sixteen":
        source = save_deep(tmp_path / "in.png", PIXELS.astype(np.uint16) * 257)
        return source, to_linear(nearest_cube(PIXELS) / 255).astype(np.float16)
    gain, dtype = (1, np.float16) if request.param == "half" else (1024, np.float32)
    light = save_radiance(tmp_path / "in.hdr", (PIXELS + 1.0) * gain)
    return tmp_path / "in.hdr", nearest_cube(light).astype(dtype)


def test_what_a_texture_holds_by_default(texture, tmp_path):
    source, expected = texture
    convert(source, "-o", tmp_path / "out.dds", *NEAREST)
    [faces] = load_dds(tmp_path / "out.dds")
    assert faces.dtype == expected.dtype
    assert_array_equal(faces[..., :3], expected)


@pytest.mark.parametrize("options, level_count", [([], 1), (["--mips"], 5)])
def test_dds_by_openimageio(source, tmp_path, options, level_count):
    convert(source, "-o", tmp_path / "out.dds", *options, *NEAREST)
    spec = openimageio().ImageInput.open(str(tmp_path / "out.dds")).spec()
    assert spec["dds:CubeMapSides"] == "+x -x +y -y +z -z"
    assert spec.get("oiio:miplevels", 1) == level_count
    assert_array_equal(load_deep(tmp_path / "out.dds")[..., :3], np.vstack(list(CUBE.values())))


def test_dds_by_pillow(source, tmp_path):
    convert(source, "-o", tmp_path / "out.dds", "--mips", *NEAREST)
    assert_array_equal(load(tmp_path / "out.dds")[..., :3], CUBE["px"])
