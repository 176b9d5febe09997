"""What holds for every command."""

import subprocess

import pytest
from conftest import PROGRAM, ROOT, run
from help_pages import commands, options

NO_DEVICES = {"VK_ICD_FILENAMES": "/nonexistent", "DISPLAY": None, "WAYLAND_DISPLAY": None}


def refusal(*arguments, status=2):
    """The one line with which the program turns the arguments down."""
    result = run(*arguments, status=status, env=NO_DEVICES)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("skybridge: ")
    return line


def test_every_command_has_help_and_a_version_that_need_no_device():
    version = (ROOT / "lib" / "VERSION").read_text().strip()
    for words in [[], *([command] for command in commands())]:
        page = run(*words, "--help", env=NO_DEVICES)
        assert page.stdout.startswith("Usage: skybridge ")
        assert page.stderr == ""
        assert run(*words, "-h").stdout == page.stdout
        assert run(*words, "--version", env=NO_DEVICES).stdout == f"skybridge {version}\n"


def test_a_mistyped_command_gets_a_suggestion():
    for command in commands():
        swapped = command[0] + command[2] + command[1] + command[3:]
        assert f"did you mean '{command}'?" in refusal(swapped)


def test_a_mistyped_option_gets_a_suggestion():
    for command in commands():
        for option in options(command):
            assert f"did you mean {option}?" in refusal(command, option[:3] + option[2:])
        assert f"{command} --help" in refusal(command, "--nothing-like-it")


def test_a_value_is_given_exactly_where_one_is_taken():
    for command in commands():
        for option, value in options(command).items():
            if value:
                assert f"{option} needs a value" in refusal(command, option)
                assert option in refusal(command, option, "")
            else:
                assert f"{option} takes no value" in refusal(command, f"{option}=1")


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("--size", ["12x", "0", "-1", "1.5", "1e2", " 8", "0x10", "32769", "4294967297"]),
        ("--cubes", ["0", "4", "two"]),
        ("--frames", ["-1", "3 ", "99999999999999999999"]),
        ("--yaw", ["nan", "inf", "1e999", "9O", "1,5"]),
        ("--pitch", ["nan", "-"]),
        ("--roll", ["-inf", "1..2"]),
        ("--fov", ["0", "180", "90deg"]),
        ("--look", ["10", "10,", "10,nan", "1,2,3"]),
        ("--window", ["640", "640x", "0x480", "640x480x2", "-640x480"]),
        ("--exposure", ["nan", "automatic"]),
        ("--path", ["opencl", "glsl "]),
    ],
)
def test_values_are_checked_whole(option, values):
    takers = [command for command in commands() if option in options(command)]
    assert takers
    for command in takers:
        for value in values:
            assert option in refusal(command, option, value), (command, value)


def test_a_face_is_at_most_16384():
    """convert's --size may be a panorama's width, so tests/convert checks its faces."""
    takers = [c for c in commands() if "--size" in options(c) and c != "convert"]
    assert takers
    for command in takers:
        assert "--size" in refusal(command, "--size", "16385"), command


def test_a_spare_word_is_bad_usage():
    assert "'spare'" in refusal("info", "spare")
    assert "'b.jpg'" in refusal("a.jpg", "b.jpg")


def test_a_missing_file_is_a_failure_that_names_it(tmp_path):
    missing = tmp_path / "ciel d'été {1} 100%s.jpg"
    (line,) = run(missing, "--headless", "--path", "glsl", status=1).stderr.splitlines()
    assert str(missing) in line


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        result = subprocess.run([PROGRAM, "-h"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert "standard output" in result.stderr
