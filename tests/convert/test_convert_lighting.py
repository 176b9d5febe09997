"""convert --to specular, irradiance and brdf, against sums in double precision and cmgen."""

import json
import shutil
import struct
import subprocess

import numpy as np
import pytest
from cubes import (
    FACES,
    convert,
    cube_mean,
    directions,
    levels_of,
    load,
    load_deep,
    panorama_directions,
    panorama_mean,
    save,
    save_radiance,
    split_strip,
)
from light_sums import HDRS, error_of, lamps


def write_sunny(file, width):
    """A sky whose colour says which way it lies, with a soft sun that has most of the light."""
    towards = panorama_directions(width)
    sun = np.exp(400 * (towards @ np.array([0.48, 0.6, -0.64]) - 1))[..., None]
    return save_radiance(file, 0.6 + 0.5 * towards + sun * np.array([900, 700, 400]))


@pytest.fixture(scope="module")
def sunny(tmp_path_factory):
    return tmp_path_factory.mktemp("sunny") / "sunny.hdr"


@pytest.fixture(scope="module", autouse=True)
def sky(sunny):
    """Writes that file, and gives its pixels as lamps."""
    return lamps(write_sunny(sunny, 256))


@pytest.fixture
def cmgen(tmp_path):
    if not shutil.which("cmgen"):
        pytest.skip("cmgen is not installed")
    return lambda *words: subprocess.run(["cmgen", "-q", *words], cwd=tmp_path, check=True)


@pytest.mark.parametrize("name", HDRS)
@pytest.mark.sweep
def test_real_skies_match_the_sum_and_keep_their_light(data, tmp_path, name):
    light = load_deep(data / "panoramas" / name)
    levels = levels_of(data / "panoramas" / name, tmp_path, "--to", "specular")
    assert [level.shape[1] for level in levels] == [256, 128, 64, 32, 16]
    sky, mean = lamps(light), panorama_mean(np.maximum(light, 0))
    for number, level in enumerate(levels[1:], 1):
        assert error_of(level, sky, number / 4, count=48) < 0.005
        assert cube_mean(level) == pytest.approx(mean, rel=0.005)


@pytest.mark.gpu
def test_levels_and_irradiance_match_the_sum_on_every_path(sunny, sky, tmp_path, path):
    on_path = ["--path", path, "--validate"]
    levels = levels_of(sunny, tmp_path, "--to", "specular", "--size", 32, "--levels", 3, *on_path)
    assert error_of(levels[1], sky, 0.5) < 0.005 and error_of(levels[2], sky, 1) < 0.005
    (irradiance,) = levels_of(sunny, tmp_path, "--to", "irradiance", *on_path)
    towards, solid_angles, radiance = sky
    cosines = np.maximum(directions(32)[:, ::8, ::8] @ towards.T, 0)
    wanted = cosines * solid_angles @ radiance / np.pi
    assert irradiance[:, ::8, ::8, :3] == pytest.approx(wanted, rel=0.02)


@pytest.mark.gpu
def test_the_harmonics_follow_their_stated_convention(sunny, sky, tmp_path, path):
    options = ["--to", "irradiance", "--exposure", 1, "--path", path]
    convert(sunny, "-o", tmp_path / "sh.json", *options)
    written = json.loads((tmp_path / "sh.json").read_text())
    towards, solid_angles, radiance = sky
    axes = dict(zip("xyz", towards.T, strict=True))
    basis = np.array([eval(text, axes) * np.ones(len(towards)) for text in written["basis"]])
    assert basis * solid_angles @ basis.T == pytest.approx(np.eye(9), abs=1e-3)
    lobe = np.repeat([1, 2 / 3, 1 / 4], [1, 3, 5])[:, None]
    wanted = 2 * lobe * (basis * solid_angles @ radiance)
    assert written["coefficients"] == pytest.approx(wanted, abs=0.002 * wanted.max())


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["white.hdr", "white.png"])
def test_white_stays_exactly_white(tmp_path, path, name):
    if name == "white.hdr":
        save_radiance(tmp_path / name, np.ones((150, 300, 3)))
    else:
        save(tmp_path / name, np.full((150, 300, 3), 255, np.uint8))
    options = ["--format", "rgba32f", "--pitch", 20, "--path", path]
    levels = levels_of(tmp_path / name, tmp_path, "--to", "specular", "--size", 24, *options)
    assert [level.shape[1] for level in levels] == [24, 12, 6, 3, 1]
    assert all((level == 1).all() for level in levels)


