#include <unistd.h>

#include "tests/library/stamp.h"

static __global__ void stamp(cudaSurfaceObject_t image, unsigned frame)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    surf2Dwrite(STAMP(frame, blockIdx.x, blockIdx.y), image, 4 * x, y);
}

extern "C" bool launch_stamp(cudaStream_t stream, cudaSurfaceObject_t image, unsigned frame)
{
    // Holds some frames back, so that a reader which did not wait would come first. A kernel that
    // sleeps does not do that.
    const cudaHostFn_t hold_back = [](void *) { usleep(10000); };
    if (frame % 20 == 0 && cudaLaunchHostFunc(stream, hold_back, nullptr) != cudaSuccess)
        return false;
    const dim3 cells(STAMP_CELLS, STAMP_CELLS), cell(STAMP_CELL_TEXELS, STAMP_CELL_TEXELS);
    stamp<<<cells, cell, 0, stream>>>(image, frame);
    return cudaGetLastError() == cudaSuccess;
}
