"""build-windows's library, installed and then used by another project, under Wine."""

import os
import re
import shutil
import sys

import pytest
from conftest import ROOT

sys.path.append(str(ROOT / "tests/install"))
from installing import build_project, cached, output_of  # noqa: E402

BUILD = ROOT / "build-windows"
PUBLIC = "".join(header.read_text() for header in ROOT.glob("lib/include/skybridge/*.h"))


def tables_of(file):
    """The names that it exports, and the DLLs that it imports."""
    text = output_of("x86_64-w64-mingw32-objdump", "-p", file)
    exports = re.findall(r"^\t\[ *\d+\] (\w+)$", text, re.M)
    return set(exports), {name.lower() for name in re.findall(r"DLL Name: (\S+)", text)}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", BUILD / "lib", "--prefix", folder)
    return folder


def test_the_dll_exports_its_headers_and_needs_only_windows(prefix):
    exports, imports = tables_of(prefix / "bin/libskybridge.dll")
    assert exports == set(re.findall(r"^SB_API [^(]*\b(\w+)\(", PUBLIC, re.M))
    assert imports == {"kernel32.dll", "msvcrt.dll"}


def test_a_cxx_program_runs_a_graph_with_either_kind(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", os.environ["SKYBRIDGE_TEST_DISPLAY"])  # for Wine's Vulkan
    headers = cached("SKYBRIDGE_VULKAN_INCLUDE", BUILD)
    build = build_project(
        shutil.copytree(ROOT / "tests/install/own_volk", tmp_path / "my program"),
        f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/windows/mingw-w64.cmake",
        f"-Dskybridge_DIR={prefix}/lib/cmake/skybridge",
        f"-DSKYBRIDGE_VULKAN_INCLUDE={headers}",
        f"-DVOLK={headers}",
        "-DSKYBRIDGE_CUDA=OFF",
    )
    shutil.copy(prefix / "bin/libskybridge.dll", build)
    for kind in "skybridge", "static":
        program = build / f"with_{kind}.exe"
        assert output_of("wine", program) == "0 1 4 9 16 25 36 49, and 0 bytes of PTX\n"
        exports, imports = tables_of(program)
        assert ("libskybridge.dll" in imports) == (kind == "skybridge")
        assert [name for name in exports if name.startswith("sb_")] == []
