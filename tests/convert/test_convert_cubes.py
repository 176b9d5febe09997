"""Cubes as inputs: every layout and container, and filters that cross their edges."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from conftest import require_path, run
from cubes import (
    FACES,
    convert,
    cube_mean,
    directions,
    levels_of,
    load,
    load_dds,
    load_deep,
    load_float_exr,
    noise,
    panorama_directions,
    panorama_mean,
    save,
    save_deep,
    save_radiance,
    split_strip,
)
from numpy.testing import assert_allclose, assert_array_equal

GRIDS = {
    "cross": ".. py .. ../nx pz px nz/.. ny .. ..",
    "vcross": ".. py ../nx pz px/.. ny ../.. zn ..",
    "strip": "px nx py ny pz nz",
    "column": "px/nx/py/ny/pz/nz",
    "3x2": "px nx py/ny pz nz",
}
CUBE = noise(6 * 16, 16).reshape(6, 16, 16, 3)
TURNED = ["--yaw", 33, "--pitch", -71, "--roll", 12]


def lay_out(faces, layout, gap=0):
    cells = dict(zip(FACES, faces, strict=True))
    cells |= {"..": np.full_like(faces[0], gap), "zn": faces[5][::-1, ::-1]}
    return np.vstack([np.hstack([cells[n] for n in r.split()]) for r in GRIDS[layout].split("/")])


def compass(size):
    return np.rint(127.5 + 127 * directions(size)).astype(np.uint8)


def as_strip(source, *options, extension="png"):
    """The faces, and the file's entry in the JSON."""
    output = source.parent / f"strip.{extension}"
    result = convert(source, "-o", output, "--layout", "strip", "--json", *options)
    return split_strip(load_deep(output)), json.loads(result.stdout)["files"][0]


@pytest.mark.parametrize(
    "layout, options",
    [
        ("cross", []),
        ("vcross", []),
        ("cross", ["--from", "cross"]),
        ("strip", ["--from", "strip"]),
        ("column", ["--from", "strip"]),
        ("3x2", ["--from", "3x2"]),
    ],
)
def test_every_layout_keeps_its_values(tmp_path, layout, options):
    faces, file = as_strip(save(tmp_path / "in.png", lay_out(CUBE, layout)), *options)
    assert_array_equal(faces, CUBE)
    assert (file["from"], file["size"], file["warnings"]) == ("cube", 16, [])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_colours_under_any_alpha_are_kept(tmp_path, dtype):
    cube = noise(6 * 16, 16, 4, dtype).reshape(6, 16, 16, 4)
    cube[:, :4, :, 3] = np.arange(16) % 3
    faces, _ = as_strip(save_deep(tmp_path / "in.png", lay_out(cube, "cross")))
    assert_array_equal(faces, cube)


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32])
def test_a_round_of_containers_changes_no_value(tmp_path, dtype):
    cube = CUBE if dtype == np.uint8 else (2 ** (CUBE / 7.3 - 22)).astype(dtype)
    kind = "png" if dtype == np.uint8 else "exr"
    source = save_deep(tmp_path / f"in.{kind}", lay_out(cube, "cross"))
    for name in "a.ktx2", "b.dds", f"c_{{face}}.{kind}", "d.ktx2":
        convert(source, "-o", source := tmp_path / name)
    faces, _ = as_strip(source, extension=kind)
    assert faces.dtype == dtype
    assert_array_equal(faces, cube)


def test_levels_are_kept_from_container_to_container(tmp_path):
    convert(save(tmp_path / "in.png", noise(32, 64)), "-o", tmp_path / "a.dds", "--mips")
    contents = bytearray((tmp_path / "a.dds").read_bytes())
    contents[-4:-1] = b"odd"  # no mean of the level above
    (tmp_path / "a.dds").write_bytes(contents)
    result = convert(tmp_path / "a.dds", "-o", tmp_path / "b.ktx2", "--json")
    assert "device" not in json.loads(result.stdout)
    convert(tmp_path / "b.ktx2", "-o", tmp_path / "c.dds")
    assert (tmp_path / "c.dds").read_bytes() == contents


