"""Cubes, panoramas and flat views of arrays."""

from typing import TypeVar, cast

from skybridge import _arrays
from skybridge._frameworks import recognise
from skybridge._shapes import check_degrees, check_extent, check_pair, check_size, find_layout

Array = TypeVar("Array")


class Source:
    def __init__(self, array: object, name: str) -> None:
        self.framework = recognise(array, name)
        shape = tuple(self.framework.array.shape)
        self.layout = find_layout(shape, name, is_cube=name == "cube", may_batch=True)
        if self.framework.wants_gradient:
            raise ValueError(
                f"got a {name} that requires a gradient, and Skybridge is not differentiable; "
                f"pass {name}.detach()"
            )

    def project(
        self,
        surface: int,
        size: tuple[int, int],
        rotation: tuple[float, float, float],
        look: tuple[float, float] = (0, 0),
        fov: float = 0,
    ) -> object:
        yaw, pitch, roll = map(check_degrees, rotation, ("yaw", "pitch", "roll"))
        layout = self.layout._replace(
            is_cube=surface == _arrays.CUBE, width=size[0], height=size[1]
        )

        def write(source: object, result: object, stream: int) -> None:
            arrays = (source, self.layout.axes), (result, layout.axes)
            _arrays.project(*arrays, stream, surface, (yaw, pitch, roll), look, fov)

        return self.framework.derive(layout.shape, write)


def to_cube(
    panorama: Array, size: int | None = None, *, yaw: float = 0, pitch: float = 0, roll: float = 0
) -> Array:
    """Makes the faces +X, -X, +Y, -Y, +Z and -Z of an equirectangular panorama.

    (H, W, C) gives (6, size, size, C), and (C, H, W) gives (6, C, size, size). A batch axis may
    come first. `size` is by default W / 4. The angles are in degrees, as for `skybridge convert`.
    """
    source = Source(panorama, "panorama")
    size = check_extent(max(source.layout.width // 4, 1) if size is None else size, "size")
    return cast(Array, source.project(_arrays.CUBE, (size, size), (yaw, pitch, roll)))


def to_panorama(
    cube: Array,
    size: tuple[int, int] | None = None,
    *,
    yaw: float = 0,
    pitch: float = 0,
    roll: float = 0,
) -> Array:
    """The reverse of `to_cube`. `size` is (width, height), and by default (4 N, 2 N)."""
    source = Source(cube, "cube")
    face = source.layout.width
    size = check_size((4 * face, 2 * face) if size is None else size)
    return cast(Array, source.project(_arrays.PANORAMA, size, (yaw, pitch, roll)))


def to_view(
    panorama: Array,
    look: tuple[float, float] = (0, 0),
    fov: float = 90,
    size: tuple[int, int] = (1280, 720),
    *,
    yaw: float = 0,
    pitch: float = 0,
    roll: float = 0,
) -> Array:
    """Makes what a camera sees that turns `look` degrees (right, up) within the rotated panorama.

    `fov` is the angle across the view, and `size` its (width, height).
    """
    source = Source(panorama, "panorama")
    right, up = check_pair(look, "look", "(yaw, pitch)")
    look = check_degrees(right, "look's yaw"), check_degrees(up, "look's pitch", -90, 90)
    fov = check_degrees(fov, "fov", 1, 170)
    return cast(
        Array, source.project(_arrays.VIEW, check_size(size), (yaw, pitch, roll), look, fov)
    )
