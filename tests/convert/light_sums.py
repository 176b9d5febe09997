"""GGX as a plain sum in double precision over every pixel of a panorama."""

import numpy as np
from cubes import directions, panorama_directions

HDRS = [
    "spruit_sunrise_1k.hdr",
    "kiara_1_dawn_1k.hdr",
    "blender_sunrise.exr",
    "blender_city.exr",
    "KernerEnvLatLong.exr",
]


def lamps(light):
    """Each pixel's direction, solid angle and radiance."""
    height, width = light.shape[:2]
    bands = -np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * 2 * np.pi / width
    radiance = np.maximum(light[..., :3].astype(float), 0).reshape(-1, 3)
    return panorama_directions(width).reshape(-1, 3), np.repeat(bands, width), radiance


def ggx(sky, normals, roughness):
    """The plain sum over every pixel."""
    towards, solid_angles, radiance = sky
    power = np.column_stack([radiance, np.ones(len(radiance))]) * solid_angles[:, None]
    sums = np.zeros((len(normals), 4))
    for first in range(0, len(power), 1024):
        n_l = np.maximum(normals @ towards[first : first + 1024].T, 0)
        sums += n_l / ((1 + n_l) * (roughness**4 - 1) / 2 + 1) ** 2 @ power[first : first + 1024]
    return sums[:, :3] / sums[:, 3:]


def error_of(faces, sky, roughness, count=120):
    """Relative L1 by solid angle, over `count` texels that are spread evenly through the cube."""
    size = faces.shape[1]
    order = np.arange(count)
    rows = order * 6 * size // count
    columns = (order * 0.6180339887 % 1 * size).astype(int)
    normals = directions(size).reshape(-1, size, 3)[rows, columns]
    solid_angles = np.abs(normals).max(axis=1, keepdims=True) ** 3
    wanted = ggx(sky, normals, roughness)
    got = faces.reshape(6 * size, size, -1)[rows, columns, :3]
    return (np.abs(got - wanted) * solid_angles).sum() / (wanted * solid_angles).sum()
