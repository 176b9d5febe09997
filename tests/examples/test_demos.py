"""The examples as programs: their command line, their pictures and their window."""

import os
import subprocess

import numpy as np
import pytest
from conftest import TEST_BIN, paths, require_path
from example_programs import example
from PIL import Image
from view import desktop

RUNS = [("bloom", "cuda"), ("particles", "cuda"), ("particles", "inline")]


def options(name, how):
    return ["--validate", *(["--path", how] if name == "particles" else [])]


def picture(skybridge, folder, name, how, panorama):
    require_path(how)
    file = folder / f"{name}-{how}.png"
    skybridge(*options(name, how), panorama, file, program=example(name))
    return np.asarray(Image.open(file).convert("RGB"), int)


@pytest.fixture
def black(tmp_path):
    Image.new("RGB", (64, 32)).save(tmp_path / "black.png")
    return tmp_path / "black.png"


@pytest.mark.gpu
def test_bloom_spreads_a_lamp_into_the_dark(skybridge, tmp_path):
    lamp = np.zeros((512, 1024, 3), np.uint8)
    lamp[232:264, 550:582] = 255  # where the camera looks, and 165 pixels wide there
    Image.fromarray(lamp).save(tmp_path / "lamp.png")
    row = picture(skybridge, tmp_path, "bloom", "cuda", tmp_path / "lamp.png")[360, :, 0]
    assert row[640] > 200 > row[740] > row[800] > row[860] > row[1200] == 0


@pytest.mark.gpu
def test_particles_looks_the_same_on_both_paths(skybridge, tmp_path, black):
    cuda, inline = (picture(skybridge, tmp_path, "particles", p, black) for p in ["cuda", "inline"])
    assert 0.1 < (cuda.max(axis=-1) > 30).mean() < 0.5
    assert np.abs(cuda - inline).max() <= 2  # halves, added in another order


@pytest.fixture(scope="module")
def display():
    desktop.require("xdotool", "xwd")
    with desktop.server() as name:
        yield name


@pytest.mark.gpu
@pytest.mark.parametrize(("name", "how"), [*RUNS, ("plain", "glsl")])
def test_a_window_follows_a_resize_and_a_drag(display, tmp_path, name, how):
    require_path(how)
    sky = Image.new("RGB", (64, 32), "blue")
    sky.paste("red", (0, 16, 64, 32))
    sky.save(tmp_path / "sky.png")

    def top_is(channel):
        return lambda seen: seen.shape == (300, 401, 3) and seen[0, :, channel].min() > 100

    def has_horizon(seen):
        """Until a frame of the new size comes, the window shows a blue corner of the old one."""
        return top_is(2)(seen) and seen[-1, :, 0].min() > 100

    program = TEST_BIN / "example_plain" if name == "plain" else example(name)
    command = [program, *options(name, how), tmp_path / "sky.png"]
    environment = {**os.environ, "DISPLAY": display}
    with desktop.running(command, env=environment, stderr=subprocess.PIPE) as process:
        window = desktop.Window(display, process)
        window.do("windowsize", "--sync", window.id, 401, 300)
        window.expect(f"{name}-{how}", has_horizon)
        for _ in range(2):
            window.do("mousemove", "--window", window.id, 200, 290, "mousedown", 1)
            window.do("mousemove", "--window", window.id, 200, 5, "mouseup", 1)
        window.expect(f"{name}-{how}-dragged", top_is(0))
        window.do("key", "Escape")
        assert process.wait(60) == 0, process.stderr.read()


@pytest.mark.parametrize(("name", "how"), RUNS)
def test_without_nvidia_it_says_what_it_lacks(skybridge, tmp_path, black, name, how):
    if paths()[how]["available"]:
        pytest.skip(f"this machine has the {how} path")
    arguments = [*options(name, how), black, tmp_path / "a.png"]
    (line,) = skybridge(*arguments, program=example(name), status=1).stderr.splitlines()
    assert {"cuda": "needs CUDA", "inline": "NVX"}[how] in line
    assert not (tmp_path / "a.png").exists()


def test_messages_name_the_example(skybridge):
    program = example("particles")
    assert skybridge("--help", program=program).stdout.startswith(f"Usage: {program} [OPTIONS]")
    assert f"see {program} --help" in skybridge("--nonsense", program=program, status=2).stderr
    assert "no display" in skybridge(program=program, status=1).stderr
