"""The zip for Windows, under Wine, beside the Linux program. `.ci/run windows` runs this file."""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from conftest import ROOT
from conftest import run as linux
from PIL import Image, ImageCms

sys.path += [str(ROOT / "tests" / folder) for folder in ("view", "profile")]
import desktop  # noqa: E402
import made_captures  # noqa: E402
import skies  # noqa: E402
from test_view_window import SIZE, WINDOW, shows  # noqa: E402

VERSION = (ROOT / "lib" / "VERSION").read_text().strip()
SKY = ROOT / "assets" / "sky.exr"
NAME = "空 é🌅"  # no code page but UTF-8 has all of these
PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-crt-.*|advapi32|bcrypt|gdi32|kernel32|msvcrt|shell32|shlwapi|user32)\.dll"
)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / NAME
    name = f"skybridge-{VERSION}-windows"
    with zipfile.ZipFile(ROOT / "build-windows" / f"{name}.zip") as archive:
        archive.extractall(folder)
    return folder / name


@pytest.fixture(scope="module")
def environment():
    """All of a prefix's programs share one display, and Wine has no Vulkan without it."""
    return {"DISPLAY": os.environ["SKYBRIDGE_TEST_DISPLAY"], "LC_ALL": "C.UTF-8", "WINEPATH": ""}


@pytest.fixture
def windows(unpacked, environment, tmp_path):
    def run(*arguments, program="skybridge", **options):
        file = unpacked / "bin" / f"{program}.exe"
        return linux(file, *arguments, program="wine", env=environment, cwd=tmp_path, **options)

    return run


@pytest.fixture
def start(unpacked, environment, tmp_path):
    def running(*arguments):
        command = ["wine", unpacked / "bin" / "skybridge.exe", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return desktop.running(command, env=os.environ | environment, cwd=tmp_path, **pipes)

    return running


@pytest.fixture
def compass(tmp_path):
    return skies.write_compass(tmp_path / f"{NAME}.png").name


def on_linux(*arguments, **options):
    return linux(*arguments, "--gpu", "lavapipe", **options)


def codes_apart(first, second):
    return np.abs(skies.read(first) - skies.read(second)).max()


def test_the_zip_needs_only_windows_and_a_driver(unpacked):
    """Wine has DLLs that Windows lacks, such as Visual C++'s, so running it shows too little."""
    held = {file.name.lower() for file in (unpacked / "bin").iterdir()}
    for file in (unpacked / "bin").iterdir():
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True)
        needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", headers)}
        assert needed
        missing = {name for name in needed - held if not PART_OF_WINDOWS.fullmatch(name)}
        assert missing <= {"vulkan-1.dll"}, file.name


def test_the_zip_holds_kernels_the_library_and_licences(unpacked):
    program = (unpacked / "bin" / "skybridge.exe").read_bytes()
    assert b".target sm_75" in program and (0xBA55ED50).to_bytes(4, "little") in program  # a fatbin
    assert (unpacked / "include" / "skybridge" / "skybridge.h").exists()
    notices = " ".join(file.parent.name for file in unpacked.glob("licences/*/*"))
    for file in unpacked.glob("bin/*.dll"):
        stem = re.sub(r"^lib|[\d_]+$", "", file.stem.lower())
        stem = "vc14_runtime" if stem in ("msvcp", "vcruntime") else stem
        assert stem in notices or stem in ("skybridge", "sqlite"), file.name  # ours; public domain


def test_info_says_that_cuda_has_never_run(windows):
    assert "CUDA on Windows has never run on a real machine" in windows("info").stdout
    report = json.loads(windows("info", "--json").stdout)
    assert "never run" in report["caveat"]
    assert report["paths"]["glsl"]["available"]
    assert "nvcuda.dll" in report["paths"]["cuda"]["reason"]
    assert "caveat" not in json.loads(linux("info", "--json").stdout)


@pytest.mark.parametrize("view", ["sky", "ball"])
def test_the_viewer_draws_linuxs_picture(windows, tmp_path, view):
    options = ["--headless", "--no-hud", "--window", "320x180", "--size", 128, "--view", view]
    windows(*options, "--screenshot", f"{NAME}.png")
    on_linux(*options, "--screenshot", tmp_path / "linux.png")
    assert skies.read(tmp_path / "linux.png").std() > 20
    assert codes_apart(tmp_path / f"{NAME}.png", tmp_path / "linux.png") <= 1


