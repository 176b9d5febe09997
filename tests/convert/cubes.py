"""Making panoramas, reading cubes, and the geometry that says what a cube should hold."""

import struct
import zlib

import numpy as np
import pytest
from conftest import run
from PIL import Image

FACES = ["px", "nx", "py", "ny", "pz", "nz"]


def convert(*arguments, **options):
    return run("convert", *arguments, **options)


def noise(height, width, channels=3, dtype=np.uint8, seed=0):
    shape = (height, width, channels)
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def save(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def load(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def save_radiance(path, light, header=b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"):
    """Writes a flat file, and returns the light that it really holds."""
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    mantissas = np.floor(np.ldexp(light, 8 - exponent))
    pixels = np.concatenate([mantissas, exponent + 128], axis=2).astype(np.uint8)
    path.write_bytes(header + b"-Y %d +X %d\n" % light.shape[:2] + pixels.tobytes())
    return np.ldexp(mantissas, exponent - 8)


def load_float_exr(path):
    """One of ours, with three channels. A GPU's host has no OpenImageIO."""
    contents = path.read_bytes()
    window = contents.index(b"dataWindow\0box2i\0") + 21
    width, height = np.frombuffer(contents, "<i4", 2, window + 8) + 1
    table = contents.index(b"screenWindowWidth\0float\0") + 33
    rows = b""
    for top, at in enumerate(struct.unpack_from(f"<{-(-height // 16)}Q", contents, table)):
        block = contents[at + 8 :][: struct.unpack_from("<i", contents, at + 4)[0]]
        if len(block) < min(16, height - 16 * top) * width * 12:
            steps = np.frombuffer(zlib.decompress(block), np.uint8)
            block = (np.cumsum(steps + 128, dtype=np.uint8) + 128).reshape(2, -1).T.tobytes()
        rows += block
    return np.frombuffer(rows, "<f4").reshape(height, 3, width).transpose(0, 2, 1)[..., ::-1]


def openimageio():
    return pytest.importorskip("OpenImageIO")


def load_deep(path):
    """Any format, by OpenImageIO, as it is stored."""
    config = openimageio().ImageSpec()
    config["oiio:UnassociatedAlpha"] = 1
    file = openimageio().ImageInput.open(str(path), config)
    return file.read_image(file.spec().format)


def save_deep(path, pixels, channels=None, tile=0, window=None, **attributes):
    oiio = openimageio()
    spec = oiio.ImageSpec(
        pixels.shape[1],
        pixels.shape[0],
        pixels.shape[2],
        pixels.dtype.name.replace("float32", "float").replace("float16", "half"),
    )
    if channels:
        spec.channelnames = channels
    if window:
        spec.x, spec.y, spec.full_width, spec.full_height = window
    spec.tile_width = spec.tile_height = tile
    spec["oiio:UnassociatedAlpha"] = 1
    for name, value in attributes.items():
        if isinstance(value, tuple):
            kind = "string" if isinstance(value[0], str) else "float"
            spec.attribute(name, f"{kind}[{len(value)}]", value)
        else:
            spec[name] = value
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(np.ascontiguousarray(pixels)), (
        file.geterror()
    )
    file.close()
    return path


def load_dds(path):
    """A list of levels, each of shape (6, size, size, 4)."""
    contents = path.read_bytes()
    size, _, _, count = struct.unpack_from("<4I", contents, 16)
    kind = {29: "u1", 10: "<f2", 2: "<f4"}[struct.unpack_from("<I", contents, 128)[0]]
    faces = np.frombuffer(contents, kind, offset=148).reshape(6, -1, 4)
    sizes = size >> np.arange(count)
    levels = np.split(faces, np.cumsum(sizes**2)[:-1], axis=1)
    return [level.reshape(6, n, n, 4) for level, n in zip(levels, sizes, strict=True)]


def split_strip(strip):
    return np.stack(np.split(strip, 6, axis=1))


def cube_of(source, *options, extension="png"):
    """Converts a file, and returns its faces and what was said."""
    output = source.with_name(f"{source.name}.strip.{extension}")
    said = convert(source, "-o", output, "--layout", "strip", *options).stderr
    return split_strip(load(output) if extension in ("png", "jpg") else load_deep(output)), said


def levels_of(source, folder, *options):
    convert(source, "-o", folder / "cube.dds", *options)
    return [level.astype(float) for level in load_dds(folder / "cube.dds")]


def directions(size):
    """Through each texel's centre; of shape (6, size, size, 3)."""
    s, t = np.meshgrid(*[2 * (np.arange(size) + 0.5) / size - 1] * 2)
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    rays = np.moveaxis(np.array(faces), 1, -1)
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


def panorama_directions(width):
    longitude, latitude = np.meshgrid(
        ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi,
        (0.5 - (np.arange(width // 2) + 0.5) / (width // 2)) * np.pi,
    )
    across = np.cos(latitude)
    return np.dstack([across * np.sin(longitude), np.sin(latitude), across * np.cos(longitude)])


# Turned by this much, no texel of the tests' cubes lies on the edge between two pixels.
NEAREST = ["--filter", "nearest", "--size", 16, "--yaw", 0.4]


def nearest_cube(panorama):
    """What the options NEAREST make of a panorama."""
    x, y, z = np.moveaxis(directions(16), -1, 0)
    u = 0.5 + np.arctan2(x, z) / (2 * np.pi) + 0.4 / 360
    v = 0.5 - np.arcsin(y) / np.pi
    height, width = panorama.shape[:2]
    return panorama[(v * height).astype(int), (u * width).astype(int) % width]


def to_linear(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def cube_mean(faces):
    """The mean colour, weighted by solid angle."""
    s, t = np.meshgrid(*[np.linspace(-1, 1, faces.shape[1] + 1)] * 2)
    angles = np.diff(np.diff(np.arctan2(s * t, np.sqrt(s * s + t * t + 1)), axis=0), axis=1)
    return np.einsum("fyxc,yx->c", faces[..., :3], angles) / (4 * np.pi)


def panorama_mean(light):
    bands = -np.diff(np.cos(np.linspace(0, np.pi, len(light) + 1))) / 2
    return bands @ light[..., :3].mean(axis=1, dtype=float)
