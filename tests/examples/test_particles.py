"""examples/particles: its orbits beside Kepler's, and its draw beside NumPy's."""

import functools

import numpy as np
import pytest
from conftest import TEST_BIN, require_path, run
from PIL import Image

COUNT, GRAVITY = 1_000_000, 2
WIDTH, HEIGHT = 320, 200
# Near enough that part of the ring is out of view.
DISTANCE, NEAREST, HALF_SIZE = 5, 0.1, np.array([0.48, 0.3])
STEP_SECONDS, FRAMES = 1 / 60, 120
SPARK = np.dtype([("clip", "f4", 4), ("light", "f4", 3), ("particle", "u4")])


def probe(folder, how, frames, seconds):
    """Looks along +Z, before a black sky. Gives the scene."""
    camera = [HALF_SIZE[0], 0, 0, 0, 0, HALF_SIZE[1], 0, 0, 0, 0, 1, 0, 0, 0, -DISTANCE, NEAREST]
    np.array([*camera, seconds, WIDTH * HEIGHT], np.float32).tofile(folder / "step")
    Image.new("RGB", (16, 8)).save(folder / "sky.png")
    run(how, WIDTH, HEIGHT, frames, program=TEST_BIN / "probe_particles", cwd=folder)
    return np.fromfile(folder / "scene", np.float32).reshape(HEIGHT, WIDTH, 4)[..., :3]


@pytest.fixture(scope="module")
def simulate(tmp_path_factory):
    @functools.cache
    def simulate(how, frames=FRAMES, seconds=STEP_SECONDS):
        require_path(how)
        folder = tmp_path_factory.mktemp(how)
        scene = probe(folder, how, frames, seconds)
        count, *rest = np.fromfile(folder / "command", np.uint32)
        assert rest == [1, 0, 0]
        sparks = np.fromfile(folder / "sparks", SPARK, count)
        particles = np.fromfile(folder / "particles", np.float32).reshape(COUNT, 2, 3)
        return particles.astype(float), sparks[np.argsort(sparks["particle"])], scene

    return simulate


def orb_distance(screen):
    """Along +Z, for points from -1 to 1 on the screen. Infinite beside the orb."""
    squared = 1 + ((screen * HALF_SIZE) ** 2).sum(axis=-1)
    root = DISTANCE**2 - squared * (DISTANCE**2 - 1)
    return np.where(root > 0, (DISTANCE - np.sqrt(np.abs(root))) / squared, np.inf)


def splat(sparks, depth_test=True):
    clip = sparks["clip"].astype(float)
    screen = clip[:, :2] / clip[:, 3:]
    shown = (clip[:, 3] < orb_distance(screen)) | (not depth_test)
    x, y = np.minimum((screen + 1) / 2 * [WIDTH, HEIGHT], [WIDTH - 1, HEIGHT - 1]).astype(int).T
    scene = np.zeros((HEIGHT, WIDTH, 3))
    np.add.at(scene, (y[shown], x[shown]), sparks["light"][shown])
    return scene


def kepler(particles, seconds):
    """The exact positions, by Lagrange's coefficients."""
    position, velocity = particles[:, 0], particles[:, 1]
    radius = np.linalg.norm(position, axis=1)
    axis = 1 / (2 / radius - (velocity**2).sum(axis=1) / GRAVITY)
    rate = np.sqrt(GRAVITY / axis**3)
    e_cos, e_sin = 1 - radius / axis, (position * velocity).sum(axis=1) / np.sqrt(GRAVITY * axis)
    turn = rate * seconds
    for _ in range(12):
        turn = rate * seconds + e_cos * np.sin(turn) - e_sin * (1 - np.cos(turn))
    f, g = 1 - axis / radius * (1 - np.cos(turn)), seconds - (turn - np.sin(turn)) / rate
    return f[:, None] * position + g[:, None] * velocity


@pytest.mark.gpu
def test_the_draw_takes_its_count_from_the_buffer_and_the_orb_hides_what_is_behind(tmp_path):
    random = np.random.default_rng(1)
    screen = (random.integers(0, [WIDTH, HEIGHT], (COUNT, 2)) + 0.5) / [WIDTH, HEIGHT] * 2 - 1
    distance = random.uniform(3, 7, COUNT)
    # Leave out those on the orb's surface, and on its smoothed outline.
    outline = np.linalg.norm(screen * HALF_SIZE, axis=1) * np.sqrt(DISTANCE**2 - 1)
    unsure = (np.abs(outline - 1) < 0.02) | (np.abs(distance - orb_distance(screen)) < 0.001)
    sparks = np.zeros(COUNT, SPARK)
    sparks["clip"] = np.c_[screen * distance[:, None], np.full(COUNT, NEAREST), distance]
    sparks["light"] = random.integers(1, 9, (COUNT, 3)) * ~unsure[:, None]
    sparks.tofile(tmp_path / "sparks")
    np.array([50_000, 1, 0, 0], np.uint32).tofile(tmp_path / "command")

    scene = probe(tmp_path, "glsl", 1, 0)
    assert (scene == splat(sparks[:50_000])).all()
    assert scene.sum() < 0.9 * splat(sparks[:50_000], depth_test=False).sum()


@pytest.mark.gpu
def test_cuda_and_inline_give_the_same_bits(simulate):
    (particles, sparks, scene), inline = simulate("cuda"), simulate("inline")
    assert (particles == inline[0]).all()
    assert sparks.tobytes() == inline[1].tobytes()
    # Sparks are listed, and so added, in any order.
    np.testing.assert_allclose(scene, inline[2], rtol=1e-5)


@pytest.mark.gpu
@pytest.mark.parametrize("how", ["cuda", "inline"])
def test_every_particle_follows_its_ellipse(simulate, how):
    first, last = simulate(how, frames=1, seconds=0)[0], simulate(how)[0]
    assert len(np.unique(first[:, 0].copy().view("V24"))) > 0.999 * COUNT
    error = np.linalg.norm(last[:, 0] - kepler(first, FRAMES * STEP_SECONDS), axis=1).max()
    print(f"{how}: at most {error:.2g} radii from Kepler's solution")
    assert error < 3e-4  # the leapfrog's own error, at this step
    assert np.linalg.norm(last[:, 0] - first[:, 0], axis=1).min() > 1


@pytest.mark.gpu
@pytest.mark.parametrize("how", ["cuda", "inline"])
def test_those_in_view_are_listed_once_and_drawn(simulate, how):
    particles, sparks, scene = simulate(how)
    x, y, w = (particles[:, 0] + [0, 0, DISTANCE]).T
    clip = np.c_[x / HALF_SIZE[0], -y / HALF_SIZE[1], np.full(COUNT, NEAREST), w]
    margin = w - np.abs(clip[:, :2]).max(axis=1)
    listed = np.bincount(sparks["particle"], minlength=COUNT)
    assert (listed == (margin > 0))[np.abs(margin) > 1e-5].all()
    assert 0.3 * COUNT < len(sparks) < 0.95 * COUNT
    np.testing.assert_allclose(sparks["clip"], clip[sparks["particle"]], atol=1e-5)

    # The rasteriser rounds to a 256th of a pixel, and so moves a few sparks to the next.
    error = np.abs(scene - splat(sparks)).sum() / scene.sum()
    untested = np.abs(scene - splat(sparks, depth_test=False)).sum() / scene.sum()
    print(f"{how}: {len(sparks)} sparks; off by {error:.2g}, or {untested:.2g} with no depth test")
    assert error < 0.01 and untested > 0.05