def test_the_viewer_takes_real_keys(start, environment, compass, tmp_path):
    skies.write_flat(tmp_path / "next.png", (10, 10, 200))
    with start(compass, *WINDOW, "--json") as process:
        window = desktop.Window(environment["DISPLAY"], process)
        window.expect("wine", shows(SIZE, path="glsl"))
        assert window.title() == f"{compass} - glsl - Skybridge"
        window.do("key", "h", "Right", "Right")
        window.expect("wine-turned", shows(SIZE, (10, 0)))
        window.do("key", "r", "mousemove", "--window", window.id, 400, 200, "mousedown", 1)
        window.do("sleep", 0.2, "mousemove", "--window", window.id, 240, 264, "mouseup", 1)
        window.expect("wine-dragged", shows(SIZE, np.degrees([2 * 160 / 640, 2 * 64 / 640])))
        window.do("key", "Next")
        window.expect("wine-next", lambda picture: (picture == (10, 10, 200)).all())
        summary, _ = window.quit()
    assert summary["panorama"] == "next.png"


def test_the_viewer_finds_its_place_in_the_folder_whatever_the_case(windows, tmp_path):
    for name in "abc":
        skies.write_flat(tmp_path / f"{name}.png", (10, 10, 200))
    options = ["--headless", "--window", "64x48", "--size", 8, "--frames", 3, "--json"]
    summary = json.loads(windows("B.PNG", *options, "--keys", "1:pagedown").stdout)
    assert summary["panorama"] == "c.png"


@pytest.mark.parametrize("extension", ["png", "jpg", "hdr", "exr", "ktx2", "dds"])
def test_convert_writes_and_reads_linuxs_pixels(windows, tmp_path, extension):
    ours, theirs = tmp_path / f"{NAME}.{extension}", tmp_path / f"linux.{extension}"
    windows("convert", SKY, "-o", ours.name, "--size", 64)
    on_linux("convert", SKY, "-o", theirs, "--size", 64)
    windows("convert", ours.name, "-o", "ours-back.png", "--from", "cross")
    on_linux("convert", theirs, "-o", tmp_path / "theirs-back.png", "--from", "cross")
    assert skies.read(tmp_path / "theirs-back.png").std() > 20
    assert codes_apart(tmp_path / "ours-back.png", tmp_path / "theirs-back.png") <= 1


@pytest.mark.parametrize("extension", ["tif", "jpg"])
def test_profiles_and_metadata_are_read_as_on_linux(windows, tmp_path, compass, extension):
    exif = Image.Exif()
    exif[0x0112] = 3  # upside down
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, green = profile.index(b"rXYZ"), profile.index(b"gXYZ")
    profile[red], profile[green] = profile[green], profile[red]
    file = tmp_path / f"in.{extension}"
    Image.open(tmp_path / compass).save(file, exif=exif, icc_profile=bytes(profile))
    windows("convert", file.name, "-o", "ours.png", "--to", "panorama")
    on_linux("convert", file, "-o", tmp_path / "theirs.png", "--to", "panorama")
    assert codes_apart(tmp_path / compass, tmp_path / "theirs.png") > 100
    assert codes_apart(tmp_path / "ours.png", tmp_path / "theirs.png") <= 1


def test_a_batch_takes_wildcards_and_long_paths_and_survives_a_bad_file(windows, tmp_path, compass):
    shutil.copy(tmp_path / compass, tmp_path / "b.png")
    Image.open(tmp_path / compass).save(tmp_path / "whole.jpg")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.jpg").read_bytes()[:999])
    deep = ["d" * 100] * 3
    output = "\\".join([*deep, "{name}_{face}.jpg"])
    result = windows("convert", "*.png", "-o", output, "--size", 16, status=1)
    assert "cut.png" in result.stderr and "cut short" in result.stderr
    names = sorted(file.name for file in tmp_path.joinpath(*deep).iterdir())
    assert [name.split("_")[0] for name in names] == ["b"] * 6 + [NAME] * 6


