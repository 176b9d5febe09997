"""examples/engine, whose fog is checked against its own picture and depth."""

import numpy as np
import pytest
from conftest import TEST_BIN, require_path, run
from PIL import Image

HAZE = np.array([235, 220, 205])
NO_CUDA = {"CUDA_VISIBLE_DEVICES": ""}
# The layer reports on standard output, and the loader says on standard error that it is there.
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
    "VK_LOADER_DEBUG": "layer",
}


def draw(name, folder, env=None):
    """The colour, the depth, and the lines that the program itself printed."""
    if not (TEST_BIN / name).exists() and name == "engine":
        pytest.skip("built without CUDA's runtime")
    files = folder / "color.ppm", folder / "depth.pfm"
    result = run(*files, program=TEST_BIN / name, env=VALIDATION | (env or {}))
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in result.stderr
    assert "Validation Error" not in result.stdout, result.stdout
    color, depth = (np.asarray(Image.open(file), float) for file in files)
    return color, depth, [line for line in result.stderr.splitlines() if line.startswith("engine:")]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return draw("engine_plain", tmp_path_factory.mktemp("plain"))


@pytest.mark.gpu
def test_the_renderer_draws_boxes_that_recede_to_a_sky(plain):
    color, depth, said = plain
    assert said == []
    assert color.shape == (540, 960, 3)
    assert (depth[:20] == 0).all() and (color[depth == 0] == (102, 153, 204)).all()
    near, middle, far = (np.median(1 / depth[row]) for row in (530, 300, 220))
    assert 5 < near < middle < far < 150
    assert len(np.unique(color.reshape(-1, 3), axis=0)) > 1000


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["engine", "engine_graph"])
def test_without_cuda_it_draws_the_same_and_says_why(plain, tmp_path, name):
    color, depth, (line,) = draw(name, tmp_path, NO_CUDA)
    assert line.startswith("engine: drawing without fog: ")
    assert "CUDA" in line or "NVIDIA" in line
    assert np.array_equal(color, plain[0]) and np.array_equal(depth, plain[1])


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["engine", "engine_graph"])
def test_the_kernel_fogs_the_last_frame_by_its_depth(plain, tmp_path, name):
    require_path("cuda")
    color, depth, said = draw(name, tmp_path)
    assert said == []
    assert np.array_equal(depth, plain[1])
    with np.errstate(divide="ignore"):
        clear = np.exp(-1 / depth**2 / 4000)
    expected = HAZE + (plain[0] - HAZE) * clear[..., None]
    error, effect = np.abs(color - expected), np.abs(plain[0] - expected)
    print(f"{name}: error at most {error.max():.3f}; with no kernel, mean {effect.mean():.1f}")
    assert error.max() <= 0.51  # the kernel rounds
    assert effect.mean() > 20
