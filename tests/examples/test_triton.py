"""PTX from another compiler than nvcc runs as a pass."""

import numpy as np
import pytest
from conftest import TEST_BIN, require_path

ROWS, COLUMNS = 300, 1000


@pytest.fixture(scope="module")
def softmax():
    triton = pytest.importorskip("triton")
    import triton.language as tl
    from triton.backends.compiler import GPUTarget

    @triton.jit
    def softmax(source, target, columns, block: tl.constexpr):
        column = tl.arange(0, block)
        at = tl.program_id(0) * columns + column
        row = tl.load(source + at, mask=column < columns, other=-float("inf"))
        powers = tl.exp(row - tl.max(row, axis=0))
        tl.store(target + at, powers / tl.sum(powers, axis=0), mask=column < columns)

    types = {"source": "*fp32", "target": "*fp32", "columns": "i32", "block": "constexpr"}
    source = triton.compiler.ASTSource(softmax, types, {"block": 1024})
    return triton.compile(source, target=GPUTarget("cuda", 75, 32))


@pytest.mark.gpu
@pytest.mark.parametrize("how", ["inline", "cuda"])
def test_a_triton_kernel_equals_numpy(skybridge, softmax, tmp_path, how):
    require_path(how)
    warps, shared_bytes = softmax.metadata.num_warps, softmax.metadata.shared
    assert warps > 1 and shared_bytes > 0  # the warps add up through dynamic shared memory
    values = np.random.default_rng(1).normal(0, 3, (ROWS, COLUMNS)).astype(np.float32)
    values.tofile(tmp_path / "input")
    (tmp_path / "softmax.ptx").write_text(softmax.asm["ptx"])
    probe = TEST_BIN / "probe_triton"
    skybridge(how, ROWS, COLUMNS, warps, shared_bytes, program=probe, cwd=tmp_path)

    powers = np.exp(values.astype(float))
    result = np.fromfile(tmp_path / "output", np.float32).reshape(ROWS, COLUMNS)
    error = np.abs(result * powers.sum(axis=1, keepdims=True) / powers - 1).max()
    print(f"{how}: relative error at most {error:.2g}")
    assert error < 1e-5
