"""What an array's axes mean, and checks of sizes and angles."""

import functools
import numbers
from typing import NamedTuple, SupportsIndex

MAX_EXTENT = 32768
CHANNEL_COUNTS = (1, 3, 4)

# Which axis is the item, the face, the row, the column and the channel; -1 if there is none.
Axes = tuple[int, int, int, int, int]


class Layout(NamedTuple):
    """Pictures or cubes. `batch` and the channels hold one size, or none if there is no axis."""

    batch: tuple[int, ...]
    is_cube: bool
    channels_before: tuple[int, ...]
    height: int
    width: int
    channels_after: tuple[int, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        outer = self.batch + (6,) * self.is_cube + self.channels_before
        return (*outer, self.height, self.width, *self.channels_after)

    @property
    def axes(self) -> Axes:
        row = len(self.batch) + self.is_cube + len(self.channels_before)
        item = 0 if self.batch else -1
        face = len(self.batch) if self.is_cube else -1
        channel = row - 1 if self.channels_before else row + 2 if self.channels_after else -1
        return item, face, row, row + 1, channel


@functools.lru_cache
def find_layout(shape: tuple[int, ...], name: str, *, is_cube: bool, may_batch: bool) -> Layout:
    """Where both readings fit, the channels are last."""
    batch = shape[:1] if may_batch and len(shape) == 4 + is_cube else ()
    faces, picture = shape[len(batch) :][:is_cube], shape[len(batch) + is_cube :]
    layouts = []
    if len(picture) == 2:
        layouts.append(Layout(batch, is_cube, (), picture[0], picture[1], ()))
    if len(picture) == 3 and picture[2] in CHANNEL_COUNTS:
        layouts.append(Layout(batch, is_cube, (), picture[0], picture[1], picture[2:]))
    if len(picture) == 3 and picture[0] in CHANNEL_COUNTS:
        layouts.append(Layout(batch, is_cube, picture[:1], picture[1], picture[2], ()))
    for layout in layouts:
        if is_cube and (faces != (6,) or layout.height != layout.width):
            continue
        if not (0 < layout.height <= MAX_EXTENT and 0 < layout.width <= MAX_EXTENT):
            raise ValueError(
                f"got a {name} of shape {shape}; its height and width must be 1 to {MAX_EXTENT}"
            )
        return layout

    taken = (
        "(6, N, N), (6, N, N, C) or (6, C, N, N)" if is_cube else "(H, W), (H, W, C) or (C, H, W)"
    )
    batches = ", and with channels it may have a batch axis first" if may_batch else ""
    raise ValueError(
        f"got a {name} of shape {shape}; it must be {taken}, where C is 1, 3 or 4{batches}"
    )


def check_extent(value: object, name: str) -> int:
    if not isinstance(value, SupportsIndex) or isinstance(value, bool):
        raise TypeError(f"got {value!r} for {name}; it must be a whole number")
    if not 0 < value.__index__() <= MAX_EXTENT:
        raise ValueError(f"got {value!r} for {name}; it must be from 1 to {MAX_EXTENT}")
    return value.__index__()


def check_pair(value: object, name: str, form: str) -> tuple[object, object]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise TypeError(f"got {value!r} for {name}; it must be {form}")
    return value[0], value[1]


def check_size(size: object) -> tuple[int, int]:
    width, height = check_pair(size, "size", "(width, height)")
    return check_extent(width, "the width"), check_extent(height, "the height")


def check_degrees(value: object, name: str, least: float = -1e6, most: float = 1e6) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"got {value!r} for {name}; it must be a number of degrees")
    if not least <= float(value) <= most:
        raise ValueError(f"got {value!r} for {name}; it must be from {least:g} to {most:g} degrees")
    return float(value)
