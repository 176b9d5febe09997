"""The library as Clang sees it when it imitates MSVC, with a C library of nothing but ISO C.

Microsoft's own compiler and headers cannot be had here.
"""

import re
import shutil

import pytest
from conftest import ROOT
from installing import cached, output_of

pytestmark = pytest.mark.ci_only

LIB = ROOT / "lib"
SOURCES = [source for source in sorted(LIB.rglob("*.c")) if "posix" not in source.name]
HEADERS = sorted(LIB.glob("include/skybridge/*.h"))
MSVC = ["--target=x86_64-pc-windows-msvc", "-fms-compatibility-version=19.39", "-nostdlibinc"]
STRICT = ["-pedantic-errors", "-Wall", "-Wgnu", "-Wmicrosoft", "-Wvla", "-Werror"]
# Clang has GCC's keywords even so. These are the reserved names that MSVC has too, and those that
# Clang's own standard headers expand to.
RESERVED = re.compile(r"__(declspec|typeof__|stdcall|builtin_(va_\w+|offsetof))")
C_LIBRARY = """
#pragma once
#include <stdarg.h>
#include <stddef.h>
void *calloc(size_t, size_t), *malloc(size_t), *realloc(void *, size_t), free(void *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
char *strchr(const char *, int), *strstr(const char *, const char *);
size_t strlen(const char *), strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, va_list);
"""


@pytest.fixture
def clang(tmp_path):
    """Runs it, with only the headers that the library may use."""
    if not shutil.which("clang"):
        pytest.skip("there is no clang")
    for name in "stdio.h", "stdlib.h", "string.h":
        (tmp_path / name).write_text(C_LIBRARY)
    for name in "vulkan", "vk_video":
        (tmp_path / name).symlink_to(f"{cached('SKYBRIDGE_VULKAN_INCLUDE')}/{name}")
    if cached("SKYBRIDGE_CUDA_INCLUDE"):
        (tmp_path / "cuda.h").symlink_to(f"{cached('SKYBRIDGE_CUDA_INCLUDE')}/cuda.h")
    folders = "-isystem", tmp_path, "-I", LIB, "-I", LIB / "include"
    return lambda *arguments: output_of("clang", *MSVC, *STRICT, *folders, *arguments, cwd=tmp_path)


def test_the_sources_use_no_extension(clang):
    if not cached("SKYBRIDGE_CUDA_INCLUDE"):
        pytest.skip("there is no cuda.h")
    # <windows.h> is Microsoft's, so the file that includes it is left to mingw-w64.
    sources = [source for source in SOURCES if "<windows.h>" not in source.read_text()]
    assert len(sources) == len(SOURCES) - 1
    options = "-std=c17", "-DSB_BUILDING_LIBRARY", "-DSB_SHARED_LIBRARY", *sources
    clang("-fsyntax-only", *options)
    parts = re.split(r'^# \d+ "(.*)".*', clang("-E", *options), flags=re.M)
    files = zip(parts[1::2], parts[2::2], strict=True)
    ours = "".join(text for file, text in files if file.startswith(str(LIB)))
    assert "__declspec(dllexport)" in ours
    assert {name for name in re.findall(r"\b__\w+", ours) if not RESERVED.fullmatch(name)} == set()


@pytest.mark.parametrize("language", [("-xc", "-std=c17"), ("-xc++", "-std=c++17")])
def test_each_header_compiles_alone(clang, tmp_path, language):
    for header in HEADERS:
        (tmp_path / f"use_{header.stem}").write_text(f"#include <skybridge/{header.name}>\n")
    clang(*language, "-fsyntax-only", "-DSB_SHARED_LIBRARY", *tmp_path.glob("use_*"))


def test_a_file_is_embedded_with_no_assembler(clang, tmp_path):
    content = bytes(range(256)) * 3
    (tmp_path / "file").write_bytes(content)
    settings = "-Dsymbol=sample", f"-Dfile={tmp_path}/file", "-Dsource=blob.c", "-Das_array=1"
    output_of("cmake", *settings, "-P", LIB / "cmake/write_blob.cmake", cwd=tmp_path)
    clang("-std=c17", "-c", "blob.c", "-o", "blob.obj")
    assert content + b"\0" in (tmp_path / "blob.obj").read_bytes()
