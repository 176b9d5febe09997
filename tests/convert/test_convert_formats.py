"""WebP, AVIF and HEIC, and what counts as a picture."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from conftest import run
from cubes import (
    NEAREST,
    convert,
    cube_of,
    load,
    noise,
    panorama_directions,
    save,
    save_deep,
    save_radiance,
    to_linear,
)
from pictures import (
    DISPLAY_P3,
    SRGB_CURVE,
    assert_cube_shows,
    assert_refused,
    gpano,
    icc_profile,
    in_srgb,
    save_with_xmp,
    to_values,
)
from PIL import Image

SMOOTH = (127.5 + 100 * panorama_directions(128)).astype(np.uint8)
# AVIF is stored as luma and chroma even at its best, and rounded on the way in and out.
EXACT = {"a.webp": ({"lossless": True}, 0), "a.avif": ({"quality": 100, "subsampling": "4:4:4"}, 3)}


@pytest.fixture(autouse=True, scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    for name in EXACT:
        said = convert(save(folder / name, SMOOTH), "-o", folder / "out.png", status=None).stderr
        if "this build left out" in said:
            pytest.skip(said)


def save_heic(path, pixels, *options):
    if not shutil.which("heif-enc"):
        pytest.skip("heif-enc is not installed")
    plain = save_deep(path.with_suffix(".png"), pixels)
    best = ["-q", "100", "-p", "chroma=444"]
    subprocess.run(["heif-enc", *best, *options, plain, "-o", path], check=True)
    return path


@pytest.mark.parametrize("name", EXACT)
def test_alpha_orientation_profile_and_tags(tmp_path, name):
    source, (options, error) = tmp_path / name, EXACT[name]
    pixels = np.dstack([SMOOTH, SMOOTH[..., 0]])
    assert assert_cube_shows(save(source, pixels, **options), pixels, atol=error) == ""

    exif = Image.Exif()
    exif[0x0112] = 6
    assert_cube_shows(save(source, np.rot90(SMOOTH), exif=exif, **options), SMOOTH, atol=error)

    plain, _ = cube_of(save(source, SMOOTH, **options), *NEAREST)
    save(source, SMOOTH, icc_profile=icc_profile(DISPLAY_P3, SRGB_CURVE), **options)
    expected = 255 * to_values(in_srgb(to_linear(plain / 255), DISPLAY_P3))
    np.testing.assert_allclose(cube_of(source, *NEAREST)[0], expected, atol=0.75)

    save_with_xmp(source, SMOOTH[:32], gpano(128, 32, 128, 64, 0, 0), **options)
    sphere = np.dstack([SMOOTH, np.full((64, 128), 255)])
    sphere[32:] = 0
    assert_cube_shows(source, sphere, atol=error)


def test_lossy_webp(tmp_path):
    source = save(tmp_path / "a.webp", noise(32, 64))
    assert_cube_shows(source, load(source))


def test_heic(tmp_path):
    assert assert_cube_shows(save_heic(tmp_path / "a.heic", SMOOTH), SMOOTH, atol=3) == ""


def test_ten_bits_are_kept(tmp_path):
    code = 514  # between two values of 8 bits
    source = save_heic(tmp_path / "a.heic", np.full((64, 128, 3), code << 6, np.uint16), "-b", "10")
    assert_cube_shows(source, np.full((64, 128, 3), to_linear(code / 1023)), "exr", rtol=1e-3)


def test_an_hdr_avif_is_linear_light(tmp_path):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    planes = np.repeat(np.uint16([769, 512, 512]), 64 * 128)  # a grey of 1000 nits
    command = (
        "ffmpeg -v error -f rawvideo -s 128x64 -pix_fmt yuv444p10le -color_range pc -i - -crf 0"
    )
    tags = "setparams=range=pc:color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
    command += f" -vf {tags} a.avif"
    subprocess.run(command.split(), input=planes.tobytes(), cwd=tmp_path, check=True)
    assert_cube_shows(tmp_path / "a.avif", np.full((64, 128, 3), 1000 / 203), "exr", rtol=5e-3)


@pytest.mark.parametrize("name", EXACT)
def test_truncated_files(tmp_path, name):
    source = save(tmp_path / name, noise(64, 128))
    source.write_bytes(source.read_bytes()[:-500])
    assert_refused(source, "cut short")


def test_an_animation_is_refused(tmp_path):
    more = {"save_all": True, "append_images": [Image.new("RGB", (128, 64))]}
    assert_refused(save(tmp_path / "a.webp", SMOOTH, **more), "animated")


def test_a_library_is_loaded_only_for_a_file_that_needs_it(tmp_path):
    def loaded(*arguments):
        log = run(*arguments, env={"LD_DEBUG": "files"}).stderr
        return set(re.findall(r"file=lib(heif|lcms2|webpdemux)\.", log))

    assert loaded("info") == set()
    assert loaded("convert", save(tmp_path / "a.jpg", SMOOTH), "-o", tmp_path / "b.png") == set()
    assert loaded("convert", save(tmp_path / "a.avif", SMOOTH), "-o", tmp_path / "b.png") == {
        "heif"
    }


def test_the_viewer_and_convert_find_the_same_pictures(tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    for name in "a.avif", "b.WEBP":
        save(folder / name, SMOOTH)
    save(folder / "c.jfif", SMOOTH, format="JPEG")
    save_radiance(folder / "d.pic", SMOOTH / 100)
    save(folder / "a.dng", SMOOTH, format="TIFF")
    (folder / "a.xmp").write_text("<x/>")
    pictures = ["a.avif", "b.WEBP", "c.jfif", "d.pic"]

    result = json.loads(convert(folder, "-o", tmp_path / "{name}.png", "--json").stdout)
    assert [file["input"] for file in result["files"]] == [str(folder / name) for name in pictures]
    for steps in range(1, 5):
        keys = ",".join(f"{frame}:pagedown" for frame in range(steps))
        options = ["--headless", "--window", "16x16", "--no-hud", "--json", "--keys", keys]
        assert json.loads(run("view", folder, *options).stdout)["panorama"] == pictures[steps % 4]
