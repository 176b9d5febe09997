"""The viewer's materials view."""

import numpy as np
import pytest
import skies
from conftest import run

PITCH = 40  # from ball to ball, in a picture of 240 by 120
GOLD = np.array([1, 0.77, 0.34])


def shoot(folder, panorama, *arguments):
    """Gives the picture in linear light."""
    options = ["--headless", "--validate", "--no-hud", "--window", "240x120"]
    options += ["--view", "materials", "--screenshot", folder / "shot.png"]
    run("view", panorama, *options, *arguments)
    values = skies.read(folder / "shot.png") / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def ball(picture, row, column):
    """The square that lies within a ball."""
    y, x = PITCH * (row + 1), PITCH * (column + 1)
    return picture[y - 12 : y + 12, x - 12 : x + 12]


@pytest.mark.gpu
def test_under_a_plain_sky_no_roughness_gains_or_loses_light(tmp_path, path):
    grey = skies.write_flat(tmp_path / "grey.png", (200, 200, 200))
    picture = shoot(tmp_path, grey, "--path", path, "--frames", 1)
    picture /= picture[0, 0]
    for column in range(5):
        assert np.abs(ball(picture, 0, column)[..., 0] - 1).max() < 0.015  # gold reflects all red
        assert ball(picture, 1, column)[12, 12] == pytest.approx([0.61, 0.06, 0.05], abs=0.025)
    assert ball(picture, 0, 0)[12, 12] == pytest.approx(GOLD, abs=0.015)


@pytest.mark.gpu
def test_the_balls_are_lit_by_this_frames_turn(tmp_path, path):
    compass = skies.write_compass(tmp_path / "compass.png", 256)
    spun = shoot(tmp_path, compass, "--path", path, "--spin", 2700, "--frames", 3, "--cubes", 3)
    still = shoot(tmp_path, compass, "--path", "glsl", "--yaw", 90, "--frames", 1)
    assert np.abs(spun - still).max() < 0.02
    # Behind the camera lies -X, which has no red; the rougher the ball, the more else it sees.
    reds = [ball(spun, 0, column)[11:13, 11:13, 0].mean() for column in range(5)]
    assert reds == sorted(reds) and reds[0] < 0.005 and reds[4] > 0.03


def test_a_sun_of_one_pixel_does_not_flicker_as_it_turns(tmp_path):
    sky = np.zeros((64, 128, 4), dtype=np.uint8)
    sky[31, 0] = (128, 128, 128, 129 + 9)
    sun = tmp_path / "sun.hdr"
    sun.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 128\n" + sky.tobytes())
    lit = [
        ball(shoot(tmp_path, sun, "--yaw", yaw, "--exposure", 0, "--frames", 1), 0, 4).mean()
        for yaw in (0, 0.9, 1.8, 2.7)
    ]
    assert min(lit) > 0.05 and max(lit) / min(lit) < 1.02
