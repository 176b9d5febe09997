"""The program as a stranger gets it: installed, from a .deb, or from a fresh clone."""

import json
import os
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from help_pages import commands, options
from installing import BUILD, VERSION, output_of
from PIL import Image

SMALL = ["--size", "128", "--window", "160x90", "--no-hud"]


def assert_shows_the_sky(picture):
    pixels = np.asarray(Image.open(picture).convert("RGB"), float)
    assert pixels.shape == (90, 160, 3)
    red, _, blue = pixels[12:20, 75:95].mean(axis=(0, 1))
    assert blue > red + 30
    assert pixels[30:38, 128:136].mean() > 200 > 100 > pixels[38:44, :30].mean()  # sun and forest


def assert_runs_anywhere(program, folder):
    output_of(program, "--headless", "--screenshot", "sky.png", *SMALL, cwd=folder)
    assert_shows_the_sky(folder / "sky.png")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix") / "my programs"
    output_of("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def test_the_install_is_one_program_that_runs_anywhere(prefix, tmp_path):
    (program,) = (prefix / "bin").iterdir()
    assert_runs_anywhere(program, tmp_path)
    assert "the Skybridge authors" in (prefix / "share/doc/skybridge/copyright").read_text()


def test_the_manual_has_every_option_of_every_command(prefix):
    command = ["man", "--warnings", "--local-file", prefix / "share/man/man1/skybridge.1"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    for name in commands():
        section = result.stdout.split(f"\n{name.upper()}\n")[1].split("--version")[0] + "--version"
        assert [option for option in options(name) if option not in section] == []


def test_the_desktop_entry_is_valid_and_has_its_icon(prefix):
    assert output_of("desktop-file-validate", prefix / "share/applications/skybridge.desktop") == ""
    assert (prefix / "share/icons/hicolor/scalable/apps/skybridge.svg").is_file()


def test_completion_offers_commands_files_options_and_choices(prefix, tmp_path):
    def complete(*words):
        script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _skybridge "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
            printf '%s\\n' "${COMPREPLY[@]}"
        """
        source = prefix / "share/bash-completion/completions/skybridge"
        text = output_of("bash", "-c", script, source, PROGRAM, *words, cwd=tmp_path)
        return text.strip().splitlines()

    assert complete("") == commands()
    (tmp_path / "village square.jpg").touch()
    assert complete("vi") == ["view", "village square.jpg"]
    for name in commands():
        assert complete(name, "--") == list(options(name))
    assert complete("--headl") == ["--headless"]
    assert sorted(complete("view", "--path", "")) == ["cuda", "glsl", "inline"]
    assert complete("graph", "--path", "=", "g") == ["glsl"]
    assert complete("view", "--cubes", "") == []
    assert complete("view", "--screenshot", "") == []  # left to Bash, which offers files


@pytest.fixture(scope="module")
def debs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debs")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return {deb.name.split("_")[0]: deb for deb in folder.glob("*.deb")}


@pytest.mark.ci_only
def test_the_library_has_a_deb_to_run_with_and_one_to_build_with(debs):
    def files(name):
        listing = output_of("dpkg-deb", "--contents", debs[name]).splitlines()
        return {os.path.basename(line.split()[5]) for line in listing if line[0] != "d"}

    assert set(debs) == {"skybridge", "libskybridge0", "libskybridge-dev"}
    assert files("libskybridge0") == {
        "libskybridge.so.0",
        f"libskybridge.so.{VERSION}",
        "copyright",
    }
    assert files("libskybridge-dev") > {
        *("libskybridge.so", "libskybridge.a", "skybridge.h", "copyright"),
        *("skybridge.pc", "skybridge-config.cmake", "embed.cmake"),
    }
    assert files("skybridge") & (files("libskybridge0") | files("libskybridge-dev")) == {
        "copyright"
    }

    assert "vulkan" not in output_of("dpkg-deb", "--field", debs["libskybridge0"], "Depends")
    shlibs = output_of("dpkg-deb", "--info", debs["libskybridge0"], "shlibs")
    assert shlibs == f"libskybridge 0 libskybridge0 (>= {VERSION})\n"
    depends = output_of("dpkg-deb", "--field", debs["libskybridge-dev"], "Depends")
    assert depends == f"libskybridge0 (= {VERSION}), libvulkan-dev\n"
    both = debs["libskybridge0"], debs["libskybridge-dev"]
    assert "Inst libskybridge-dev " in output_of("apt-get", "reinstall", "--simulate", *both)


@pytest.mark.ci_only
def test_the_deb_names_what_it_needs_and_runs(debs, tmp_path):
    deb = debs["skybridge"]
    depends = output_of("dpkg-deb", "--field", deb, "Depends")
    for name in "libvulkan1", "libglfw3", "libopenexr", "libc6":
        assert name in depends
    assert "cuda" not in depends and "nvidia" not in depends
    assert "Inst skybridge " in output_of("apt-get", "reinstall", "--simulate", deb)

    output_of("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert (tmp_path / "root/usr/share/man/man1/skybridge.1").is_file()
    assert_runs_anywhere(tmp_path / "root/usr/bin/skybridge", tmp_path)


@pytest.mark.ci_only
def test_a_fresh_clone_with_a_driver_but_no_nvcc_builds_the_kernels_and_renders(tmp_path):
    clone, tools = tmp_path / "my clone", tmp_path / "tools"
    output_of("git", "clone", "--quiet", ROOT.as_uri(), clone)

    tools.mkdir()
    (tools / "nvidia-smi").write_text("#!/bin/sh\necho 'CUDA Version: 13.0'\n")
    (tools / "nvidia-smi").chmod(0o755)
    folders = [*os.get_exec_path(), "/usr/local/cuda/bin"]
    hidden = ";".join(folder for folder in folders if os.path.exists(f"{folder}/nvcc"))
    one_gpu = 'set(SKYBRIDGE_CUDA_ARCHITECTURES 75 CACHE STRING "")'  # which is quicker to compile
    (tools / "no-nvcc.cmake").write_text(f'set(CMAKE_IGNORE_PATH "{hidden}")\n{one_gpu}\n')
    env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "CUDA_PATH"}
    env |= {"PATH": f"{tools}:{env['PATH']}", "CMAKE_TOOLCHAIN_FILE": tools / "no-nvcc.cmake"}

    output_of(clone / "scripts/run", *SMALL, cwd=tmp_path, env=env)
    assert_shows_the_sky(clone / "build/skybridge.png")
    cache = (clone / "build/CMakeCache.txt").read_text()
    assert f"SKYBRIDGE_NVCC:FILEPATH={clone}/build/cuda-13.0/bin/nvcc" in cache
    assert f"SKYBRIDGE_CUDA_INCLUDE:PATH={clone}/build/cuda-13.0/" in cache
    assert b".visible .entry" in (clone / "build/skybridge").read_bytes()  # a kernel's PTX
    info = json.loads(output_of(clone / "scripts/run", "info", "--json", env=env))
    assert info["paths"]["glsl"]["available"]
