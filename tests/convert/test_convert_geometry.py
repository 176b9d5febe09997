"""A picture lands on the part of the sphere that its tags, or the options, say."""

import numpy as np
import pytest
from conftest import run
from cubes import convert, cube_of, directions, load, noise, panorama_directions, save
from numpy.testing import assert_allclose
from pictures import (
    assert_cube_shows,
    gpano,
    hugin_tags,
    save_tiff,
    save_with_xmp,
    xmp_packet,
)

CYLINDER = {"ProjectionType": "cylindrical"}


def on_sphere(pixels, left, top, size=(32, 64)):
    sphere = np.zeros((*size, 4))
    height, width = pixels.shape[:2]
    sphere[top : top + height, left : left + width] = np.dstack(
        [pixels, pixels[..., 0] * 0.0 + 255]
    )
    return sphere


def colour_of(rays):
    return 127.5 + 127 * rays / np.linalg.norm(rays, axis=-1, keepdims=True)


def photograph_cylinder(width, height, full_width, left, horizon, radius):
    longitude, up = np.meshgrid(
        ((left + np.arange(width) + 0.5) / full_width - 0.5) * 2 * np.pi,
        (horizon - np.arange(height) - 0.5) / radius,
    )
    return colour_of(np.dstack([np.sin(longitude), up, np.cos(longitude)])).round().astype(np.uint8)


@pytest.mark.parametrize(
    "width, left, horizon, tags, options",
    [
        (360, 0, 60, gpano(360, 120, 360, 180, 0, 30, **CYLINDER), []),
        (200, 250, 80, gpano(200, 120, 360, None, 250, -80, **CYLINDER), []),
        (200, 250, 80, gpano(600, 360, 1080, None, 750, -240, **CYLINDER), []),
        (360, 0, 60, xmp_packet(**CYLINDER), []),
        (360, 0, 60, b"", ["--from", "cylinder"]),
        (180, 90, 60, b"", ["--from", "cylinder", "--span", "180x92.64"]),
    ],
    ids=["full height", "phone", "resized", "type alone", "option", "span"],
)
def test_cylinders(tmp_path, width, left, horizon, tags, options):
    radius = 360 / (2 * np.pi)
    pixels = photograph_cylinder(width, 120, 360, left, horizon, radius)
    faces, said = cube_of(save_with_xmp(tmp_path / "a.png", pixels, tags), "--size", 96, *options)
    assert said == ""
    x, y, z = np.moveaxis(directions(96), -1, 0)
    latitude = np.degrees(np.arcsin(y))
    top, bottom = np.degrees(np.arctan(np.array([horizon, horizon - 120]) / radius))
    across = (np.degrees(np.arctan2(x, z)) - left - width / 2) % 360 - 180
    inside = np.minimum(top - latitude, latitude - bottom)
    inside = inside if width == 360 else np.minimum(inside, width / 2 - abs(across))
    assert_allclose(faces[inside > 1.5][:, :3], colour_of(directions(96))[inside > 1.5], atol=1.5)
    assert (faces[inside > 1.5][:, 3] == 255).all() and (faces[inside < -1.5] == 0).all()


def test_hugins_cropped_tiff(tmp_path):
    source = save_tiff(tmp_path / "a.tif", noise(16, 32), hugin_tags(24, 4, 64, 32))
    assert assert_cube_shows(source, on_sphere(noise(16, 32), 24, 4)) == ""
    # The canvas itself need not be the whole sphere.
    source = save_tiff(tmp_path / "b.tif", noise(8, 32), hugin_tags(24, 4, 64, 16))
    assert "--span 360x90" in cube_of(source)[1]
    assert_cube_shows(source, on_sphere(noise(8, 32), 24, 12), options=["--span", "360x90"])
    source = save_tiff(tmp_path / "c.tif", noise(16, 32), hugin_tags(40, 4, 64, 32))
    assert "ignored a position" in assert_cube_shows(source, noise(16, 32))


