"""Each source file can be understood from those below it: none calls one that calls it back."""

import graphlib
import subprocess

import pytest
from conftest import PROGRAM


@pytest.mark.parametrize("archive", ["lib/libskybridge.a", "image/libsb_image.a"])
def test_calls_among_files_make_no_circle(archive):
    listing = subprocess.check_output(["nm", "-APg", PROGRAM.parent / archive], text=True)
    symbols = [line.rsplit("[", 1)[1].split()[:3] for line in listing.splitlines()]
    homes = {name: file for file, name, kind in symbols if kind != "U"}
    calls = [(file, homes[name]) for file, name, kind in symbols if kind == "U" and name in homes]
    assert len(calls) > 50
    order = graphlib.TopologicalSorter()
    for caller, callee in calls:
        order.add(caller, callee)
    order.prepare()  # raises CycleError, which names the files
