"""Makes sky.exr and chart.png. The same machine gives the same bytes on every run.

Needs a configured build folder, the DejaVu fonts, and numpy, Pillow and OpenEXR from PyPI.
"""

import argparse
import math
import subprocess
from pathlib import Path

import numpy as np
import OpenEXR
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
DIAL_SIZE = 2048  # as in sky/lake.h
DWA_LEVEL = 420.0  # higher is smaller and coarser; the sky must stay under 2 MB
CHART_WIDTH = 2048

# Each face's label, name and colour, and the matrix from (s, t, 1) to a direction; t runs down.
FACES = [
    ("+X", "right", (200, 60, 55), [(0, 0, 1), (0, -1, 0), (-1, 0, 0)]),
    ("-X", "left", (30, 150, 160), [(0, 0, -1), (0, -1, 0), (1, 0, 0)]),
    ("+Y", "top", (60, 155, 70), [(1, 0, 0), (0, 0, 1), (0, 1, 0)]),
    ("-Y", "bottom", (165, 70, 165), [(1, 0, 0), (0, 0, -1), (0, -1, 0)]),
    ("+Z", "front", (55, 95, 205), [(1, 0, 0), (0, -1, 0), (0, 0, 1)]),
    ("-Z", "back", (200, 150, 30), [(-1, 0, 0), (0, -1, 0), (0, 0, -1)]),
]


def draw_dial() -> Image.Image:
    """The compass rose from above, with north at the top: white is brass, black is stone."""
    size = 2 * DIAL_SIZE
    middle = size / 2
    dial = Image.new("L", (size, size))
    pen = ImageDraw.Draw(dial)

    def at(degrees: float, radius: float) -> tuple[float, float]:
        angle = math.radians(degrees)
        return middle * (1 + radius * math.sin(angle)), middle * (1 - radius * math.cos(angle))

    def write(text: str, degrees: int, radius: float, height: float) -> None:
        layer = Image.new("L", dial.size)
        font = ImageFont.truetype("DejaVuSerif.ttf", round(height * middle))
        ImageDraw.Draw(layer).text(at(0, radius), text, 255, font, anchor="mm")
        dial.paste(255, mask=layer.rotate(-degrees, Image.Resampling.BILINEAR))

    for radius, width in (0.965, 12), (0.905, 6), (0.66, 6), (0.36, 4), (0.34, 8):
        pen.circle((middle, middle), radius * middle, outline=255, width=width)
    for degrees in range(0, 360, 5):
        major = degrees % 15 == 0
        pen.line(
            [at(degrees, 0.905 if major else 0.935), at(degrees, 0.962)], 255, 9 if major else 5
        )
    for degrees, name in zip(
        range(0, 360, 45), ["N", "NE", "E", "SE", "S", "SW", "W", "NW"], strict=True
    ):
        write(name, degrees, 0.78, 0.22 if len(name) == 1 else 0.1)
    for first, reach, waist in (45, 0.45, 0.09), (0, 0.64, 0.11):
        for degrees in range(first, 360, 90):
            for side, fill in (-45, 255), (45, 45):
                corners = [at(0, 0), at(degrees + side, waist), at(degrees, reach)]
                pen.polygon(corners, fill, outline=255, width=4)
    return dial.reduce(2)


def sharpen(pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    """Offsets the blur of filling and sampling a cube. Logarithms keep the sun from ringing."""
    logs = np.log(pixels)
    padded = np.pad(logs, ((1, 1), (0, 0), (0, 0)), mode="edge")
    around = (padded[:-2] + padded[2:] + np.roll(logs, 1, axis=1) + np.roll(logs, -1, axis=1)) / 4
    return np.asarray(np.exp(logs + np.clip(0.7 * (logs - around), -0.15, 0.15)), np.float32)


def make_sky(build: Path, width: int, path: Path) -> None:
    subprocess.run(["cmake", "--build", build, "--target", "render_sky"], check=True)
    rendered = subprocess.run(
        [build / "assets" / "render_sky", str(width)],
        input=draw_dial().tobytes(),
        stdout=subprocess.PIPE,
        check=True,
    )
    pixels = np.frombuffer(rendered.stdout, np.float32).reshape(width // 2, width, 4)
    header = {"compression": OpenEXR.DWAB_COMPRESSION, "dwaCompressionLevel": DWA_LEVEL}
    OpenEXR.File(header, {"RGB": sharpen(pixels[..., :3]).astype(np.float16)}).write(str(path))


def draw_face(label: str, name: str, colour: tuple[int, int, int], size: int) -> NDArray[np.uint8]:
    face = Image.new("RGB", (size, size), colour)
    pen = ImageDraw.Draw(face)
    unit = size / 32
    lighter = tuple(channel + 25 for channel in colour)
    for i in range(4, 32, 4):
        pen.line([(i * unit, 0), (i * unit, size)], lighter, round(unit / 8))
        pen.line([(0, i * unit), (size, i * unit)], lighter, round(unit / 8))
    pen.rectangle((0, 0, size - 1, size - 1), outline="white", width=round(unit / 5))
    arrow = [(16, 3), (19, 7), (17, 7), (17, 11), (15, 11), (15, 7), (13, 7)]
    pen.polygon([(x * unit, y * unit) for x, y in arrow], "white")
    for text, row, height in (label, 17, 9), (name, 25, 3.5):
        font = ImageFont.truetype("DejaVuSans-Bold.ttf", round(height * unit))
        pen.text((size / 2, row * unit), text, "white", font, anchor="mm")
    return np.asarray(face)


def make_chart(path: Path) -> None:
    width = 2 * CHART_WIDTH
    size = width // 2
    azimuth = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    elevation = (0.5 - (np.arange(width // 2)[:, None] + 0.5) / (width // 2)) * np.pi
    x, z = np.sin(azimuth) * np.cos(elevation), np.cos(azimuth) * np.cos(elevation)
    rays = np.stack(np.broadcast_arrays(x, np.sin(elevation), z), axis=-1)
    rays /= np.abs(rays).max(axis=-1, keepdims=True)

    chart = np.zeros(rays.shape, np.uint8)
    for label, name, colour, matrix in FACES:
        on_face = rays @ np.array(matrix)  # the matrix is orthogonal, so this undoes it
        inside = on_face[..., 2] == 1
        texels = np.minimum(((on_face[inside, :2] + 1) / 2 * size).astype(int), size - 1)
        chart[inside] = draw_face(label, name, colour, size)[texels[:, 1], texels[:, 0]]
    Image.fromarray(chart).reduce(2).save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("asset", choices=["sky", "chart"])
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="build folder")
    parser.add_argument("--width", type=int, default=4096, help="the sky's width in pixels")
    parser.add_argument("--folder", type=Path, default=HERE, help="where to write")
    options = parser.parse_args()
    if options.asset == "sky":
        make_sky(options.build, options.width, options.folder / "sky.exr")
    else:
        make_chart(options.folder / "chart.png")


if __name__ == "__main__":
    main()