@pytest.mark.gpu
def test_mips_are_added_to_unchanged_faces(tmp_path, path):
    source = save(tmp_path / "in.png", lay_out(CUBE, "vcross"))
    levels = levels_of(source, tmp_path, "--mips", "--path", path)
    assert len(levels) == 5
    assert_array_equal(levels[0][..., :3], CUBE)


@pytest.mark.parametrize("name, gap", [("in.jpg", 0), ("in.jpg", 255), ("in.png", 128)])
def test_crosses_as_people_save_them(tmp_path, name, gap):
    faces, file = as_strip(save(tmp_path / name, lay_out(compass(70), "cross", gap)))
    assert file["warnings"] == []
    assert abs(faces - compass(70).astype(int)).mean() < 3


def test_transparent_corners_give_the_cube_no_alpha(tmp_path):
    picture = np.dstack([noise(48, 64), lay_out(np.full((6, 16, 16), 255, np.uint8), "cross")])
    faces, file = as_strip(save(tmp_path / "in.png", picture))
    assert file["from"] == "cube" and faces.shape == (6, 16, 16, 3)


def between_bars(picture):
    picture[:16] = picture[32:] = 0
    return picture


@pytest.mark.parametrize(
    "picture, option",
    [
        (noise(48, 64), "cross"),
        (between_bars(noise(48, 64)), "cross"),
        (noise(64, 48), "vcross"),
        (noise(16, 96), "strip"),
        (noise(96, 16), "strip"),
        (noise(32, 48), "3x2"),
    ],
)
def test_an_ambiguous_shape_stays_a_panorama(tmp_path, picture, option):
    _, file = as_strip(save(tmp_path / "in.png", picture))
    assert (file["from"], file["size"]) == ("panorama", picture.shape[1] // 4)
    assert f"--from {option} " in file["warnings"][0]


def test_from_has_the_last_word(tmp_path):
    source = save(tmp_path / "in.png", lay_out(CUBE, "cross"))
    assert as_strip(source, "--from", "panorama")[1]["from"] == "panorama"
    said = convert(source, "-o", tmp_path / "out.png", "--from", "3x2", status=1).stderr
    assert "64x48 is not 3 by 2 square faces" in said


def test_one_eye_of_two_strips(tmp_path):
    pair = np.hstack([lay_out(255 - CUBE, "strip"), lay_out(CUBE, "strip")])
    faces, _ = as_strip(save(tmp_path / "in.png", pair), "--from", "strip", "--eye", "right")
    assert_array_equal(faces, CUBE)


def test_a_batch_of_cubes_and_panoramas_of_one_shape(tmp_path):
    for index in range(12):
        picture = lay_out(CUBE, "vcross") if index % 3 else noise(64, 48)
        save(tmp_path / f"{index}.png", picture)
    convert(tmp_path, "-o", tmp_path / "out/{name}.dds")
    for index in range(12):
        faces = load_dds(tmp_path / f"out/{index}.dds")[0][..., :3]
        assert np.array_equal(faces, CUBE) if index % 3 else faces.shape[1] == 12


def save_six(pattern, faces=CUBE):
    pattern.parent.mkdir(exist_ok=True)
    for name, face in zip(FACES, faces, strict=True):
        save(str(pattern).replace("{face}", name), face)
    return pattern


@pytest.mark.parametrize("pattern", ["sky/{face}.png", "sky_{face}.png", "{face}-sky.png"])
def test_six_files_have_one_name(tmp_path, pattern):
    convert(save_six(tmp_path / pattern), "-o", tmp_path / "{name}.dds")
    assert_array_equal(load_dds(tmp_path / "sky.dds")[0][..., :3], CUBE)


def test_six_files_that_are_no_cube(tmp_path):
    pattern = save_six(tmp_path / "{face}.png")
    assert "is an input" in convert(pattern, "-o", tmp_path / "nz.png", status=2).stderr
    output = ["-o", tmp_path / "out.dds"]
    save(tmp_path / "pz.png", noise(8, 8))
    assert "pz.png: it is 8x8, and px is 16x16" in convert(pattern, *output, status=1).stderr
    save_deep(tmp_path / "py.png", noise(16, 16, 3, np.uint16))
    assert "py.png: its bit depth" in convert(pattern, *output, status=1).stderr
    (tmp_path / "nx.png").unlink()
    assert "nx.png" in convert(pattern, *output, status=1).stderr


def test_a_file_that_is_really_called_face(tmp_path):
    assert as_strip(save(tmp_path / "{face}.png", noise(8, 16)))[1]["from"] == "panorama"


def test_textures_in_a_folder_are_inputs_only_on_their_own(tmp_path):
    save(tmp_path / "a.png", noise(8, 16))
    convert(tmp_path, "-o", tmp_path / "{name}.ktx2")
    assert "left out 1 KTX2 or DDS" in convert(tmp_path, "-o", tmp_path / "{name}.ktx2").stderr
    (tmp_path / "a.png").unlink()
    convert(tmp_path, "-o", tmp_path / "{name}.png", "--to", "panorama")
    assert load(tmp_path / "a.png").shape == (8, 16, 3)


def openexrs_cube(folder, size):
    """Light of 1 + its direction, as OpenEXR's own tool lays it out."""
    if not shutil.which("exrenvmap"):
        pytest.skip("no exrenvmap")
    light = (1 + panorama_directions(256)).astype(np.float16)
    source, cube = save_deep(folder / "panorama.exr", light), folder / "in.exr"
    subprocess.run(["exrenvmap", "-li", "-c", "-w", str(size), source, cube], check=True)
    return cube


def test_openexrs_own_cube_map(tmp_path):
    faces, file = as_strip(openexrs_cube(tmp_path, 64), extension="exr")
    assert file["warnings"] == []
    assert_allclose(faces[..., :3], 1 + directions(64), atol=0.03)


@pytest.mark.parametrize("filter_, size", [("bilinear", 16), ("area", 24)])
def test_filters_take_an_exr_cubes_outer_pixels_to_lie_on_its_edges(tmp_path, filter_, size):
    options = ["--filter", filter_, "--size", size]
    faces, _ = as_strip(openexrs_cube(tmp_path, 16), *options, extension="exr")
    assert_allclose(faces[..., :3], 1 + directions(size), atol=0.015)  # or else it is 0.03 out


def test_the_viewer_takes_an_exr_cube_likewise(tmp_path):
    window = ["--headless", "--no-hud", "--window", "16x16", "--frames", 1, "--tonemap", "none"]
    shot = tmp_path / "viewer.png"
    run("view", openexrs_cube(tmp_path, 16), *window, "--exposure", -1, "--screenshot", shot)
    light = (1 + directions(16)[4]) / 2
    assert_allclose(load(shot)[..., :3], 255 * (1.055 * light ** (1 / 2.4) - 0.055), atol=2)


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="no ffmpeg")
def test_a_cube_unwraps_as_in_ffmpeg(tmp_path, path):
    source = save(tmp_path / "in.png", lay_out(compass(64), "3x2"))
    v360 = "v360=c3x2:e:w=256:h=128:yaw=33:pitch=-71:roll=12"
    command = ["ffmpeg", "-v", "error", "-i", source, "-vf", v360, tmp_path / "theirs.png"]
    subprocess.run(command, check=True)
    options = ["--from", "3x2", "--to", "panorama", "--path", path, *TURNED]
    convert(source, "-o", tmp_path / "ours.png", *options)
    assert abs(load(tmp_path / "ours.png") - load(tmp_path / "theirs.png")).mean() < 1