def test_each_level_and_face_can_have_a_file(sunny, tmp_path):
    options = ["--to", "specular", "--size", 8, "--levels", 3, "--format", "rgba32f"]
    levels = levels_of(sunny, tmp_path, *options)
    report = convert(sunny, "-o", tmp_path / "m{level}/{face}.exr", "--json", *options).stdout
    convert(sunny, "-o", tmp_path / "{level}.exr", "--layout", "strip", *options)
    (file,) = json.loads(report)["files"]
    assert file["roughness"] == [0, 0.5, 1] and len(file["outputs"]) == 18
    for number, level in enumerate(levels):
        faces = [load_deep(tmp_path / f"m{number}" / f"{face}.exr") for face in FACES]
        assert (np.stack(faces) == level[..., :3]).all()
        assert (split_strip(load_deep(tmp_path / f"{number}.exr")) == level[..., :3]).all()


def test_level_is_plain_text_for_other_targets(sunny, tmp_path):
    convert(sunny, "-o", tmp_path / "{level}.png", "--size", 2)
    assert (tmp_path / "{level}.png").exists()


def test_a_cube_lights_as_its_panorama_does(sunny, sky, tmp_path):
    convert(sunny, "-o", tmp_path / "sky.ktx2", "--size", 64)
    options = ["--to", "specular", "--size", 64, "--levels", 2]
    mirror, matte = levels_of(tmp_path / "sky.ktx2", tmp_path, *options)
    assert error_of(matte, sky, 1) < 0.005
    assert (mirror == levels_of(tmp_path / "sky.ktx2", tmp_path)[0]).all()


def test_irradiance_is_stored_as_halves_though_the_sun_is_past_them(tmp_path):
    light = np.full((32, 64, 3), 0.5)
    light[10, 10] = 2e5
    save_radiance(tmp_path / "sun.hdr", light)
    options = ["-o", tmp_path / "e.ktx2", "--to", "irradiance", "--size", 4, "--json"]
    result = convert(tmp_path / "sun.hdr", *options)
    assert json.loads(result.stdout)["files"][0]["format"] == "rgba16f" and not result.stderr


@pytest.mark.sweep
def test_the_filament_recipe_gives_what_cmgen_does(sky, tmp_path, cmgen):
    fine = tmp_path / "sunny.hdr"
    write_sunny(fine, 1024)  # cmgen misplaces it by about a pixel
    cmgen("--ibl-ld=.", "--format=exr", "--size=64", fine)
    levels = levels_of(fine, tmp_path, "--to", "specular", "--roughness", "filament", "--size", 64)
    assert len(levels) == len(list(tmp_path.glob("sunny/m*_px.exr")))
    theirs = [
        np.stack([load_deep(tmp_path / f"sunny/m{level}_{face}.exr") for face in FACES])
        for level in range(len(levels))
    ]
    theirs = [level.astype(float)[[1, 0, 2, 3, 4, 5], :, ::-1] for level in theirs]  # the recipe
    assert np.quantile(np.abs(theirs[0] / levels[0][..., :3] - 1), 0.9) < 0.02  # all but the sun
    # Its sampling errs by over a tenth under a sun, but still tells which roughness it means.
    roughness = 1 - 0.5**0.5
    errors = [error_of(theirs[1], sky, r, count=600) for r in (0.2, roughness, 0.4)]
    assert errors[1] == min(errors)
    assert error_of(levels[1], sky, roughness, count=600) < errors[1] / 10


