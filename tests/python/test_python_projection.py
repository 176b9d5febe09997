"""to_cube, to_panorama and to_view."""

import numpy as np
import pytest
from conftest import PROGRAM
from convert.cubes import cube_of, directions, panorama_directions, save
from package import (
    KINDS,
    TYPES,
    fetch,
    make,
    noise,
    run_script,
    sample,
    skybridge,
    torch_with_gpu,
    turn,
    view_rays,
)

TURNS = [{}, {"yaw": -130}, {"yaw": 20, "pitch": 35, "roll": -50}]
# Half of the type's step, and 1e-4 of the range for the place in a panorama 96 wide.
ERRORS = {np.uint8: 0.53, np.float16: 2**-12 + 1e-4, np.float32: 1e-4}


def check(result, source, expected):
    assert (type(result), result.dtype, result.device) == (
        type(source),
        source.dtype,
        source.device,
    )
    result = fetch(result)
    assert result.shape == expected.shape
    assert np.abs(result - expected).max() < ERRORS[result.dtype.type]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", TYPES)
def test_cubes_and_views_match_the_reference(kind, dtype):
    for channels, angles in zip((1, 3, 4), TURNS, strict=True):
        pixels = noise(48, 96, channels, dtype=dtype)
        cube = sample(pixels, turn(directions(38), **angles))
        view = sample(pixels, turn(turn(view_rays(45, 31, 70), 100, -20), **angles))
        for arrange in (lambda a: a, lambda a: np.ascontiguousarray(np.moveaxis(a, -1, -3))):
            source = make(kind, arrange(pixels))
            check(skybridge.to_cube(source, size=38, **angles), source, arrange(cube))
            seen = skybridge.to_view(source, look=(100, -20), fov=70, size=(45, 31), **angles)
            check(seen, source, arrange(view))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", TYPES)
def test_a_cube_of_directions_unwraps_to_directions(kind, dtype):
    scale = 255 if dtype == np.uint8 else 1
    cube = (directions(64) + 1) / 2 * scale
    cube = make(kind, (cube.round() if dtype == np.uint8 else cube).astype(dtype))
    for angles in TURNS:
        expected = (turn(panorama_directions(256), **angles) + 1) / 2
        error = np.abs(fetch(skybridge.to_panorama(cube, **angles)) / scale - expected)
        assert error.max() < 0.002 + (1 / 255 if dtype == np.uint8 else 0)  # a texel is 0.016


@pytest.mark.parametrize("kind", KINDS)
def test_a_batch_is_each_of_its_items(kind):
    pixels = noise(2, 3, 16, 32, dtype=np.float32)
    cubes = skybridge.to_cube(make(kind, pixels))
    assert cubes.shape == (2, 6, 3, 8, 8)
    again = fetch(skybridge.to_panorama(cubes))
    for item, result in zip(pixels, again, strict=True):
        assert (fetch(skybridge.to_panorama(skybridge.to_cube(make(kind, item)))) == result).all()
    assert skybridge.to_cube(make(kind, pixels[:0])).shape == (0, 6, 3, 8, 8)
    assert skybridge.to_cube(make(kind, pixels[0, 0])).shape == (6, 8, 8)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize("value", [-7.25, 0, 3e-6, 65504])
def test_values_outside_0_to_1_are_kept(dtype, value):
    panorama = np.broadcast_to(dtype(value), (8, 16, 4))
    assert (skybridge.to_cube(panorama) == dtype(value)).all()
    assert (skybridge.to_view(panorama, size=(5, 5)) == dtype(value)).all()


@pytest.mark.skipif(not PROGRAM.exists(), reason="the program is not built")
def test_the_rotations_are_the_command_lines(tmp_path):
    pixels = ((panorama_directions(128) + 1) * 127.5).astype(np.uint8)
    options = [
        "--size",
        "32",
        "--filter",
        "bilinear",
        "--yaw",
        "20",
        "--pitch",
        "35",
        "--roll",
        "-50",
    ]
    faces, _ = cube_of(save(tmp_path / "sky.png", pixels), *options)
    assert np.abs(skybridge.to_cube(pixels, 32, **TURNS[2]) - faces[..., :3]).max() <= 1


def test_no_framework_and_no_graphics_library_is_loaded():
    said = run_script(
        "skybridge.to_cube(np.zeros((8, 16), 'f4'))\n"
        "print({'torch', 'cupy', 'jax'} & set(sys.modules))\n"
        "print(open('/proc/self/maps').read())"
    )
    assert said.startswith("set()") and "libvulkan" not in said and "libglfw" not in said


@pytest.mark.parametrize(
    ("function", "array", "options", "error", "words"),
    [
        ("to_cube", [[1]], {}, TypeError, "got list.*PyTorch, CuPy, JAX or NumPy"),
        ("to_cube", np.zeros((8, 16)), {}, TypeError, "float64.*uint8, float16 or float32"),
        ("to_cube", np.zeros((8, 16), ">f4"), {}, TypeError, ">f4"),
        ("to_cube", noise(8, 16, 2), {}, ValueError, r"\(8, 16, 2\).*1, 3 or 4"),
        ("to_cube", noise(0, 16, 3), {}, ValueError, r"\(0, 16, 3\).*1 to 32768"),
        ("to_cube", noise(8, 16), {"size": 0}, ValueError, "got 0 for size"),
        ("to_cube", noise(8, 16), {"size": 2.5}, TypeError, "whole number"),
        ("to_cube", noise(8, 16), {"yaw": np.nan}, ValueError, "got nan for yaw"),
        ("to_panorama", noise(5, 8, 8, 3), {}, ValueError, r"\(5, 8, 8, 3\).*\(6, N, N, C\)"),
        ("to_panorama", noise(6, 8, 9), {}, ValueError, r"\(6, 8, 9\)"),
        ("to_panorama", noise(6, 8, 8), {"size": 8}, TypeError, r"\(width, height\)"),
        ("to_view", noise(8, 16), {"fov": 180}, ValueError, "1 to 170"),
        ("to_view", noise(8, 16), {"look": (0, 91)}, ValueError, "-90 to 90"),
    ],
)
def test_a_mistake_says_what_was_given_and_what_is_taken(function, array, options, error, words):
    with pytest.raises(error, match=words):
        getattr(skybridge, function)(array, **options)


@pytest.mark.gpu
def test_torch_gradients_and_other_devices_are_refused():
    torch = pytest.importorskip("torch")
    with pytest.raises(ValueError, match="not differentiable"):
        skybridge.to_cube(torch.zeros(8, 16, requires_grad=True))
    with pytest.raises(ValueError, match="on meta"):
        skybridge.to_cube(torch.zeros(8, 16, device="meta"))


@pytest.mark.gpu
def test_jax_tracers_are_refused():
    with pytest.raises(TypeError, match="not differentiable"):
        pytest.importorskip("jax").jit(skybridge.to_cube)(noise(8, 16))


@pytest.mark.gpu
def test_torch_cubes_follow_a_busy_stream():
    torch = torch_with_gpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        panorama = torch.zeros(64, 128, 3, device="cuda")
        skybridge.to_cube(panorama)
        torch.cuda._sleep(200_000_000)
        cube = skybridge.to_cube(panorama.fill_(1))
        panorama.fill_(2)
        assert (cube == 1).all()
