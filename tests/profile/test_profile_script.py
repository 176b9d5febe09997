"""scripts/profile, with stand-ins for the profilers. test_captures.py uses the real nsys."""

import os
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from made_captures import Export

# Notes its arguments, and copies a capture to where it was told to write one.
STAND_IN = """#!/bin/sh
echo "$@" >>"$NOTES"
while [ $# -gt 1 ]; do
    [ "$1" = {flag} ] && cp "$MADE" "$2.{extension}"
    shift
done
exit "${{STATUS:-0}}"
"""


@pytest.fixture
def profile(tmp_path):
    for tool, flag, extension in [("nsys", "--output", "sqlite"), ("ncu", "--export", "ncu-rep")]:
        (tmp_path / tool).write_text(STAND_IN.format(flag=flag, extension=extension))
        (tmp_path / tool).chmod(0o755)
    export = Export(tmp_path / "made.sqlite")
    export.kernel("the_kernel", (1, 2))
    environment = os.environ | {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "SKYBRIDGE": PROGRAM,
        "SKYBRIDGE_CAPTURES": tmp_path / "my captures",
        "DISPLAY": "",
        "WAYLAND_DISPLAY": "",
        "NOTES": tmp_path / "notes",
        "MADE": export.write(),
    }

    def run(*arguments, status=0):
        command = [ROOT / "scripts" / "profile", *arguments]
        env = environment | {"STATUS": str(status)}
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result.stdout, (tmp_path / "notes").read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("given", "added"),
    [
        ("--path cuda", " --capture 60:1000 --frames 1070 --headless"),
        ("view --capture=5:08 --headless", " --frames 23"),
        ("--headless --frames 30", " --capture 15:15"),
        ("bench", ""),
    ],
)
def test_systems_leaves_out_start_up_and_ends_with_the_summary(profile, given, added):
    summary, [command] = profile("systems", *given.split())
    assert command.endswith(f"{PROGRAM} {given}{added}")
    assert ("--capture-range cudaProfilerApi" in command) == (given != "bench")
    assert "the_kernel" in summary


def test_a_failed_run_fails_the_script(profile):
    assert "the_kernel" in profile("systems", status=1)[0]


def test_compute_leaves_the_clocks_alone(profile):
    _, [command, summary] = profile("compute")
    assert "--clock-control none" in command
    assert "--profile-from-start off" in command
    assert "--print-summary per-kernel" in summary
