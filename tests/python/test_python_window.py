"""Window: headless, and under Xvfb."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from convert.cubes import panorama_directions
from package import (
    KINDS,
    TYPES,
    fetch,
    make,
    noise,
    run_script,
    sample,
    skybridge,
    start_script,
    torch_with_gpu,
    view_rays,
)
from view import desktop


@pytest.fixture(scope="module")
def window():
    with skybridge.Window(size=(64, 48), headless=True) as window:
        assert not window.screenshot().any()
        yield window


@pytest.fixture(scope="module")
def display():
    with desktop.server() as name:
        yield name


def shown(window, picture):
    window.show(picture)
    return window.screenshot()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", TYPES)
def test_every_layout_shows_exactly(window, kind, dtype):
    for channels in (1, 3, 4):
        codes, pixels = noise(48, 64, channels), noise(48, 64, channels, dtype=dtype)
        assert (shown(window, make(kind, pixels)) == codes[..., :3]).all()
        first = np.ascontiguousarray(np.moveaxis(pixels[::-1], -1, 0))
        assert (shown(window, make(kind, first)) == codes[::-1, :, :3]).all()


@pytest.mark.parametrize("kind", KINDS)
def test_any_strides(window, kind):
    array = make(kind, noise(200, 200, 4))
    views = [array[3:99:2, 7:199:3, 1:], array.swapaxes(0, 1)[:48, :64], array[:48, :64, 2]]
    if not kind.startswith("torch"):
        views.append(array[47::-1, 63::-1, 2::-1])
    for view in views:
        assert (shown(window, view) == np.atleast_3d(fetch(view))[..., :3]).all()


def test_floats_are_clamped_and_nan_is_black(window):
    for value, code in [(-1, 0), (np.inf, 255), (np.nan, 0), (1.5, 255)]:
        assert (shown(window, np.broadcast_to(np.float32(value), (48, 64))) == code).all()


@pytest.mark.parametrize("kind", KINDS)
def test_a_picture_is_fitted_whatever_its_size(window, kind):
    small = noise(12, 8, 3)
    expected = np.pad(small.repeat(4, 0).repeat(4, 1), [(0, 0), (16, 16), (0, 0)])
    assert (shown(window, make(kind, small)) == expected).all()
    checker = (np.indices((480, 640)).sum(0) % 2 * 255).astype(np.uint8)
    assert (shown(window, make(kind, checker)) == 188).all()  # half of white's light


@pytest.mark.parametrize("kind", KINDS)
def test_the_sky_is_the_view_ahead(window, kind):
    sky = ((panorama_directions(256) + 1) / 2).astype(np.float32)
    window.show_sky(make(kind, sky))
    assert np.abs(window.screenshot() - 255 * sample(sky, view_rays(64, 48, 90))).max() < 2


@pytest.mark.parametrize("shape", [(1, 1), (1, 64), (16384, 1)])
def test_a_sky_may_have_any_proportions(window, shape):
    window.show_sky(np.full(shape, 200, np.uint8))
    assert (window.screenshot() == 200).all()


def test_mistakes_leave_the_window_open(window):
    with pytest.raises(ValueError, match=r"\(2, 8, 8, 3\).*\(H, W, C\)"):
        window.show(noise(2, 8, 8, 3))
    with pytest.raises(TypeError, match="int64.*uint8"):
        window.show_sky(np.zeros((8, 16), np.int64))
    with pytest.raises(RuntimeError, match="no display.*headless=True"):
        skybridge.Window()
    assert (shown(window, np.full((3, 4), 9, np.uint8)) == 9).all()


def check_whole(window, show, count, size):
    """Picture n is all of the colour (n % 256, n // 256, 0). Returns how many were seen."""
    seen, done = [], threading.Event()

    def look():
        shot = window.screenshot()
        assert (shot == shot[0, 0]).all()
        seen.append(int(shot[0, 0, 0]) + 256 * int(shot[0, 0, 1]))
        assert shot[0, 0, 2] == 0

    def watch():
        while not done.is_set():
            look()

    window.show(np.zeros(size, np.uint8))
    with ThreadPoolExecutor() as pool:
        watcher = pool.submit(watch)
        try:
            number = 0
            while len(set(seen)) < count and not watcher.done():
                number += 1
                show(number % 65536)
        finally:
            done.set()
        watcher.result()
    look()
    assert seen[-1] == number % 65536
    assert number >= 65536 or seen == sorted(seen)


def test_each_frame_is_one_whole_picture(window):
    picture = np.empty((48, 64, 3), np.uint8)

    def show(number):
        picture[:] = number % 256, number // 256, 0
        window.show(picture)
        picture[:] = 255

    check_whole(window, show, 100, (48, 64))


@pytest.mark.gpu
@pytest.mark.parametrize("kind", ["torch", "cupy", "jax"])
def test_2000_frames_are_whole_though_overwritten_at_once(window, kind):
    # The window averages all of these pixels.
    picture = make(kind, np.zeros((768, 1024, 3), np.uint8))
    if kind == "jax":
        jax = pytest.importorskip("jax")
        fill = jax.jit(lambda old, colour: old * 0 + colour, donate_argnums=0)

        def show(number):
            nonlocal picture
            picture = fill(picture, np.array([number % 256, number // 256, 0], np.uint8))
            window.show(picture)
            picture = fill(picture, np.full(3, 255, np.uint8))
    else:
        cuda = pytest.importorskip(kind).cuda
        stream = cuda.Stream() if kind == "torch" else cuda.Stream(non_blocking=True)

        def show(number):
            with cuda.stream(stream) if kind == "torch" else stream:
                picture[..., 0], picture[..., 1], picture[..., 2] = number % 256, number // 256, 0
                window.show(picture)
                picture[...] = 255

    check_whole(window, show, 2000, (48, 64))


@pytest.mark.gpu
def test_torch_show_does_not_wait_and_outlives_its_tensor(window):
    torch = torch_with_gpu()
    with torch.cuda.stream(torch.cuda.Stream()):
        for sleep_cycles in (0, 2_000_000_000):  # the first round loads PyTorch's kernels
            torch.cuda._sleep(sleep_cycles)
            for code in range(1, 30):
                shape = (3 * code, 4 * code, 3)
                window.show(torch.full(shape, code / 255, device="cuda", requires_grad=True))
        assert not torch.cuda.current_stream().query()
    assert (window.screenshot() == 29).all()


def test_threads_may_show_while_the_window_closes():
    window = skybridge.Window(size=(8, 8), headless=True)

    def show(code):
        while window.is_open:
            window.show(np.full((8 * code, 8 * code), code, np.uint8))

    with ThreadPoolExecutor() as pool:
        with window:
            shows = [pool.submit(show, code) for code in (1, 2, 3)]
            assert all(np.ptp(window.screenshot()) == 0 for _ in range(20))
        assert [show.result() for show in shows] == [None] * 3
    window.show(noise(8, 8))
    window.close()
    with pytest.raises(RuntimeError, match="closed"):
        window.screenshot()


@pytest.mark.gpu
def test_exit_and_fork_with_windows_open():
    run_script("""
import os, threading
windows = [skybridge.Window(size=(8, 8), headless=True) for _ in range(2)]
if not os.fork():
    sys.exit(7 + windows[0].is_open)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 7
def show():
    while True:
        windows[0].show(np.zeros((64, 64), "f4"))
threading.Thread(target=show, daemon=True).start()
windows[0].screenshot()
""")


def test_ctrl_c_is_a_keyboard_interrupt():
    script = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
window = skybridge.Window(size=(8, 8), headless=True)
print()
while True:
    window.show(np.zeros((8, 8), "u1")), window.screenshot()
"""
    with start_script(script) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
    assert process.returncode == -signal.SIGINT


@pytest.mark.parametrize("kind", ["numpy", pytest.param("cupy", marks=pytest.mark.gpu)])
def test_two_windows_answer_the_user_while_python_is_busy(display, kind):
    desktop.require("xdotool", "xwd")
    pytest.importorskip(kind)
    script = f"""
import ctypes, {kind} as xp
hidden = skybridge.Window(size=(8, 8), headless=True)
flat, sky = skybridge.Window("flat", size=(64, 48)), skybridge.Window("sky", size=(200, 100))
flat.show(xp.full((3, 4), 77, "u1"))
sky.show_sky(xp.asarray(np.tile(np.arange(256, dtype="u1"), (128, 1))))
print()
ctypes.PyDLL(None).getchar()  # holds the GIL
print(flat.is_open, sky.is_open)
"""
    with start_script(script, DISPLAY=display) as process:
        try:
            process.stdout.readline()
            flat, sky = desktop.Window(display, process), desktop.Window(display, process)
            flat.id, sky.id = (flat.do("search", "--name", f"^{n}$") for n in ("flat", "sky"))
            flat.do("windowmove", "--sync", flat.id, 400, 300)
            flat.do("windowsize", flat.id, 80, 60)
            flat.expect("python-flat", lambda p: p.shape == (60, 80, 3) and (p == 77).all())
            sky.expect("python-sky", lambda p: p.shape[1] == 200 and abs(p[50, 100, 0] - 128) < 2)

            # A quarter of the width is half a radian, and a code is 1/256 of a turn.
            start, end = (("mousemove", "--window", sky.id, x, 50) for x in (100, 50))
            sky.do(*start, "sleep", 0.2, "mousedown", 1, *end, "sleep", 0.2, "mouseup", 1)
            sky.expect("python-drag", lambda p: abs(p[50, 100, 0] - 148) < 2)
            sky.do("click", "--repeat", 5, "--delay", 10, 4)
            sky.expect("python-zoom", lambda p: abs(p[50, -1, 0] - p[50, 0, 0] - 43) < 3)

            sky.do("windowfocus", "--sync", sky.id, "key", "Escape")
            desktop.wait_for(lambda: not flat.do("search", "--name", "^sky$"))
            flat.expect("python-left", lambda p: (p == 77).all())
            output, messages = process.communicate("\n", timeout=60)
        finally:
            process.kill()
    assert (output, process.returncode) == ("True False\n", 0), messages


def test_python_outlives_a_window_that_another_program_destroys(display):
    desktop.require("xdotool")
    script = """
import subprocess
doomed, other = (skybridge.Window(title, size=(64, 48)) for title in ("doomed", "other"))
subprocess.run(["xdotool", "search", "--sync", "--name", "^doomed$", "windowclose"], check=True)
doomed.close()
other.show(np.full((3, 4), 9, "u1"))
print(other.screenshot().min(), other.is_open)
"""
    assert run_script(script, DISPLAY=display) == "9 True\n"


def test_a_headless_window_is_silent_where_there_is_no_desktop(monkeypatch):
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    script = "import os; os.dup2(1, 2)\nskybridge.Window(headless=True).close()"
    assert run_script(script) == ""