def test_the_harmonics_are_cmgens_but_for_its_signs_and_pi(sunny, tmp_path, cmgen):
    convert(sunny, "-o", tmp_path / "cross.exr")  # which cmgen need not resample
    cmgen(
        "--sh=3", "-i", "--sh-window=no", "--no-mirror", "--sh-output=sh.txt", "-s64", "cross.exr"
    )
    lines = (tmp_path / "sh.txt").read_text().splitlines()
    theirs = np.array([line[1 : line.index(")")].split(",") for line in lines], dtype=float)
    convert(sunny, "-o", tmp_path / "sh.json", "--to", "irradiance")
    ours = np.array(json.loads((tmp_path / "sh.json").read_text())["coefficients"])
    signs = np.array([1, -1, 1, -1, 1, -1, 1, -1, 1])[:, None]  # the Condon-Shortley phase
    assert np.pi * signs * ours == pytest.approx(theirs, abs=0.003 * theirs.max())


def test_the_table_is_cmgens_upside_down(tmp_path, cmgen):
    cmgen("--ibl-dfg=dfg.exr", "--size=32")
    convert("--to", "brdf", "--size", 32, "-o", tmp_path / "brdf.exr")
    # Each of cmgen's rows holds the roughness of the next.
    apart = np.abs(load_deep(tmp_path / "brdf.exr")[1:] - load_deep(tmp_path / "dfg.exr")[:0:-1])
    assert apart.mean() < 0.001 and apart.max() < 0.01


def test_a_png_holds_the_tables_values_as_they_are(tmp_path):
    options = ["--to", "brdf", "--size", 16]
    report = json.loads(convert(*options, "-o", tmp_path / "brdf.exr", "--json").stdout)
    assert report["converted"] == 1 and "input" not in report["files"][0]
    table = load_deep(tmp_path / "brdf.exr")
    assert table[0, -1] == pytest.approx([1, 0, 0], abs=1e-3)  # a mirror, seen head on
    convert(*options, "-o", tmp_path / "deep.png")
    assert load_deep(tmp_path / "deep.png") / 65535 == pytest.approx(table, abs=1e-5)
    convert(*options, "-o", tmp_path / "bytes.png", "--format", "rgba8")
    assert load(tmp_path / "bytes.png") / 255 == pytest.approx(table, abs=0.002)


def test_the_table_can_be_a_flat_texture(tmp_path):
    for name in ("brdf.exr", "brdf.dds", "brdf.ktx2"):
        convert("--to", "brdf", "--size", 8, "-o", tmp_path / name)
    table = load_deep(tmp_path / "brdf.exr").astype(np.float16)
    ktx2, dds = (tmp_path / "brdf.ktx2").read_bytes(), (tmp_path / "brdf.dds").read_bytes()
    # vkFormat, typeSize, width, height, depth, layers, faces and levels
    assert struct.unpack_from("<8I", ktx2, 12) == (97, 2, 8, 8, 0, 0, 1, 1)
    assert struct.unpack_from("<2Q", ktx2, 80) == (len(ktx2) - 512, 512)
    # dwCaps and dwCaps2; dxgiFormat, resourceDimension, miscFlag and arraySize
    assert struct.unpack_from("<2I", dds, 108) == (0x1000, 0)
    assert struct.unpack_from("<4I", dds, 128) == (10, 3, 0, 1)
    for pixels in (ktx2[-512:], dds[148:]):
        assert (np.frombuffer(pixels, "<f2").reshape(8, 8, 4)[..., :3] == table).all()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sky.hdr -o a.exr --to specular", "{level}"),
        ("sky.hdr -o {level}.ktx2 --to specular", "leave out {level}"),
        ("sky.hdr -o a.ktx2 --to specular --size 8 --levels 5", "at most 4"),
        ("sky.hdr -o a.ktx2 --to specular --mips", "--mips"),
        ("sky.hdr -o a.ktx2 --levels 3", "--levels needs --to specular"),
        ("sky.hdr -o a.ktx2 --to irradiance --roughness linear", "--roughness needs"),
        ("sky.hdr -o a.ktx2 --to irradiance --exposure auto", "number"),
        ("sky.hdr -o a.json --to irradiance --size 8", "--size"),
        ("sky.hdr -o a.json --to specular", "must end in"),
        ("sky.hdr -o a.exr --to brdf", "no input"),
        ("-o a.exr --to brdf --yaw 10", "no sky"),
        ("-o a.ktx2 --to specular", "INPUT"),
    ],
)
def test_options_that_do_not_go_together_are_refused(tmp_path, words, said):
    assert said in convert(*words.split(), status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
