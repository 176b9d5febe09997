"""A window that shows arrays."""

import importlib
import threading
import weakref
from typing import Any

from skybridge._frameworks import recognise
from skybridge._shapes import check_size, find_layout


class Window:
    """A window with a thread of its own, which shows the newest picture that it has been given.

    `size` is (width, height). A headless window needs no display, and is seen only by `screenshot`.
    The window closes when the user closes it, when nothing refers to it, or when Python exits. Any
    thread may use it.
    """

    def __init__(
        self, title: str = "Skybridge", size: tuple[int, int] = (1280, 720), headless: bool = False
    ) -> None:
        if not isinstance(title, str):
            raise TypeError(f"got {title!r} for the title; it must be a string")
        size = check_size(size)
        from skybridge import _windows  # only now, since nothing else needs GLFW

        self._native = _windows
        self._handle = _windows.open(title, size, headless)
        self._shooting = threading.Lock()
        # This runs at exit too, while the drivers are still whole.
        weakref.finalize(self, _windows.close, self._handle)

    @property
    def is_open(self) -> bool:
        return self._native.is_open(self._handle)

    def show(self, picture: object) -> None:
        """Shows an array of shape (H, W), (H, W, C) or (C, H, W), where C is 1, 3 or 4.

        It holds sRGB values: uint8, or float16 or float32 from 0 to 1. A fourth channel is ignored.
        A CUDA array is read on the caller's stream. This waits for neither the GPU nor the display,
        and the array may be overwritten at once. A closed window drops the picture.
        """
        self._send(picture, "picture")

    def show_sky(self, panorama: object) -> None:
        """As `show`, for an equirectangular panorama. Drag to turn, and scroll to zoom."""
        self._send(panorama, "panorama")

    def screenshot(self) -> Any:
        """Waits for the last picture, and returns the window as NumPy's (H, W, 3) of uint8."""
        numpy = importlib.import_module("numpy")
        with self._shooting:
            width, height, pixels = self._native.screenshot(self._handle)
        return numpy.frombuffer(pixels, numpy.uint8).reshape(height, width, 4)[..., :3].copy()

    def close(self) -> None:
        self._native.close(self._handle)

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _send(self, array: object, name: str) -> None:
        framework = recognise(array, name)
        axes = find_layout(tuple(framework.array.shape), name, is_cube=False, may_batch=False).axes
        is_sky = name == "panorama"
        framework.read(
            lambda capsule, stream: self._native.show(self._handle, (capsule, axes), stream, is_sky)
        )
