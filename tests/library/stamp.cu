#include "tests/library/stamp.h"

static __global__ void stamp(cudaSurfaceObject_t image, unsigned frame)
{
    __nanosleep(100000); // so that a reader which did not wait would come first
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    surf2Dwrite(STAMP(frame, blockIdx.x, blockIdx.y), image, 4 * x, y);
}

extern "C" bool launch_stamp(cudaStream_t stream, cudaSurfaceObject_t image, unsigned frame)
{
    const dim3 cells(STAMP_CELLS, STAMP_CELLS), cell(STAMP_CELL_TEXELS, STAMP_CELL_TEXELS);
    stamp<<<cells, cell, 0, stream>>>(image, frame);
    return cudaGetLastError() == cudaSuccess;
}
