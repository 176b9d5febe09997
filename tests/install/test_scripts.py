"""scripts/run and its helpers, on a machine made of stand-ins that log how they were called."""

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

UTILITIES = "bash cat comm dirname env grep ln mkdir readlink rm sed sort tr xargs"
HELP = "Commands:\\n  view  a\\n  info  b\\n"
FOUND_NO_NVCC = "SKYBRIDGE_NVCC:FILEPATH=SKYBRIDGE_NVCC-NOTFOUND\n"
# Takes the nvcc that it is given, if that runs.
CMAKE = """echo building
nvcc=${!#}
[[ $nvcc == -DSKYBRIDGE_NVCC=* ]] || exit 0
if "${nvcc#*=}"; then echo "SKYBRIDGE_NVCC:FILEPATH=${nvcc#*=}" >"CACHE"; fi
"""


class Machine:
    def __init__(self, folder):
        self.root, self.bin, self.log = folder / "my clone", folder / "bin", folder / "log"
        self.build = self.root / "build"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        (self.root / "scripts/packages.txt").write_text("build a b\nbuild  c\ntest d\n")
        self.bin.mkdir()
        for name in UTILITIES.split():
            (self.bin / name).symlink_to(shutil.which(name))
        self.add("id", "echo 0")
        self.add("dpkg-query", "printf 'installed %s\\n' a b c")
        self.add("apt-get")
        self.add("getconf", "echo glibc 2.36")
        self.add("cmake", CMAKE.replace("CACHE", str(self.build / "CMakeCache.txt")))
        self.add(self.build / "skybridge", f"[[ $1 != --help ]] || printf '{HELP}'")
        (self.build / "CMakeCache.txt").write_text(FOUND_NO_NVCC)

    def add(self, name, body=""):
        path = self.bin / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/usr/bin/env bash\necho "{path.name} $*" >>"{self.log}"\n{body}\n')
        path.chmod(0o755)

    def add_driver(self, version, nvcc="exit 0"):
        """Adds a driver, and installers that put an nvcc where the real ones do."""
        self.add("nvidia-smi", f"echo '| Driver Version: 580.95   CUDA Version: {version}   |'")
        self.add("fetched/nvcc", nvcc)
        link = f'ln -s "{self.bin}/fetched"'
        wheel = '"$3/nvidia/cu13'
        self.add(self.build / "venv/bin/pip", f'mkdir -p {wheel}" && {link} {wheel}/bin"')
        self.add("micromamba", f'mkdir -p "$4" && {link} "$4/bin"')

    def run(self, *arguments, status=0, script="run", **env):
        command = [self.root / "scripts" / script, *arguments]
        result = subprocess.run(
            command, env={"PATH": self.bin, **env}, capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result

    def calls(self, name):
        lines = [line.partition(" ") for line in self.log.read_text().splitlines()]
        return [arguments for program, _, arguments in lines if program == name]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_ready_machine_installs_nothing_and_keeps_standard_output_clean(machine):
    assert machine.run("info").stdout == ""
    assert machine.calls("apt-get") == []


def test_root_installs_and_names_only_what_is_missing(machine):
    machine.add("dpkg-query", "echo installed b; echo config-files c")
    assert "installing a c\n" in machine.run("info").stderr
    assert machine.calls("apt-get")[-1].endswith("=300 a c")


def test_a_user_needs_sudo(machine):
    machine.add("dpkg-query")
    machine.add("id", "echo 1000")
    assert "as root, run: apt-get install a b c" in machine.run(status=1).stderr
    machine.add("sudo", '"$@"')
    machine.run()
    assert len(machine.calls("sudo")) == len(machine.calls("apt-get")) == 2


def test_a_group_that_the_distribution_lacks_is_left_out(machine):
    (machine.root / "scripts/packages.txt").write_text("lacking x\noffered y\n")
    machine.add("apt-get", "[[ ${!#} != x ]]")
    script = 'set -euo pipefail; source "$0"; install_if_offered lacking offered'
    command = ["bash", "-c", script, machine.root / "scripts/setup.sh"]
    subprocess.run(command, env={"PATH": str(machine.bin)}, check=True)
    assert [call.split()[-1] for call in machine.calls("apt-get") if " -y " in call] == ["y"]


def test_a_distribution_that_is_too_old_is_told_so_before_sudo(machine):
    machine.add("getconf", "echo glibc 2.35")  # Ubuntu 22.04
    machine.run("info")  # it has every package, from wherever
    machine.add("dpkg-query")
    machine.add("id", "echo 1000")
    machine.add("sudo")
    assert "Debian 12, Ubuntu 24.04 or later" in machine.run(status=1).stderr
    assert machine.calls("sudo") == []


@pytest.mark.parametrize("broken", ["apt-get", "cmake"])
def test_a_failed_step_shows_its_output_and_stops(machine, broken):
    machine.add("dpkg-query")
    machine.add(broken, "echo the cause; exit 1")
    assert "the cause" in machine.run(status=1).stderr
    assert machine.calls("skybridge") == []


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", "--headless --screenshot {picture}"),
        ("--fov 60", "--headless --screenshot {picture} --fov 60"),
        ("view a.jpg", "view --headless --screenshot {picture} a.jpg"),
        ("a.jpg --screenshot=b.png", "a.jpg --headless --screenshot=b.png"),
        ("--headless --frames 3", "--headless --frames 3"),
        ("view --help", "view --help"),
        ("info --json", "info --json"),
    ],
)
def test_without_a_display_the_viewer_renders_a_picture(machine, typed, expected):
    picture = machine.build / "skybridge.png"
    result = machine.run(*typed.split())
    assert machine.calls("skybridge")[-1] == expected.format(picture=picture)
    assert (str(picture) in result.stderr) == ("{picture}" in expected)


