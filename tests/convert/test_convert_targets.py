"""Panoramas and flat views out, and how any output is stored and exposed."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from conftest import run
from cubes import (
    NEAREST,
    convert,
    load,
    load_dds,
    load_deep,
    load_float_exr,
    nearest_cube,
    noise,
    panorama_directions,
    panorama_mean,
    save,
    save_deep,
    save_radiance,
    to_linear,
)
from numpy.testing import assert_allclose, assert_array_equal

TURNED = ["--yaw", 33, "--pitch", -71, "--roll", 12]
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="no ffmpeg")


@pytest.fixture
def compass(tmp_path):
    """A panorama whose colour is its direction."""
    colours = np.rint(127.5 + 127 * panorama_directions(256)).astype(np.uint8)
    return save(tmp_path / "compass.png", colours)


def described(*arguments):
    return json.loads(convert(*arguments, "--json").stdout)["files"][0]


def view_plane(width, height, fov):
    side = 2 * np.tan(np.radians(fov) / 2) / width
    return np.meshgrid(*[(np.arange(n) - (n - 1) / 2) * side for n in (width, height)]), side


def view_directions(width, height, yaw, pitch, fov):
    (s, t), _ = view_plane(width, height, fov)
    yaw, pitch = np.radians([yaw, pitch])
    forward = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    right = np.array([np.cos(yaw), 0, -np.sin(yaw)])
    rays = forward + s[..., None] * right - t[..., None] * np.cross(forward, right)
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


@pytest.mark.gpu
@pytest.mark.parametrize("filter_", ["bilinear", "bicubic", "area"])
def test_each_view_looks_where_it_is_told(compass, tmp_path, path, filter_):
    looks = [(0, 0), (180, 10), (-60, 90), (100, -35)]
    options = [word for look in looks for word in ("--look", "{},{}".format(*look))]
    options += ["--to", "view", "--size", "48x27", "--fov", 70, "--filter", filter_]
    file = described(compass, "-o", tmp_path / "v/{view}.png", "--path", path, *options)
    assert file["outputs"] == [str(tmp_path / f"v/{index}.png") for index in range(4)]
    assert (file["to"], file["output_width"], file["output_height"]) == ("view", 48, 27)
    for output, look in zip(file["outputs"], looks, strict=True):
        assert_allclose(load(output), 127.5 + 127 * view_directions(48, 27, *look, 70), atol=1.6)


def test_more_views_than_a_frame_has_passes(compass, tmp_path):
    looks = [f"--look={yaw},0" for yaw in range(300)]
    convert(compass, "-o", tmp_path / "{view}.png", "--to", "view", "--size", 3, "--fov", 9, *looks)
    middles = [load(tmp_path / f"{index}.png")[1, 1, 0] for index in range(300)]
    assert_allclose(middles, 127.5 + 127 * np.sin(np.radians(range(300))), atol=1.6)


@pytest.mark.gpu
@needs_ffmpeg
@pytest.mark.parametrize(
    "theirs, ours",
    [
        ("e:w=256:h=128:yaw=33:pitch=-71:roll=12", ["--to", "panorama", *TURNED]),
        (
            "flat:w=96:h=96:h_fov=60:v_fov=60:yaw=40:pitch=25",
            ["--to", "view", "--size", 96, "--fov", 60, "--look", "40,25"],
        ),
    ],
    ids=["panorama", "view"],
)
def test_pictures_are_ffmpegs(compass, tmp_path, path, theirs, ours):
    command = ["ffmpeg", "-v", "error", "-i", compass, "-vf", f"v360=e:{theirs}"]
    subprocess.run([*command, tmp_path / "theirs.png"], check=True)
    convert(compass, "-o", tmp_path / "ours.png", "--path", path, *ours)
    assert abs(load(tmp_path / "ours.png") - load(tmp_path / "theirs.png")).mean() < 1


def test_a_view_is_what_the_viewer_shows(tmp_path):
    save_radiance(tmp_path / "a.hdr", 2 ** (3 * panorama_directions(256) + 4))
    camera = ["--look", "50,-20", "--fov", 75, "--exposure", "auto"]
    window = ["--headless", "--no-hud", "--window", "160x90", "--frames", 1]
    run("view", tmp_path / "a.hdr", *camera, *window, "--screenshot", tmp_path / "viewer.png")
    output = ["-o", tmp_path / "ours.png", "--to", "view", "--size", "160x90"]
    assert described(tmp_path / "a.hdr", *camera, *output)["exposure"] < -4
    assert_allclose(load(tmp_path / "ours.png"), load(tmp_path / "viewer.png"), atol=2)


@pytest.mark.gpu
def test_an_unturned_panorama_keeps_its_values(tmp_path, path):
    light = save_radiance(tmp_path / "a.hdr", 2 ** (noise(33, 66) / 12 - 3))
    convert(tmp_path / "a.hdr", "-o", tmp_path / "b.hdr", "--to", "panorama", "--path", path)
    convert(tmp_path / "b.hdr", "-o", tmp_path / "b.dds", *NEAREST)
    assert_array_equal(load_dds(tmp_path / "b.dds")[0][..., :3], nearest_cube(light))


def sun_at(tmp_path, row, column):
    sky = np.full((256, 512, 3), 2.0**-10)
    sky[row, column] = 2**18
    return tmp_path / "sun.hdr", save_radiance(tmp_path / "sun.hdr", sky)


@pytest.mark.gpu
@pytest.mark.parametrize("size, turn", [(512, TURNED), (150, []), (64, TURNED), (64, [])])
@pytest.mark.parametrize("row", [5, 100])
@pytest.mark.sweep
def test_a_panorama_keeps_the_light_of_a_sun(tmp_path, path, size, turn, row):
    source, light = sun_at(tmp_path, row, 301)
    options = ["--to", "panorama", "--size", size, "--path", path, *turn]
    convert(source, "-o", tmp_path / "out.exr", *options)
    assert_allclose(
        panorama_mean(load_float_exr(tmp_path / "out.exr")),
        panorama_mean(light),
        rtol=0.01,
    )


@pytest.mark.gpu
@pytest.mark.parametrize("width, fov", [(100, 90), (21, 90), (64, 140)])
@pytest.mark.sweep
def test_a_view_keeps_the_light_of_a_sun(tmp_path, path, width, fov):
    source, light = sun_at(tmp_path, 100, 301)
    options = ["--to", "view", "--size", width, "--fov", fov, "--path", path]
    convert(source, "-o", tmp_path / "out.exr", *options)
    (s, t), side = view_plane(width, width, fov)
    solid_angles = side**2 / (1 + s * s + t * t) ** 1.5
    seen = (load_float_exr(tmp_path / "out.exr")[..., 0] * solid_angles).sum()
    assert seen == pytest.approx(4 * np.pi * panorama_mean(light)[0], rel=0.01)


@pytest.mark.gpu
@pytest.mark.parametrize(
    "options",
    [
        ["--to", "panorama", "--size", 500],
        ["--to", "panorama", "--size", 90, *TURNED],
        ["--to", "view", "--size", "100x40", "--look", "10,80"],
        ["--to", "view", "--size", 9, "--fov", 160],
    ],
)
@pytest.mark.sweep
def test_a_checker_shrinks_to_flat_grey(tmp_path, path, options):
    checker = (np.indices((256, 512)).sum(axis=0) % 2 * 255).astype(np.uint8)
    source = save(tmp_path / "checker.png", checker)
    convert(source, "-o", tmp_path / "out.png", "--path", path, *options)
    assert_allclose(load(tmp_path / "out.png"), 188, atol=1)


@pytest.mark.parametrize(
    "peak, output, option, expected",
    [
        (None, "a.png", "auto", "rgba8"),
        (None, "a.hdr", "auto", "rgbe"),
        (None, "a.exr", "rgba32f", "rgba32f"),
        (None, "a.dds", "rgba16f", "rgba16f"),
        (2, "a.dds", "auto", "rgba16f"),
        (2, "a.dds", "rgba32f", "rgba32f"),
        (2, "a.dds", "rgba8", "rgba8"),
        (2, "a.exr", "rgba16f", "rgba16f"),
        (2**17, "a.dds", "auto", "rgba32f"),
    ],
)
def test_the_format_is_named_and_true(tmp_path, peak, output, option, expected):
    source = save(tmp_path / "in.png", noise(8, 16))
    if peak:
        save_radiance(source := tmp_path / "in.hdr", np.full((8, 16, 3), float(peak)))
    arguments = [source, "-o", tmp_path / output, "--format", option]
    assert described(*arguments)["format"] == expected
    assert f", {expected}, " in convert(*arguments).stdout
    if expected != "rgbe":
        file = tmp_path / output
        stored = load_dds(file)[0] if file.suffix == ".dds" else load_deep(file)
        assert stored.dtype == {"rgba8": "u1", "rgba16f": "f2", "rgba32f": "f4"}[expected]


def test_clipping_to_halves_names_the_exposure_that_fits(tmp_path):
    source, _ = sun_at(tmp_path, 100, 301)
    options = [source, "-o", tmp_path / "a.dds", "--format", "rgba16f", "--filter", "nearest"]
    assert "--exposure -3 " in convert(*options, "--size", 256).stderr
    assert load_dds(tmp_path / "a.dds")[0].max() == 65504
    assert convert(*options, "--size", 256, "--exposure", -3).stderr == ""
    assert load_dds(tmp_path / "a.dds")[0].max() == 2**15


def test_exposure_multiplies_light(tmp_path):
    pixels = noise(32, 64)
    source = save(tmp_path / "in.png", pixels)
    convert(source, "-o", tmp_path / "a.png", "--to", "panorama", "--exposure", 1.5)
    expected = (to_linear(pixels / 255) * 2**1.5).clip(0, 1)
    assert_allclose(to_linear(load(tmp_path / "a.png") / 255), expected, atol=0.005)
    assert described(source, "-o", tmp_path / "a.png", "--exposure", "auto")["exposure"] == 0

    source = save_deep(tmp_path / "in.exr", pixels.astype(np.float16))
    convert(source, "-o", tmp_path / "a.exr", "--to", "panorama", "--exposure", 10)
    assert_array_equal(load_deep(tmp_path / "a.exr"), pixels * 1024.0)  # past a half's range


def test_automatic_exposure_is_one_for_all_faces(tmp_path):
    light = save_radiance(tmp_path / "a.hdr", 2 ** (4 * panorama_directions(64) + 9))
    file = described(
        tmp_path / "a.hdr", "-o", tmp_path / "{face}.exr", "--exposure", "auto", *NEAREST
    )
    faces = np.stack([load_deep(output) for output in file["outputs"]])
    assert_allclose(faces, nearest_cube(light) * 2 ** file["exposure"], rtol=1e-5)
    assert 0.1 < np.median(faces @ [0.21, 0.72, 0.07]) < 0.3


def test_view_is_plain_text_unless_there_are_views(compass, tmp_path):
    convert(compass, "-o", tmp_path / "{view}.png", "--size", 4)
    assert (tmp_path / "{view}.png").exists()


@pytest.mark.parametrize(
    "output, options, words",
    [
        ("a.png", ["--to", "view", "--look", "0,0", "--look", "9,0"], "need {view}"),
        ("a.png", ["--look", "0,0"], "--look needs --to view"),
        ("a.png", ["--to", "panorama", "--fov", 60], "--fov needs --to view"),
        ("a.png", ["--size", "8x4"], "square"),
        ("a.png", ["--to", "view", "--size", "8x0"], "--size"),
        ("a.png", ["--to", "view", "--size", "8x20000"], "at most"),
        ("a.png", ["--to", "view", "--size", 20000], "at most"),
        ("a.png", ["--to", "panorama", "--size", 32769], "32768"),
        ("a.png", ["--to", "view", "--layout", "strip"], "--layout is for cubes"),
        ("{face}.png", ["--to", "panorama"], "{face} is for cubes"),
        ("a.dds", ["--to", "panorama"], "DDS are for cubes"),
        ("a.png", ["--format", "rgba16f"], "needs an .exr"),
        ("a.exr", ["--format", "rgba8"], "needs a .png"),
    ],
)
def test_options_that_do_not_go_together(compass, tmp_path, output, options, words):
    assert words in convert(compass, "-o", tmp_path / output, *options, status=2).stderr


def test_a_lone_width_goes_as_far_as_a_panorama_does(tmp_path):
    """Past the options, it fails on the input."""
    (tmp_path / "empty.png").touch()
    options = "-o", tmp_path / "a.png", "--to", "panorama", "--size", 32768
    assert "empty.png" in convert(tmp_path / "empty.png", *options, status=1).stderr
