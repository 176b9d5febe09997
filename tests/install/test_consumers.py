"""Other people's projects, built outside the checkout in each way that docs/library.md gives."""

import os
import shutil
import textwrap
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, run
from installing import BUILD, build_project, cached, manual_blocks, output_of, require_nvcc
from PIL import Image

EXAMPLE = ROOT / "examples/engine"
FIND_PACKAGE, FETCH_CONTENT, ADD_KERNELS = manual_blocks("cmake")
FEW_ARCHITECTURES = "-DSKYBRIDGE_CUDA_ARCHITECTURES=75"


def test_the_manual_quotes_the_example():
    sources = [path.read_text() for path in EXAMPLE.iterdir() if path.is_file()]
    code = [*manual_blocks("c"), *manual_blocks("cuda"), *manual_blocks("c", "README.md")]
    for block in [*code, FIND_PACKAGE, ADD_KERNELS]:
        forms = [textwrap.indent(block, " " * spaces) for spaces in (0, 4, 8)]
        assert any(form in source for form in forms for source in sources), block


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed, as a package's files are."""
    folder = tmp_path_factory.mktemp("library")
    for component in "library", "development":
        output_of("cmake", "--install", BUILD, "--component", component, "--prefix", folder / "old")
    return (folder / "old").rename(folder / "new")


@pytest.fixture
def engine(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "my engine", ignore=shutil.ignore_patterns("build"))


def assert_draws(program, **env):
    picture = program.with_suffix(".ppm")
    said = run(picture, program=program, env=env).stderr
    sky = tuple(np.asarray(Image.open(picture))[0, 0])
    assert sky == ((102, 153, 204) if "drawing without fog" in said else (235, 220, 205))
    assert "built without CUDA" not in said


def build_engine(engine, *options):
    nvcc = require_nvcc()
    compilers = f"-DCMAKE_CUDA_COMPILER={nvcc}", f"-DSKYBRIDGE_NVCC={nvcc}"
    build = build_project(engine, *compilers, FEW_ARCHITECTURES, *options)
    assert_draws(build / "engine")
    assert_draws(build / "engine_graph")
    assert b".visible .entry fog" in (build / "engine_graph").read_bytes()
    return build


@pytest.mark.ci_only
def test_the_engine_builds_through_find_package(engine, prefix):
    build = build_engine(engine, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert f"libskybridge.so.0 => {prefix}/" in output_of("ldd", build / "engine")
    assert "skybridge" not in output_of("readelf", "--dynamic", build / "engine_plain")
    assert str(ROOT) not in (build / "build.ninja").read_text().replace(require_nvcc(), "")


@pytest.mark.ci_only
def test_the_engine_builds_through_fetch_content(engine):
    project = engine / "CMakeLists.txt"
    project.write_text(project.read_text().replace(FIND_PACKAGE, FETCH_CONTENT))
    commit = output_of("git", "rev-parse", "HEAD", cwd=ROOT).strip()
    build = build_engine(engine, f"-Durl={ROOT.as_uri()}", f"-Dcommit={commit}")
    assert f"libskybridge.so.0 => {build}/_deps/" in output_of("ldd", build / "engine")
    assert cached("CMAKE_BUILD_TYPE", build) == ""
    assert cached("PKG_CONFIG_EXECUTABLE", build) is None  # none of the program's dependencies


@pytest.mark.ci_only
def test_the_engine_builds_through_pkg_config(engine, prefix):
    (script,) = [block for block in manual_blocks("sh") if "pkg-config" in block]
    (packages,) = prefix.rglob("pkgconfig")
    path = f"{Path(require_nvcc()).parent}:{os.environ['PATH']}"
    env = os.environ | {"PKG_CONFIG_PATH": packages, "PATH": path}
    output_of("sh", "-ec", script, cwd=engine, env=env)
    assert_draws(engine / "engine", LD_LIBRARY_PATH=packages.parent)


@pytest.mark.ci_only
def test_a_cxx_program_with_its_own_volk_runs_a_graph(tmp_path, prefix):
    project = shutil.copytree(ROOT / "tests/install/own_volk", tmp_path / "my program")
    volk = f"-DVOLK={cached('SKYBRIDGE_VOLK_DIR')}"
    build = build_project(project, f"-DCMAKE_PREFIX_PATH={prefix}", volk, "-DSKYBRIDGE_CUDA=OFF")
    for kind in "skybridge", "static":
        assert output_of(build / f"with_{kind}") == "0 1 4 9 16 25 36 49, and 0 bytes of PTX\n"
    assert "libskybridge" not in output_of("readelf", "--dynamic", build / "with_static")
