"""The CMake helpers, in a project that is not laid out as ours is."""

import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(two LANGUAGES C)
include("${library}/cmake/embed.cmake")
foreach(name red blue)
    add_library(${name}_headers INTERFACE)
    target_include_directories(${name}_headers INTERFACE "${name} headers" "${library}/include"
                               $<$<COMPILE_LANGUAGE:CXX>:/nowhere>)
    add_library(${name} STATIC)
    sb_add_kernels(${name} paint.cu)
    sb_add_shaders(${name} paint.comp)
    target_link_libraries(${name} PRIVATE ${name}_headers)
endforeach()
"""
KERNEL = '#include "name.h"\nextern "C" __global__ void KERNEL() {}\n'
SHADER = '#version 450\n#include "name.h"\nvoid SHADER() {}\nvoid main() { SHADER(); }\n'


def test_two_targets_embed_one_source_each_with_its_own_headers(tmp_path):
    cache = (PROGRAM.parent / "CMakeCache.txt").read_text()
    nvcc = re.search(r"^SKYBRIDGE_NVCC:\w+=(/.*)", cache, re.M) or pytest.skip("there is no nvcc")
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    (tmp_path / "paint.cu").write_text(KERNEL)
    (tmp_path / "paint.comp").write_text(SHADER)
    for name in "red", "blue":
        (tmp_path / f"{name} headers").mkdir()
        (tmp_path / f"{name} headers/name.h").write_text(
            f"#define KERNEL {name}_kernel\n#define SHADER {name}_shader\n"
        )
    options = [f"-Dlibrary={ROOT}/lib", f"-DSKYBRIDGE_NVCC={nvcc[1]}"]
    options += ["-DSKYBRIDGE_CUDA_ARCHITECTURES=75"]
    subprocess.run(["cmake", "-G", "Ninja", "-B", "out", *options], cwd=tmp_path, check=True)
    subprocess.run(["cmake", "--build", "out"], cwd=tmp_path, check=True)
    for name in b"red", b"blue":
        archive = (tmp_path / f"out/lib{name.decode()}.a").read_bytes()
        assert set(re.findall(rb"(red|blue)_(kernel|shader)", archive)) == {
            (name, b"kernel"),
            (name, b"shader"),
        }
