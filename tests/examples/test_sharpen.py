"""The example of docs/adding-a-pass.md: that it works, and that the page shows its real code."""

import re

import numpy as np
import pytest
from conftest import ROOT, TEST_BIN, paths, require_path
from PIL import Image

AMOUNT = 1.5


def to_light(codes):
    values = codes / 255
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_codes(light):
    light = np.clip(light, 0, 1)
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def sharpen(light):
    edged = np.pad(light, ((1, 1), (1, 1), (0, 0)), mode="edge")
    around = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
    return (1 + AMOUNT) * light - AMOUNT / 4 * around


def read(file):
    return np.asarray(Image.open(file).convert("RGB"), float)


@pytest.fixture
def noise(tmp_path):
    """Mid-tones, so that sharpening neither clips nor magnifies the rounding of dark codes."""
    file = tmp_path / "noise.png"
    pixels = np.random.default_rng(1).integers(130, 190, (2048, 4096, 3), np.uint8)
    Image.fromarray(pixels).save(file, compress_level=0)
    return file


@pytest.mark.gpu
@pytest.mark.parametrize("how", ["cuda", "inline"])
def test_the_kernel_sharpens_the_skybox_as_the_cpu_does(skybridge, noise, tmp_path, how):
    require_path(how)
    plain, sharp = tmp_path / "plain.png", tmp_path / "sharp.png"
    skybridge("view", noise, "--path=glsl", "--headless", "--no-hud", "--screenshot", plain)
    skybridge("--validate", noise, sharp, program=TEST_BIN / f"sharpen_{how}")

    expected = to_codes(sharpen(to_light(read(plain))))
    error, effect = np.abs(read(sharp) - expected), np.abs(read(plain) - expected)
    print(f"{how}: error mean {error.mean():.2f}, most {error.max():.2f}")
    print(f"with no kernel: mean {effect.mean():.2f}, most {effect.max():.2f}")
    # The plain picture is rounded to 8 bits. Sharpening such rounding alone, on the CPU, gives a
    # mean of 0.7 codes and at most 3.3; the halves in between add a little.
    assert error.mean() <= 1 and error.max() <= 5
    assert effect.mean() > 4 and effect.max() > 40


@pytest.mark.parametrize(("how", "cause"), [("cuda", "needs CUDA"), ("inline", "NVX")])
def test_without_nvidia_the_example_says_what_it_lacks(skybridge, noise, tmp_path, how, cause):
    if paths()[how]["available"]:
        pytest.skip(f"this machine has the {how} path")
    program = TEST_BIN / f"sharpen_{how}"
    (line,) = skybridge(noise, tmp_path / "a.png", program=program, status=1).stderr.splitlines()
    assert "'sharpen'" in line and cause in line


def test_the_page_shows_all_of_the_example():
    page = (ROOT / "docs" / "adding-a-pass.md").read_text()
    for language, name in [("c", "sharpen.c"), ("cuda", "sharpen.cu")]:
        blocks = re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)
        assert "\n".join(blocks) == (ROOT / "examples" / "sharpen" / name).read_text()
    (block,) = re.findall(r"^```cmake\n(.*?)^```", page, re.M | re.S)
    assert block in (ROOT / "examples" / "sharpen" / "CMakeLists.txt").read_text()


def test_the_example_synchronises_nothing():
    code = "".join(file.read_text() for file in (ROOT / "examples" / "sharpen").glob("sharpen.*"))
    assert code.count("SB_CUDA") == 1
    assert not re.search(r"(?i:barrier|semaphore|fence|wait|sync|layout)|\b(vk|cu)[A-Z]", code)
