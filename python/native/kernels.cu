// The kernels for CUDA arrays. Their twin is kernels_host.cpp.
#include <cuda_fp16.h>

#include "cuda/glsl.cuh"
#include "python/native/array.h"

SB_FUNCTION float half_to_float(uint16_t bits)
{
    return __half2float(__ushort_as_half(bits));
}

SB_FUNCTION uint16_t float_to_half(float value)
{
    return __half_as_ushort(__float2half_rn(value));
}

#include "python/native/kernels.cuh"

// Packing takes a thread a pixel. The rest take a thread a channel, and a block's axes follow the
// result's, so that a warp's accesses are consecutive whether the channels are first or last.
template <sb_array_kernel kernel, sb_element element> SB_FUNCTION void run(const sb_array_job &job)
{
    const bool planar = job.result.channel_bytes > job.result.column_bytes;
    const int channel = planar ? threadIdx.z : threadIdx.x;
    const int i =
        blockIdx.x * (planar ? blockDim.x : blockDim.y) + (planar ? threadIdx.x : threadIdx.y);
    const int j =
        blockIdx.y * (planar ? blockDim.y : blockDim.z) + (planar ? threadIdx.y : threadIdx.z);
    if (i < job.result.width && j < job.result.height)
        compute<kernel, element, kernel == SB_KERNEL_PACK ? 3 : 1>(job, blockIdx.z, channel, i, j);
}

// The bound lets a thread have registers enough to keep its loads in flight.
#define KERNEL(name, kernel, element)                    \
    extern "C" __global__ void __launch_bounds__(768, 1) \
        name(const __grid_constant__ sb_array_job job)   \
    {                                                    \
        run<kernel, element>(job);                       \
    }

#define KERNELS(name, kernel)                    \
    KERNEL(name##_byte, kernel, SB_ELEMENT_BYTE) \
    KERNEL(name##_half, kernel, SB_ELEMENT_HALF) \
    KERNEL(name##_float, kernel, SB_ELEMENT_FLOAT)

KERNELS(pack, SB_KERNEL_PACK)
KERNELS(upright, SB_KERNEL_UPRIGHT)
KERNELS(tilted, SB_KERNEL_TILTED)
KERNELS(view, SB_KERNEL_VIEW)
KERNELS(unwrap, SB_KERNEL_UNWRAP)