@pytest.mark.parametrize("height, width, span", [(8, 64, "360x45"), (32, 32, "180x180")])
def test_a_span_is_suggested_and_obeyed(tmp_path, height, width, span):
    source = save(tmp_path / "a.png", noise(height, width))
    assert f"--span {span} " in cube_of(source)[1]
    sphere = on_sphere(noise(height, width), 32 - width // 2, 16 - height // 2)
    assert assert_cube_shows(source, sphere, options=["--span", span]) == ""


def test_options_outrank_tags(tmp_path):
    source = save_with_xmp(
        tmp_path / "a.png", noise(12, 40), gpano(40, 12, 64, 32, 9, 7, **CYLINDER)
    )
    assert_cube_shows(source, on_sphere(noise(12, 40), 9, 7), options=["--from", "panorama"])
    whole = ["--from", "panorama", "--span", "360x180"]
    assert assert_cube_shows(source, noise(12, 40), options=whole) == ""


def test_tags_that_say_nothing_draw_no_warning(tmp_path):
    tags = gpano(None, None, None, None, 0, 0, PoseHeadingDegrees=120, PosePitchDegrees=0)
    source = save_with_xmp(tmp_path / "a.png", noise(32, 64), tags)
    assert assert_cube_shows(source, noise(32, 64)) == ""


@pytest.mark.parametrize("axis", [0, 1], ids=["over and under", "side by side"])
def test_stereo_pairs(tmp_path, axis):
    eyes = {"left": noise(32, 64), "right": noise(32, 64, seed=1)}
    pair = np.concatenate(list(eyes.values()), axis)
    size = pair.shape[1::-1]
    source = save_with_xmp(tmp_path / "a.png", pair, gpano(*size, *size, 0, 0))
    assert "--eye" in cube_of(source)[1]
    for eye, pixels in eyes.items():
        assert assert_cube_shows(source, pixels, options=["--eye", eye]) == ""


def test_a_stereo_pair_of_hemispheres(tmp_path):
    source = save(tmp_path / "a.png", noise(32, 64))
    options = ["--eye", "right", "--span", "180x180"]
    assert_cube_shows(source, on_sphere(noise(32, 64)[:, 32:], 16, 0), options=options)


def save_tilted(path, pitch, roll):
    """A camera that is pitched up, and then rolled so that its right side drops."""
    p, r = np.radians([pitch, roll])
    forward = np.array([0, np.sin(p), np.cos(p)])
    right, up = np.array([1, 0, 0]), np.array([0, np.cos(p), -np.sin(p)])
    axes = [right * np.cos(r) - up * np.sin(r), up * np.cos(r) + right * np.sin(r), forward]
    pixels = colour_of(panorama_directions(256) @ axes).round().astype(np.uint8)
    return save_with_xmp(path, pixels, xmp_packet(PosePitchDegrees=pitch, PoseRollDegrees=roll))


@pytest.mark.parametrize(
    "pitch, roll, turn",
    [(30, 0, []), (90, 20, []), (-20, 50, ["--yaw", 70, "--pitch", 9, "--roll", 33])],
)
def test_the_pose_levels_the_horizon_before_any_turn(tmp_path, pitch, roll, turn):
    source = save_tilted(tmp_path / "a.png", pitch, roll)
    assert "--pose" in cube_of(source)[1]
    faces, said = cube_of(source, "--pose", *turn)
    assert said == ""
    assert_allclose(faces, cube_of(save_tilted(tmp_path / "level.png", 0, 0), *turn)[0], atol=2)


def test_the_viewer_takes_the_same_options(tmp_path):
    def shown(source, *options):
        options += ("--headless", "--no-hud", "--frames", 1, "--window", "64x64", "--yaw", 40)
        run("view", source, *options, "--screenshot", source.with_suffix(".shot.png"))
        return load(source.with_suffix(".shot.png"))

    tilted = load(save_tilted(tmp_path / "tilted.png", 25, -40)).astype(np.uint8)
    tags = xmp_packet(PosePitchDegrees=25, PoseRollDegrees=-40)
    pair = save_with_xmp(tmp_path / "pair.png", np.vstack([0 * tilted, tilted]), tags)
    level = shown(save_tilted(tmp_path / "level.png", 0, 0))
    assert_allclose(shown(pair, "--eye", "right", "--pose"), level, atol=2)


@pytest.mark.parametrize("span", ["360", "0x90", "361x90", "360x181", "360x", "nanx9"])
def test_a_bad_span(span):
    assert "--span" in convert("a.png", "-o", "b.png", "--span", span, status=2).stderr