@pytest.mark.gpu
@pytest.mark.parametrize("filter_", ["bilinear", "bicubic", "area"])
@pytest.mark.sweep
def test_filters_cross_edges_and_corners(tmp_path, path, filter_):
    # Six flat colours, much enlarged: a filter that stopped at an edge would leave a step there.
    flat = np.broadcast_to(noise(6, 1)[:, None] // 2 + 100, (6, 4, 4, 3))
    source = save(tmp_path / "in.png", lay_out(flat, "cross"))
    options = ["--to", "panorama", "--size", 512, "--filter", filter_, "--path", path]
    convert(source, "-o", tmp_path / "out.png", *options)
    panorama = load(tmp_path / "out.png")
    assert np.ptp(panorama) > 100
    assert max(abs(np.diff(panorama, axis=axis)).max() for axis in (0, 1)) < 12

    # And it must take the neighbour's texels in the right order.
    source = save(tmp_path / "in.png", lay_out(compass(16), "cross"))
    convert(source, "-o", tmp_path / "out.png", *options)
    assert_allclose(load(tmp_path / "out.png"), 127.5 + 127 * panorama_directions(512), atol=3)


@pytest.mark.gpu
@pytest.mark.parametrize("place", [(4, 40, 70), (2, 0, 50), (1, 127, 127)])
@pytest.mark.sweep
def test_a_sun_keeps_its_light_at_an_edge_or_a_corner(tmp_path, path, place):
    sky = np.full((6, 128, 128, 3), 2.0**-10)
    sky[place] = 2**18
    source = tmp_path / "in.hdr"
    save_radiance(source, lay_out(sky, "cross"))
    for size in 100, 5:
        [faces] = levels_of(source, tmp_path, "--size", size, "--path", path, *TURNED)
        assert_allclose(cube_mean(faces), cube_mean(sky), rtol=0.01)
    convert(source, "-o", tmp_path / "out.exr", "--to", "panorama", "--size", 48, "--path", path)
    assert_allclose(panorama_mean(load_float_exr(tmp_path / "out.exr")), cube_mean(sky), rtol=0.01)


@pytest.mark.gpu
@pytest.mark.parametrize("layout", ["vcross", "six files", "ktx2"])
def test_the_viewer_shows_a_cube_as_convert_does(tmp_path, path, layout):
    source = save(tmp_path / "in.png", lay_out(compass(32), "vcross"))
    if layout == "six files":
        source = save_six(tmp_path / "{face}.png", compass(32))
    elif layout == "ktx2":
        convert(source, "-o", source := tmp_path / "in.ktx2")
    options = ["--look", "45,30", "--path", path, "--json"]
    window = ["--headless", "--no-hud", "--window", "96x64", "--frames", 1]
    result = run("view", source, *options, *window, "--screenshot", tmp_path / "viewer.png")
    assert json.loads(result.stdout)["face_size"] == 32
    convert(source, *options, "-o", tmp_path / "ours.png", "--to", "view", "--size", "96x64")
    assert_allclose(load(tmp_path / "viewer.png"), load(tmp_path / "ours.png"), atol=2)


@pytest.mark.gpu
@pytest.mark.parametrize("filter_", ["bilinear", "bicubic", "area"])
@pytest.mark.parametrize("to", ["cube", "panorama", "view"])
def test_the_three_paths_agree(tmp_path, to, filter_):
    require_path("cuda")
    require_path("inline")
    save_radiance(tmp_path / "in.hdr", lay_out(2 ** (CUBE / 99), "cross"))
    options = [tmp_path / "in.hdr", "--to", to, "--size", 30, "--filter", filter_, *TURNED]
    results = []
    for path in "glsl", "cuda", "inline":
        convert(*options, "--path", path, "-o", tmp_path / "out.exr")
        results.append(load_float_exr(tmp_path / "out.exr"))
    assert_allclose(results[0], results[1], rtol=1e-4)
    assert_array_equal(results[1], results[2])
