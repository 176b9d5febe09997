"""Drives the viewer's window on an X display, as a user would."""

import contextlib
import ctypes
import json
import os
import shutil
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image


def wait_for(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def rests(pid):
    before = processor_seconds(pid)
    time.sleep(0.5)
    return processor_seconds(pid) - before <= 0.02


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()


@contextlib.contextmanager
def xvfb():
    require("Xvfb")
    command = ["Xvfb", "-displayfd", 1, "-screen", 0, "1024x640x24", "-extension", "GLX"]
    command.append("-noreset")
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().strip()


@contextlib.contextmanager
def server():
    """A server with no GLX and no window manager. SKYBRIDGE_TEST_DISPLAY names one that runs."""
    if name := os.environ.get("SKYBRIDGE_TEST_DISPLAY"):
        # A server resets when its last client leaves, and turns away any that comes meanwhile.
        with connection(name):
            yield name
    else:
        with xvfb() as name:
            yield name


@contextlib.contextmanager
def connection(name):
    """Gives Xlib, and an open display."""
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(wait_for(lambda: xlib.XOpenDisplay(name.encode())))
    try:
        yield xlib, display
    finally:
        xlib.XCloseDisplay(display)


class Window:
    def __init__(self, display, process):
        self.display, self.process = display, process
        search = ["search", "--onlyvisible", "--pid", process.pid]
        self.id = wait_for(lambda: self.do(*search)).split()[0]
        self.do("windowfocus", "--sync", self.id)

    def tool(self, *command):
        assert self.process.poll() is None, self.process.communicate()[1]
        environment = {**os.environ, "DISPLAY": self.display}
        command = list(map(str, command))
        return subprocess.run(
            command, env=environment, capture_output=True, timeout=30, check=False
        ).stdout

    def do(self, *arguments):
        return self.tool("xdotool", *arguments).decode().strip()

    def title(self):
        return self.do("getwindowname", self.id)

    def picture(self):
        """What the X server shows in the window; one black pixel if it shows none."""
        dump = self.tool("xwd", "-silent", "-nobdrs", "-id", self.id)
        if len(dump) < 100:
            return np.zeros((1, 1, 3))
        header = struct.unpack(">25I", dump[:100])
        width, height, row_bytes = header[4], header[5], header[12]
        pixels = dump[-height * row_bytes :]
        layout = "BGRX" if header[11] == 32 else "BGR"
        image = Image.frombytes("RGB", (width, height), pixels, "raw", layout, row_bytes)
        return np.asarray(image).astype(float)

    def expect(self, name, condition):
        """Waits for a picture that meets the condition, and keeps the last that it saw."""
        seen = [None]

        def met():
            seen[0] = self.picture()
            return condition(seen[0])

        try:
            wait_for(met)
        finally:
            if (kept := os.environ.get("SKYBRIDGE_TEST_PICTURES")) and seen[0] is not None:
                Path(kept).mkdir(parents=True, exist_ok=True)
                Image.fromarray(seen[0].astype(np.uint8)).save(Path(kept) / f"window-{name}.png")

    def quit(self):
        """Gives the summary and the messages."""
        self.do("key", "Escape")
        summary, messages = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, messages
        return json.loads(summary), messages

    def drop(self, file):
        with connection(self.display) as (x, display):
            self.offer(x, display, file)

    def offer(self, x, display, file):
        """Plays a file manager's part in the XDND protocol."""
        long = ctypes.c_long
        root, target = x.XDefaultRootWindow(display), int(self.id)
        source = x.XCreateSimpleWindow(display, long(root), 0, 0, 1, 1, 0, long(0), long(0))

        def atom(name):
            return x.XInternAtom(display, name.encode(), 0)

        def send(window, kind, *fields):
            # An XEvent, as longs: its type, three that Xlib fills in, and then its own fields.
            x.XSendEvent(display, long(window), 0, long(0), (long * 24)(kind, 0, 0, 0, *fields))
            x.XFlush(display)

        client_message, selection_request, selection_notify = 33, 30, 31
        uris = atom("text/uri-list")
        x.XSetSelectionOwner(display, long(atom("XdndSelection")), long(source), long(0))
        send(target, client_message, target, atom("XdndEnter"), 32, source, 5 << 24, uris)
        send(target, client_message, target, atom("XdndDrop"), 32, source)
        event = (long * 24)()
        wait_for(lambda: x.XCheckTypedEvent(display, selection_request, event))
        requestor, selection, wanted, place, when = event[5:10]
        text = file.as_uri().encode() + b"\r\n"
        x.XChangeProperty(display, long(requestor), long(place), long(uris), 8, 0, text, len(text))
        send(requestor, selection_notify, requestor, selection, wanted, place, when)
        wait_for(lambda: x.XCheckTypedEvent(display, client_message, event))  # XdndFinished


@contextlib.contextmanager
def viewer(display, *arguments, program=PROGRAM, env=None):
    require("xdotool", "xwd")
    environment = {**os.environ, "DISPLAY": display, **(env or {})}
    environment.pop("WAYLAND_DISPLAY", None)
    command = [program, "view", "--validate", "--json", *arguments]
    pipe = subprocess.PIPE
    with running(command, env=environment, stdout=pipe, stderr=pipe) as process:
        yield Window(display, process)
