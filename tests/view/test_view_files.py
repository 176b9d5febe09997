"""The viewer among bad files, and when its display goes away."""

import json
import os
import signal
import subprocess
from pathlib import Path

import desktop
import pytest
import skies
from conftest import run

SMALL = ["--path", "glsl", "--window", "64x64"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_starts_at_its_first_good_file():
    Path("a.png").write_text("no picture")
    Path("b.jpg").touch()
    said = run("view", ".", "--headless", *SMALL, status=1).stderr.splitlines()
    assert len(said) == 2 and "a.png" in said[0] and "b.jpg" in said[1]

    skies.write_compass(Path("c.png"))
    result = run("view", ".", "--headless", "--json", *SMALL)
    assert json.loads(result.stdout)["panorama"] == "c.png"
    assert result.stderr.splitlines() == said
    assert "a.png" in run("view", "a.png", "--headless", *SMALL, status=1).stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=["ended", "killed"])
def test_the_trace_outlives_the_x_server(stop):
    desktop.require("Xvfb")
    compass = skies.write_compass(Path("compass.png"))
    command = ["Xvfb", "-displayfd", 1, "-screen", 0, "320x200x24", "-extension", "GLX"]
    with desktop.running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = ":" + server.stdout.readline().strip()
        arguments = [compass, *SMALL, "--trace", "trace.json", "--keys", "5:s"]
        environment = {**os.environ, "DISPLAY": display}
        command = [desktop.PROGRAM, "view", *arguments]
        with desktop.running(command, env=environment, stderr=subprocess.PIPE) as viewer:
            desktop.wait_for(lambda: os.path.exists("skybridge-001.png"))
            server.send_signal(stop)
            said = viewer.communicate(timeout=60)[1]
    assert viewer.returncode == 1 and "X server was lost" in said
    assert sorted(os.listdir()) == ["compass.png", "skybridge-001.png", "trace.json"]
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert "skybox" in {event["name"] for event in events}
