"""examples/learn_sky, as it is, but for a window that needs no display and closes itself."""

import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from package import skybridge, torch_with_gpu
from PIL import Image

EXAMPLE = ROOT / "examples" / "learn_sky" / "learn_sky.py"
SIZE, STEPS = (640, 360), 200


@pytest.mark.gpu
def test_the_sky_comes_to_look_like_the_photograph(data, monkeypatch):
    torch_with_gpu().manual_seed(0)
    shots = []

    class Watched(skybridge.Window):
        def __init__(self, title):
            super().__init__(title, SIZE, headless=True)

        def show_sky(self, panorama):
            super().show_sky(panorama)
            shots.append(self.screenshot())
            if len(shots) == STEPS:
                self.close()

    photograph = data / "panoramas" / "spruit_sunrise_4k_ultrahdr.jpg"
    monkeypatch.setattr(skybridge, "Window", Watched)
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), str(photograph)])
    photo = runpy.run_path(str(EXAMPLE))["photo"]

    goal = skybridge.to_view(np.array(photo), size=SIZE)
    if kept := os.environ.get("SKYBRIDGE_TEST_PICTURES"):
        Path(kept).mkdir(parents=True, exist_ok=True)
        sheet = np.vstack([np.hstack([shots[10], shots[40]]), np.hstack([shots[-1], goal])])
        Image.fromarray(sheet).save(Path(kept) / "learn-sky.png")
    first, last = (np.abs(shot - goal.astype(float)).mean() for shot in (shots[0], shots[-1]))
    assert last < first / 3
