"""An nvcc is tried when the build is configured, and one that does not work costs only CUDA."""

import shlex

import pytest
from conftest import ROOT
from installing import cached, output_of, require_nvcc

PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(trial NONE)
include("{ROOT}/third_party/nvcc.cmake")
"""


@pytest.fixture
def configure(tmp_path):
    """Configures with an nvcc that is a shell script. Gives the one taken, and any fault."""
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    nvcc, build = tmp_path / "nvcc", tmp_path / "build"

    def run(script):
        nvcc.write_text(f"#!/bin/sh\n{script}\n")
        nvcc.chmod(0o755)
        output_of("cmake", "-G", "Ninja", "-S", tmp_path, "-B", build, f"-DSKYBRIDGE_NVCC={nvcc}")
        return cached("SKYBRIDGE_NVCC", build), cached("SB_NVCC_FAULT", build)

    return run


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (
            "echo 'In file x:\na.h:1:2: error: no GCC 13; sorry\nmore' >&2; exit 1",
            "no GCC 13; sorry",
        ),
        ("echo 'nvcc fatal   : Unsupported gpu'; exit 1", "Unsupported gpu"),
        ("exit 3", "it ended with: 3"),
    ],
)
def test_a_broken_nvcc_is_left_out_until_it_is_mended(configure, tmp_path, script, reason):
    assert configure(script) == (None, f"{tmp_path}/nvcc cannot be used: {reason}")
    assert configure("exit 0") == (f"{tmp_path}/nvcc", None)


def test_a_toolkit_needs_nvtx(configure, tmp_path):
    real = shlex.quote(require_nvcc())
    (tmp_path / "nvtx3").mkdir()
    (tmp_path / "nvtx3/nvToolsExtCuda.h").write_text("#error as good as missing\n")
    taken, fault = configure(f'exec {real} -I {shlex.quote(str(tmp_path))} "$@"')
    assert not taken and "as good as missing" in fault
    assert configure(f'exec {real} "$@"') == (f"{tmp_path}/nvcc", None)
