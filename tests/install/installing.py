"""What the tests of installing share."""

import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT

BUILD = PROGRAM.parent
VERSION = (ROOT / "lib/VERSION").read_text().strip()


def output_of(*command, **settings):
    result = subprocess.run(command, capture_output=True, text=True, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def cached(name, build=BUILD):
    """A variable of CMake's cache, or None if it is missing, off or was not found."""
    found = re.search(rf"^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M)
    return found[1] if found and not found[1].endswith(("OFF", "NOTFOUND")) else None


def require_nvcc():
    return cached("SKYBRIDGE_NVCC") or pytest.skip("there is no nvcc")


def build_project(source, *options):
    output_of("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", *options)
    output_of("cmake", "--build", source / "build")
    return source / "build"


def manual_blocks(language, page="docs/library.md"):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
