"""Shows PyTorch, CuPy, JAX and NumPy arrays, and makes cubes of them, without leaving the GPU."""

from skybridge._projection import to_cube, to_panorama, to_view
from skybridge._window import Window

__all__ = ["Window", "to_cube", "to_panorama", "to_view"]
