"""Finds the examples' programs."""

import pytest
from conftest import PROGRAM


def example(name):
    program = PROGRAM.parent / "examples" / name
    if not program.exists():
        pytest.skip(f"{program} was not built")
    return program
