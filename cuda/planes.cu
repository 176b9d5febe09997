// The cuda and inline paths from a video's planes. Their twin is shaders/planes.glsl.
#include "cuda/texel.cuh"
#include "shaders/planes_parameters.h"

struct sb_images {
    cudaSurfaceObject_t result;
    const int *words;
    const sb_planes_parameters &parameters;
    bool is_cube; // a constant in each kernel
};

SB_FUNCTION int word_at(sb_images images, int index)
{
    return __ldg(images.words + index);
}

SB_FUNCTION sb_planes_parameters parameters_of(sb_images images)
{
    return images.parameters;
}

template <typename texel> SB_FUNCTION void write(sb_images images, int face, int i, int j, texel t)
{
    if (images.is_cube)
        surf2DLayeredwrite(t, images.result, i * sizeof t, j, face);
    else
        surf2Dwrite(t, images.result, i * sizeof t, j);
}

SB_FUNCTION unsigned pack_shorts(float low, float high)
{
    return __float2uint_rn(low * 65535.0f) | __float2uint_rn(high * 65535.0f) << 16;
}

SB_FUNCTION void store(sb_images images, int face, int i, int j, vec4 c)
{
    if (images.parameters.flags & SB_PLANES_TO_HALVES)
        write(images, face, i, j, rgba16f::pack(c));
    else if (images.parameters.flags & SB_PLANES_TO_SHORTS)
        write(images, face, i, j, make_uint2(pack_shorts(c.x, c.y), pack_shorts(c.z, c.w)));
    else
        write(images, face, i, j, rgba8::pack(c));
}

#include "shaders/planes_math.h"

#define KERNEL(name, shape)                                                             \
    extern "C" __global__ void name(cudaSurfaceObject_t result, const int *words,       \
                                    sb_planes_parameters parameters)                    \
    {                                                                                   \
        fill_from_planes({result, words, parameters, shape != SB_SHAPE_GENERAL}, shape, \
                         blockIdx.x *blockDim.x + threadIdx.x,                          \
                         blockIdx.y * blockDim.y + threadIdx.y);                        \
    }

KERNEL(planes_upright, SB_SHAPE_UPRIGHT)
KERNEL(planes_tilted, SB_SHAPE_TILTED)
KERNEL(planes_panorama, SB_SHAPE_GENERAL)

// NVDEC's memory is CUDA's alone, so Vulkan reads a copy.
extern "C" __global__ void copy_planes(uint4 *copy, const uint4 *planes, size_t count)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        copy[i] = planes[i];
}
