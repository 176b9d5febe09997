"""What DLPack leaves to each framework: which stream is the caller's, and how to make an array.

No framework is imported here: whoever has one of its arrays has imported it already.
"""

import sys
import threading
from collections.abc import Callable
from typing import Any

from skybridge import _arrays

# These take DLPack capsules, and the CUDA stream on which to use them.
Reader = Callable[[object, int], None]
Writer = Callable[[object, object, int], None]

CPU = 1  # DLPack's device type
LEGACY_STREAM = 1  # DLPack's number for CUDA's default stream, and CUDA's too
NO_WAIT = -1  # tells the exporter that we use its own stream


class Framework:
    """One array of some framework, which has been checked."""

    def __init__(self, module: Any, array: Any) -> None:
        self.module, self.array = module, array

    @property
    def wants_gradient(self) -> bool:
        return False

    def read(self, reader: Reader) -> None:
        """Afterwards, the caller may overwrite or free the array."""
        reader(self.export(self.array), self.stream())

    def derive(self, shape: tuple[int, ...], writer: Writer) -> Any:
        """Returns a new array of the same kind, type and device, which `writer` fills."""
        result = self.empty(shape)
        writer(self.export(self.array), self.export(result), self.stream())
        return result

    def stream(self) -> int:
        return 0

    def export(self, array: Any) -> object:
        return array.__dlpack__()

    def empty(self, shape: tuple[int, ...]) -> Any:
        return self.module.empty(shape, self.array.dtype)


class NumPy(Framework):
    def export(self, array: Any) -> object:
        # DLPack's first version has no read-only arrays, and counts strides in whole elements.
        fits = array.flags.writeable and array.flags.aligned
        return (array if fits else array.copy()).__dlpack__()


class CuPy(Framework):
    def stream(self) -> int:
        with self.array.device:
            return int(self.module.cuda.get_current_stream().ptr)

    def export(self, array: Any) -> object:
        return array.__dlpack__(stream=NO_WAIT)

    def empty(self, shape: tuple[int, ...]) -> Any:
        with self.array.device:
            return super().empty(shape)


class PyTorch(Framework):
    def __init__(self, module: Any, array: Any) -> None:
        if not (array.is_cuda or array.is_cpu):
            raise ValueError(f"got a tensor on {array.device}; it must be on the CPU or on CUDA")
        if array.layout != module.strided:
            raise TypeError(f"got a tensor of layout {array.layout}; it must be torch.strided")
        super().__init__(module, array)

    @property
    def wants_gradient(self) -> bool:
        return bool(self.array.requires_grad and self.module.is_grad_enabled())

    def stream(self) -> int:
        if not self.array.is_cuda:
            return 0
        return int(self.module.cuda.current_stream(self.array.get_device()).cuda_stream)

    def export(self, array: Any) -> object:
        # Tensor.__dlpack__ is slower, and refuses a tensor that is not on the current device.
        return self.module.utils.dlpack.to_dlpack(array.detach().resolve_neg())

    def empty(self, shape: tuple[int, ...]) -> Any:
        return self.array.new_empty(shape)


class Jax(Framework):
    """JAX has no current stream, and frees or donates memory with no regard for any but its own.

    So a kernel reads a copy that only we have, which is held until its stream has passed it.
    """

    held: list[tuple[object, object]] = []  # a mark in a stream, and a capsule
    lock = threading.Lock()

    def __init__(self, module: Any, array: Any) -> None:
        if isinstance(array, module.core.Tracer):
            raise TypeError(
                "got a JAX tracer; Skybridge is not differentiable, and cannot run under jit, "
                "grad or vmap: pass a concrete array"
            )
        devices = array.devices()
        if len(devices) != 1 or next(iter(devices)).platform not in ("cpu", "gpu", "cuda"):
            raise ValueError(f"got an array on {devices}; it must be on one CPU or CUDA device")
        super().__init__(module, array)

    def read(self, reader: Reader) -> None:
        self.read_on(LEGACY_STREAM, reader)

    def read_on(self, stream: int, reader: Reader) -> None:
        kind, device = self.array.__dlpack_device__()
        if kind == CPU:
            reader(self.array.__dlpack__(), 0)
            return
        capsule = self.array.copy().__dlpack__(stream=stream)
        reader(capsule, stream)
        with Jax.lock:
            Jax.held.append((_arrays.set_mark(device, stream), capsule))
            while Jax.held and _arrays.has_passed(Jax.held[0][0]):
                del Jax.held[0]

    def derive(self, shape: tuple[int, ...], writer: Writer) -> Any:
        (device,) = self.array.devices()
        memory = self.module.numpy.empty(shape, self.array.dtype, device=device)
        if memory.size == 0:
            return memory
        return self.module.dlpack.from_dlpack(JaxResult(self, memory, writer))


class JaxResult:
    """Fills its memory when JAX imports it, on the stream that JAX will then wait for."""

    def __init__(self, source: Jax, memory: Any, writer: Writer) -> None:
        self.source, self.memory, self.writer = source, memory, writer

    def __dlpack_device__(self) -> Any:
        return self.memory.__dlpack_device__()

    def __dlpack__(self, *, stream: int | None = None, **_: object) -> object:
        capsule: object = self.memory.__dlpack__(stream=stream)
        self.source.read_on(
            stream or LEGACY_STREAM, lambda ours, on: self.writer(ours, capsule, on)
        )
        return capsule


KINDS = (
    ("torch", "Tensor", PyTorch),
    ("numpy", "ndarray", NumPy),
    ("cupy", "ndarray", CuPy),
    ("jax", "Array", Jax),
)


def recognise(array: Any, name: str) -> Framework:
    for module_name, class_name, framework in KINDS:
        module = sys.modules.get(module_name)
        array_class: Any = getattr(module, class_name, ())
        if isinstance(array, array_class):
            if str(array.dtype).removeprefix("torch.") not in ("uint8", "float16", "float32"):
                raise TypeError(
                    f"got a {name} of {array.dtype}; it must be of uint8, float16 or float32"
                )
            return framework(module, array)
    raise TypeError(
        f"got {type(array).__name__} for the {name}; it must be a PyTorch, CuPy, JAX or NumPy array"
    )
