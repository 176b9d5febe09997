"""examples/bloom's convolution, beside NumPy's."""

import numpy as np
import pytest
from conftest import require_path
from example_programs import example


def by_definition(scene, glare):
    """Each point of the glare adds a shifted copy of the scene."""
    (height, width), side = scene.shape[:2], len(glare)
    full = np.zeros((height + side - 1, width + side - 1, 3))
    for y, x in np.ndindex(side, side):
        full[y : y + height, x : x + width] += scene * glare[y, x]
    return full


def by_spectra(scene, glare):
    shape = np.add(scene.shape[:2], len(glare) - 1)
    spectra = [np.fft.rfft2(image, shape, axes=(0, 1)) for image in (scene, glare)]
    return np.fft.irfft2(spectra[0] * spectra[1], shape, axes=(0, 1))


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("width", "height", "radius", "convolve"),
    [
        (131, 77, 19, by_definition),
        (100, 44, 20, by_definition),  # padded by the radius and no more
        (9, 5, 12, by_definition),  # the glare is the larger
        (1280, 720, 360, by_spectra),
    ],
)
def test_it_equals_numpy(skybridge, tmp_path, width, height, radius, convolve):
    require_path("cuda")
    random = np.random.default_rng(1)
    scene = random.uniform(0.1, 4, (height, width, 4)).astype(np.float16)
    scene[0, 0], scene[-1, -1], scene[height // 3, width // 2] = 60000, 20000, 5000
    # With no symmetry, so that a flip or a shift shows.
    glare = (random.random((2 * radius + 1, 2 * radius + 1, 4)) ** 8).astype(np.float32)
    glare[radius, radius] = glare.sum(axis=(0, 1))
    scene.tofile(tmp_path / "scene")
    glare.tofile(tmp_path / "glare")
    skybridge("cuda", width, height, radius, program=example("probe_bloom"), cwd=tmp_path)

    scene, glare = scene[..., :3].astype(float), glare[..., :3].astype(float)
    full = convolve(scene, glare / glare.sum(axis=(0, 1)))
    expected = full[radius : radius + height, radius : radius + width]
    result = np.fromfile(tmp_path / "result", np.float16).reshape(height, width, 4)
    # Rounding to a half is relative to each value. The transforms' is relative to the brightest.
    excess = (np.abs(result[..., :3] - expected) - expected * 2.0**-11).max() / expected.max()
    print(f"{width}x{height}: past a half's rounding by {excess:.2g} of the brightest")
    assert excess < 2.0**-23
    assert (result[..., 3] == 1).all()