def test_nothing_is_overwritten_by_another_name(windows, tmp_path, compass):
    before = (tmp_path / compass).read_bytes()
    os.link(tmp_path / compass, tmp_path / "link.png")
    for name in (compass.upper(), "link.png", f"x\\..\\{compass}"):
        assert f"{compass} is an input" in windows("convert", compass, "-o", name, status=2).stderr
    windows("convert", compass, "-o", "new.png", "--trace", "NEW.PNG", status=2)
    assert (tmp_path / compass).read_bytes() == before
    assert len(list(tmp_path.iterdir())) == 2


def test_ctrl_c_stops_the_viewer_and_keeps_its_trace(start, environment, compass, tmp_path):
    with start(compass, *WINDOW, "--trace", "trace.json") as process:
        desktop.Window(environment["DISPLAY"], process).expect("wine", shows(SIZE, path="glsl"))
        process.send_signal(signal.SIGINT)  # which Wine turns into a console's event
        assert "interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]


def test_bench_measures_glsl(windows, tmp_path):
    report = json.loads(windows("bench", "--only", "frames", "--json", "--svg", "a.svg").stdout)
    assert report["frames"]["queue_full"]["glsl"]["frame"]["median_us"] > 0
    assert "nvcuda.dll" in report["paths"]["cuda"]["reason"]
    assert "glsl" in (tmp_path / "a.svg").read_text()


def test_graph_and_gaps_print_linuxs_text(windows, tmp_path):
    assert windows("graph").stdout == linux("graph").stdout
    export = made_captures.Export(tmp_path / f"{NAME} 100%.sqlite")
    export.kernel("空の色", (0, 100))
    export.kernel("café", (300, 400))
    export.write()
    for view in ("summary", "timeline"):
        command = ["gaps", export.path.name, "--view", view]
        expected = linux(*command, cwd=tmp_path, env={"LC_ALL": "C.UTF-8"}).stdout
        assert windows(*command).stdout == expected


def test_a_console_shows_unicode_and_has_no_explorer(unpacked, environment, tmp_path):
    def console(*arguments):
        """What the terminal got, without escape sequences or the spaces that some stand for."""
        ours, theirs = pty.openpty()
        command = ["wine", unpacked / "bin" / "skybridge.exe", "gaps", *arguments]
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        shown = b""
        with desktop.running(command, env=os.environ | environment, cwd=tmp_path, **streams):
            os.close(theirs)
            with contextlib.suppress(OSError):  # its end
                while chunk := os.read(ours, 4096):
                    shown += chunk
        os.close(ours)
        return re.sub(r"\x1b\[[?\d;]*\w|\s", "", shown.decode())

    export = made_captures.Export(tmp_path / "a.sqlite")
    export.kernel("café", (0, 100))
    export.kernel("café", (300, 400))
    export.write()
    assert "café" in console("a.sqlite")
    assert "cannotopenπé.json" in console("πé.json")
    assert "withoutthetimeline'sexplorer" in console("a.sqlite", "--view", "timeline")


@pytest.mark.parametrize(
    ("name", "start_of_file", "message"),
    [
        ("a.mp4", b"\0\0\0\x18ftypisom", "built without video"),
        ("a.webp", b"RIFF\0\0\0\0WEBPVP8 ", "libwebp, which this build left out"),
        ("a.heic", b"\0\0\0\x18ftypheic", "libheif, which this build left out"),
    ],
)
def test_what_is_left_out_says_so(windows, tmp_path, name, start_of_file, message):
    (tmp_path / name).write_bytes(start_of_file + bytes(100))
    assert message in windows(name, "--headless", status=1).stderr


def test_the_examples_run_as_far_as_they_can_without_cuda(windows, tmp_path):
    plain, graph = tmp_path / f"{NAME} plain.ppm", tmp_path / f"{NAME} graph.ppm"
    windows(plain.name, program="engine_plain")
    windows(graph.name, program="engine_graph")
    assert skies.read(plain).std() > 20
    assert codes_apart(plain, graph) == 0
    for program in ("particles", "sharpen"):
        assert "needs CUDA" in windows(SKY, "a.png", program=program, status=1).stderr
