"""What a cube must get right, whichever path fills it."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from cubes import (
    convert,
    cube_mean,
    cube_of,
    directions,
    levels_of,
    load,
    load_deep,
    noise,
    panorama_directions,
    panorama_mean,
    save,
    save_radiance,
    to_linear,
)
from numpy.testing import assert_allclose

pytestmark = pytest.mark.gpu

FILTERS = ["nearest", "bilinear", "bicubic", "area"]
TURNED = ["--yaw", 33, "--pitch", -71, "--roll", 12]


def load_run_length_radiance(path):
    """Here so that the sun's tests need nothing but NumPy."""
    size, _, packed = path.read_bytes().partition(b"\n\n")[2].partition(b"\n")
    height, width = map(int, size.split()[1::2])
    planes, at = bytearray(), 0
    for row in range(1, height + 1):
        at += 4
        while len(planes) < row * 4 * width:
            count = packed[at]
            run = packed[at + 1 : at + (2 if count > 128 else 1 + count)]
            planes += run * (count - 128) if count > 128 else run
            at += 1 + len(run)
    rgbe = np.frombuffer(planes, np.uint8).reshape(height, 4, width).transpose(0, 2, 1).astype(int)
    return np.ldexp(rgbe[..., :3].astype(float), rgbe[..., 3:] - 136)


@pytest.fixture(scope="module")
def sunrise(data):
    source = data / "panoramas" / "spruit_sunrise_1k.hdr"
    return source, load_run_length_radiance(source)


@pytest.mark.parametrize("turn", [[], TURNED], ids=["upright", "turned"])
@pytest.mark.parametrize("size", [16, 32, 64, 256])
def test_shrinking_keeps_the_light(sunrise, tmp_path, path, size, turn):
    source, light = sunrise
    levels = levels_of(source, tmp_path, "--path", path, "--size", size, "--mips", *turn)
    assert levels[-1].shape == (6, 1, 1, 4)
    for level in levels:
        assert_allclose(cube_mean(level), panorama_mean(light), rtol=0.01)


@pytest.mark.parametrize("size", [1, 7, 25, 32])
@pytest.mark.parametrize("row", [3, 20, 32])
def test_a_sun_of_one_pixel_keeps_its_light(tmp_path, path, size, row):
    sky = np.full((64, 128, 3), 0.25)
    sky[row, 45] = 200000
    light = save_radiance(tmp_path / "sun.hdr", sky)
    for level in levels_of(
        tmp_path / "sun.hdr", tmp_path, "--path", path, "--size", size, "--mips", *TURNED
    ):
        assert_allclose(cube_mean(level), panorama_mean(light), rtol=0.01)


@pytest.mark.sweep
def test_8k_to_a_face_of_16(data, tmp_path, path):
    source = data / "panoramas" / "qwantani_puresky_8k.jpg"
    [faces] = levels_of(source, tmp_path, "--path", path, "--size", 16)
    light = to_linear(np.arange(256, dtype=np.float32) / 255)[load(source)]
    assert_allclose(cube_mean(to_linear(faces / 255)), panorama_mean(light), rtol=0.01)


@pytest.mark.parametrize("size", [4, 16, 21, 63])
def test_a_checker_shrinks_to_flat_grey(tmp_path, path, size):
    checker = (np.indices((128, 256)).sum(axis=0) % 2 * 255).astype(np.uint8)
    source = save(tmp_path / "checker.png", checker)
    for level in levels_of(source, tmp_path, "--path", path, "--size", size, "--mips"):
        # Half the light is 187.5.
        assert_allclose(level[..., :3], 188, atol=1)


def test_the_sun_survives(sunrise, tmp_path, path):
    source, light = sunrise
    assert light.max() == 222208
    options = ["--path", path, "--filter", "nearest", "--size", 400]
    assert levels_of(source, tmp_path, *options)[0].max() == 222208
    convert(source, "-o", tmp_path / "out.hdr", *options)
    assert load_run_length_radiance(tmp_path / "out.hdr").max() == 222208
    convert(source, "-o", tmp_path / "out.ktx2", *options)
    assert (
        np.frombuffer((tmp_path / "out.ktx2").read_bytes()[-6 * 400**2 * 16 :], "<f4").max()
        == 222208
    )


def test_the_sun_survives_into_exr(sunrise, tmp_path):
    convert(sunrise[0], "-o", tmp_path / "out.exr", "--filter", "nearest", "--size", 400)
    assert load_deep(tmp_path / "out.exr").max() == 222208


@pytest.mark.parametrize("filter_", FILTERS)
def test_white_beside_transparent_black_stays_white(tmp_path, path, filter_):
    patches = (noise(8, 16, 1) > 127).repeat(4, axis=0).repeat(4, axis=1).repeat(4, axis=2)
    source = save(tmp_path / "patches.png", patches.astype(np.uint8) * 255)
    for level in levels_of(
        source, tmp_path, "--path", path, "--filter", filter_, "--size", 24, "--mips"
    ):
        seen = level[level[..., 3] > 0]
        assert len(seen) and (seen[:, :3] == 255).all() and level[..., 3].min() < 255


