from skybridge._shapes import Axes

CUBE: int
PANORAMA: int
VIEW: int

def project(
    source: tuple[object, Axes],
    result: tuple[object, Axes],
    stream: int,
    surface: int,
    rotation: tuple[float, float, float],
    look: tuple[float, float],
    fov: float,
    /,
) -> None: ...
def set_mark(device: int, stream: int, /) -> object: ...
def has_passed(mark: object, /) -> bool: ...