@pytest.mark.parametrize("variable", ["DISPLAY", "WAYLAND_DISPLAY"])
def test_with_a_display_arguments_and_status_pass_through(machine, variable):
    machine.add(machine.build / "skybridge", '[[ $1 == "a b.jpg" ]] && exit 2')
    machine.run("a b.jpg", status=2, **{variable: "stand-in"})
    assert machine.calls("skybridge") == ["a b.jpg"]


@pytest.mark.parametrize(
    ("version", "installer", "limits"),
    [("13.1", "pip", ">=13,<13.2"), ("12.9", "micromamba", ">=12,<12.10")],
)
def test_nvcc_is_fetched_once_and_is_no_newer_than_the_driver(machine, version, installer, limits):
    machine.add_driver(version)
    machine.run("info")
    machine.run("info")
    (call,) = machine.calls(installer)
    assert limits in call
    assert f"-DSKYBRIDGE_NVCC={machine.build}/cuda-{version}/bin/nvcc" in machine.calls("cmake")[1]


def test_an_installed_nvcc_is_used(machine):
    machine.add_driver("13.0")
    (machine.build / "CMakeCache.txt").write_text("SKYBRIDGE_NVCC:FILEPATH=/opt/bin/nvcc\n")
    machine.run("info")
    assert machine.calls("pip") == []


def test_an_installed_nvcc_that_was_turned_down_is_explained_and_replaced(machine):
    machine.add_driver("13.0")
    fault = "/usr/bin/nvcc cannot be used: unsupported GNU version"
    (machine.build / "CMakeCache.txt").write_text(
        f"{FOUND_NO_NVCC}SB_NVCC_FAULT:INTERNAL={fault}\n"
    )
    said = machine.run("info").stderr
    assert fault in said and "fetching nvcc" in said and "without CUDA" not in said


@pytest.mark.parametrize(("version", "nvcc"), [("11.8", "exit 0"), ("13.0", "exit 1")])
def test_the_build_goes_on_without_a_usable_nvcc(machine, version, nvcc):
    machine.add_driver(version, nvcc)
    assert "building without CUDA" in machine.run("info").stderr
    assert machine.calls("skybridge")[-1] == "info"


def test_build_windows_can_go_on_without_an_nvcc_that_it_could_not_fetch(machine):
    machine.add_driver("13.0")
    machine.add(machine.build / "venv/bin/pip", "exit 1")
    for name in "cmake", "cpack":
        machine.add(name)
    script = machine.root / "scripts/build-windows"
    script.write_text(script.read_text().replace("\nfetch\n", "\n"))  # of the dependencies
    for folder in "build-windows", "lib":
        (machine.root / folder).mkdir()
    (machine.root / "lib/VERSION").write_text("1.2")
    cache = machine.root / "build-windows/CMakeCache.txt"
    cache.write_text(FOUND_NO_NVCC)
    assert "-DSKYBRIDGE_CUDA=OFF" in machine.run(script=script.name, status=1).stderr
    cache.write_text(f"SKYBRIDGE_CUDA:BOOL=OFF\n{FOUND_NO_NVCC}")
    said = machine.run("-DSKYBRIDGE_CUDA=OFF", script=script.name).stdout
    assert said.endswith("skybridge-1.2-windows.zip\n") and len(machine.calls("pip")) == 1


@pytest.mark.parametrize("state", ["new", "configured", "driver"])
def test_only_a_new_folder_with_no_driver_is_tested_for_one_gpu(machine, state):
    machine.add(machine.build / "venv/bin/pip")
    machine.add("cmp")
    machine.add("cmake", "exit 1")
    if state != "configured":
        (machine.build / "CMakeCache.txt").unlink()
    if state == "driver":
        machine.add("nvidia-smi", "echo 'CUDA Version: 13.0'")
    machine.run(script="test", status=1)
    (options,) = machine.calls("cmake")
    assert ("CUDA_ARCHITECTURES" in options) == (state == "new")


def test_the_count_tells_skips_from_passes_and_from_tests_that_never_ran(tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(
        "add_test(good true)\nadd_test(bad false)\nadd_test(absent no-such-program)\n"
        'add_test(skip sh -c "exit 77")\n'
        "set_tests_properties(skip PROPERTIES SKIP_RETURN_CODE 77)\n"
    )
    subprocess.run(["ctest", "--output-junit", "ctest.xml"], cwd=tmp_path, capture_output=True)
    command = [sys.executable, ROOT / "scripts/count_tests.py", "ctest.xml", "unwritten.xml"]
    line = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert line == "1 passed, 3 failed, 1 skipped\n"