@pytest.mark.parametrize("turn", [[], TURNED], ids=["upright", "turned"])
@pytest.mark.parametrize("filter_", ["bilinear", "bicubic", "area"])
def test_all_twelve_edges_are_continuous(tmp_path, path, filter_, turn):
    # Colour is direction, so two texels differ by as much as their directions do.
    colours = np.rint(127.5 + 127 * panorama_directions(128)).astype(np.uint8)
    options = ["--path", path, "--filter", filter_, "--size", 33, *turn]
    faces, _ = cube_of(save(tmp_path / "directions.png", colours), *options)
    rim = np.ones((33, 33), bool)
    rim[1:-1, 1:-1] = False
    rays, values = directions(33)[:, rim], faces[:, rim]
    edge_count = 0
    for a, b in zip(*np.triu_indices(6, 1), strict=True):
        apart = np.linalg.norm(rays[a][:, None] - rays[b], axis=-1)
        touching = apart < 0.035
        steps = np.linalg.norm(values[a][:, None] - values[b], axis=-1)
        assert_allclose(steps[touching], 127 * apart[touching], atol=2)
        edge_count += touching.sum() >= 33
    assert edge_count == 12


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="no ffmpeg")
@pytest.mark.parametrize(
    "yaw, pitch, roll", [(0, 0, 0), (90, 0, 0), (0, 90, 0), (0, 0, 90), (33, -71, 12)]
)
def test_orientation_is_ffmpegs(tmp_path, path, yaw, pitch, roll):
    source = save(
        tmp_path / "in.png", np.rint(127.5 + 127 * panorama_directions(512)).astype(np.uint8)
    )
    v360 = f"v360=e:c3x2:w=384:h=256:yaw={yaw}:pitch={pitch}:roll={roll}"
    command = ["ffmpeg", "-v", "error", "-i", source, "-vf", v360, tmp_path / "theirs.png"]
    subprocess.run(command, check=True)
    turn = ["--yaw", yaw, "--pitch", pitch, "--roll", roll]
    convert(source, "-o", tmp_path / "ours.png", "--layout", "3x2", "--path", path, *turn)
    assert abs(load(tmp_path / "ours.png") - load(tmp_path / "theirs.png")).mean() < 1


@pytest.mark.parametrize(
    "name, size, expected",
    [
        ("a.png", 15, "area"),
        ("a.png", 16, "bilinear"),
        ("a.png", 17, "bilinear"),
        ("a.hdr", 15, "area"),
        ("a.hdr", 16, "area"),
        ("a.hdr", 17, "bilinear"),
    ],
)
def test_auto_chooses_by_size_and_range(tmp_path, name, size, expected):
    # A quarter of this width is rounded down to 16.
    (save if name == "a.png" else save_radiance)(tmp_path / name, noise(33, 66) | 1)
    result = convert(tmp_path / name, "-o", tmp_path / "out.dds", "--size", size, "--json")
    assert json.loads(result.stdout)["files"][0]["filter"] == expected


@pytest.mark.parametrize("size", [32, 64, 100])
def test_bicubic_neither_rings_a_sun_nor_adds_light(tmp_path, path, size):
    sky = np.ones((64, 128, 3))
    sky[25, 45] = 1000
    light = save_radiance(tmp_path / "sun.hdr", sky)
    options = ["--path", path, "--size", size, "--filter", "bicubic"]
    [faces] = levels_of(tmp_path / "sun.hdr", tmp_path, *options)
    assert faces.min() == 1
    assert_allclose(cube_mean(faces) - 1, panorama_mean(light) - 1, rtol=0.01)


@pytest.mark.parametrize("size", [16, 25])
def test_white_stays_white_in_every_mip_of_halves(tmp_path, path, size):
    white = save(tmp_path / "white.png", np.full((64, 128, 3), 255, np.uint8))
    convert(white, "-o", source := tmp_path / "white.exr", "--to", "panorama")  # of halves
    for level in levels_of(source, tmp_path, "--path", path, "--size", size, "--mips"):
        assert (level == 1).all()


@pytest.mark.parametrize("shape, axis", [((4096, 64), 0), ((2, 16384), 1)], ids=["tall", "wide"])
def test_area_follows_both_sides_of_a_picture(tmp_path, path, shape, axis):
    stripes = ((np.indices(shape)[axis] % 8 == 0) * 255).astype(np.uint8)
    options = ["--path", path, "--size", 4, "--filter", "area"]
    faces, _ = cube_of(save(tmp_path / "stripes.png", stripes), *options)
    assert_allclose(faces, 99, atol=1)  # an eighth of the light


@pytest.mark.parametrize("row", [0, 1, 4, 9, 200])
@pytest.mark.sweep
def test_a_sun_keeps_its_light_through_a_shrunk_copy(tmp_path, path, row):
    sky = np.full((1024, 2048, 3), 2.0**-16)
    sky[row, 701] = 2**18
    light = save_radiance(tmp_path / "sun.hdr", sky)
    [faces] = levels_of(tmp_path / "sun.hdr", tmp_path, "--path", path, "--size", 40, *TURNED)
    assert_allclose(cube_mean(faces), panorama_mean(light), rtol=0.01)


@pytest.mark.parametrize("size", [50, 200, 350])
def test_a_large_checker_of_odd_size_shrinks_to_flat_grey(tmp_path, path, size):
    checker = (np.indices((1001, 2002)).sum(axis=0) % 2 * 255).astype(np.uint8)
    source = save(tmp_path / "checker.png", checker)
    [faces] = levels_of(source, tmp_path, "--path", path, "--size", size)
    assert_allclose(faces[..., :3], 188, atol=1)
