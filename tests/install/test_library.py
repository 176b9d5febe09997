"""What libskybridge promises of itself: its names, what it needs, and its headers."""

import re
import shutil

import pytest
from conftest import ROOT, is_sanitized
from installing import BUILD, VERSION, build_project, cached, output_of, require_nvcc

INCLUDE = ROOT / "lib/include"
HEADERS = sorted((INCLUDE / "skybridge").glob("*.h"))
PUBLIC = "".join(header.read_text() for header in HEADERS)
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef", "-Werror"]
# None of these prints, exits, or touches signals, threads or the environment.
HARMLESS = re.compile(
    r"(__)?(calloc|malloc|realloc|free|mem\w+|str(?!tok|error)\w+|v?snprintf|qsort|bcmp|close"
    r"|clock_gettime|dl(open|sym|error)|stack_chk_fail|isoc\d+_strto\w+)(_chk)?"
)


def symbols(*arguments):
    lines = output_of("nm", "--format=just-symbols", *arguments).split()
    return {line.split("@")[0] for line in lines if not line.endswith(":")}


def assert_keeps_its_promises(folder):
    shared, static = folder / "libskybridge.so", folder / "libskybridge.a"
    declared = set(re.findall(r"^SB_API [^(]*\b(\w+)\(", PUBLIC, re.M))
    assert symbols("--dynamic", "--defined-only", shared) == declared
    assert len(declared) <= 70
    names = symbols("--extern-only", "--defined-only", static)
    assert names > declared and [name for name in names if not name.startswith("sb_")] == []

    dynamic = output_of("readelf", "--dynamic", shared)
    assert re.findall(r"\((?:NEEDED|SONAME)\).*\[(.*)\]", dynamic) == [
        "libc.so.6",
        "libskybridge.so.0",
    ]
    called = symbols("--undefined-only", static) - names - {"_GLOBAL_OFFSET_TABLE_"}
    assert "calloc" in called and [name for name in called if not HARMLESS.fullmatch(name)] == []

    # The loader makes .data.rel.ro read-only once it has filled in the pointers there.
    sections = re.findall(r"^(\.t?(?:data|bss)\S*) +(\d+)", output_of("size", "-A", static), re.M)
    assert sections
    assert [name for name, size in sections if size != "0" and ".rel.ro" not in name] == []


def test_it_exports_its_headers_and_is_silent_and_stateless():
    if is_sanitized():
        pytest.skip("the sanitizers add symbols and state")
    assert_keeps_its_promises(BUILD / "lib")


@pytest.mark.ci_only
@pytest.mark.parametrize("has_cuda_h", [True, False])
def test_its_folder_builds_elsewhere_with_no_nvcc(tmp_path, has_cuda_h):
    copy = shutil.copytree(ROOT / "lib", tmp_path / "my copy")
    headers = tmp_path / "headers"
    headers.mkdir()
    if has_cuda_h:
        require_nvcc()
        shutil.copy(f"{cached('SKYBRIDGE_CUDA_INCLUDE')}/cuda.h", headers)
    (headers / "vulkan").symlink_to(f"{cached('SKYBRIDGE_VULKAN_INCLUDE')}/vulkan")
    build = build_project(
        copy,
        f"-DCMAKE_FIND_ROOT_PATH={headers}",
        "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
        "-DCMAKE_INCLUDE_PATH=/",
        "-DCMAKE_C_FLAGS=-Wall -Werror",
    )
    assert "nvcc" not in (build / "build.ninja").read_text().replace(str(tmp_path), "")
    assert (b"cuImportExternalMemory" in (build / "libskybridge.so").read_bytes()) == has_cuda_h
    assert_keeps_its_promises(build)

    output_of("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    (package,) = tmp_path.glob("prefix/*/pkgconfig/skybridge.pc")
    assert output_of("pkg-config", "--modversion", package) == f"{VERSION}\n"


@pytest.mark.parametrize("compiler", [("cc", "-xc", "-std=c17"), ("c++", "-xc++", "-std=c++17")])
def test_each_header_compiles_alone(compiler):
    for header in HEADERS:
        use = f"#include <skybridge/{header.name}>\nsb_blob of(int *x) {{ return SB_BLOB(*x); }}\n"
        output_of(*compiler, *STRICT, "-fsyntax-only", "-I", INCLUDE, "-", input=use)


@pytest.mark.ci_only
def test_each_header_compiles_alone_under_nvcc(tmp_path):
    for header in HEADERS:
        (tmp_path / "use.cu").write_text(f"#include <skybridge/{header.name}>\n")
        options = "-std=c++17", "-Werror", "all-warnings", "-I", INCLUDE
        output_of(require_nvcc(), "--ptx", *options, "use.cu", cwd=tmp_path)


def test_the_headers_include_only_each_other_vulkan_and_the_c_library():
    allowed = {header.name for header in HEADERS} | {"vulkan/vulkan_core.h"}
    included = set(re.findall(r'^#include [<"](.*)[>"]', PUBLIC, re.M))
    assert [name for name in included - allowed if not re.fullmatch(r"std\w+\.h", name)] == []


def test_every_public_struct_has_its_size_pinned():
    pinned = (ROOT / "tests/library/test_struct_sizes.c").read_text()
    structs = re.findall(r"^(?:typedef )?struct (\w+) \{", PUBLIC, re.M)
    assert set(structs) == set(re.findall(r"sizeof\((sb_\w+)\)", pinned))


def test_only_the_library_and_the_tests_include_its_private_headers():
    private = {path for path in (ROOT / "lib").rglob("*.h") if INCLUDE not in path.parents}
    files = output_of("git", "ls-files", "*.[ch]", "*.cpp", "*.cu", "*.cuh", cwd=ROOT).splitlines()
    outside = [ROOT / file for file in files if not file.startswith(("lib/", "tests/"))]
    assert private and outside
    for file in outside:
        for name in re.findall(r'^\s*#\s*include\s*[<"](.*?)[>"]', file.read_text(), re.M):
            candidates = (folder / name for folder in (file.parent, ROOT, ROOT / "lib", INCLUDE))
            found = next((path.resolve() for path in candidates if path.exists()), None)
            assert found not in private, file
