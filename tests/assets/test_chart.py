"""The orientation chart, cut into faces by ffmpeg, whose cube convention is ours."""

import io
import subprocess

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

SIZE = 256
COLOURS = {
    "px": (200, 60, 55),
    "nx": (30, 150, 160),
    "py": (60, 155, 70),
    "ny": (165, 70, 165),
    "pz": (55, 95, 205),
    "nz": (200, 150, 30),
}


@pytest.fixture(scope="module")
def faces():
    command = ["ffmpeg", "-v", "error", "-i", ROOT / "assets" / "chart.png", "-vf"]
    command += [f"v360=e:c6x1:w={6 * SIZE}:h={SIZE}", "-c:v", "png", "-f", "image2pipe", "-"]
    strip = Image.open(io.BytesIO(subprocess.check_output(command))).convert("RGB")
    return dict(zip(COLOURS, np.hsplit(np.asarray(strip), 6), strict=True))


@pytest.mark.parametrize("name", COLOURS)
def test_each_face_has_its_colour_an_upward_arrow_and_an_unmirrored_label(faces, name):
    assert tuple(np.median(faces[name], axis=(0, 1))) == COLOURS[name]

    white = faces[name].min(axis=2) > 200
    inside = white[:, 8:-8]
    tip, head, shaft = (inside[row].sum() for row in (28, 53, 76))
    assert 0 < tip < shaft < head

    # The sign comes first, and is shorter than the letter.
    label = inside[100:170]
    columns = np.flatnonzero(label.any(axis=0))
    first, last = (label[:, part].any(axis=1).sum() for part in (columns[:12], columns[-30:]))
    assert first < last / 2
