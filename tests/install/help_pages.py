"""What the program says of itself in --help."""

import functools
import re

from conftest import run


@functools.cache
def commands():
    names = re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.MULTILINE)
    assert {"view", "info"} <= set(names)
    return names


@functools.cache
def options(command):
    """Each long option, and what its value is called, which is empty for a flag."""
    page = run(command, "--help").stdout
    return dict(re.findall(r"^  (?:-\w, )?(--[\w-]+) ?(\S*)", page, re.MULTILINE))
