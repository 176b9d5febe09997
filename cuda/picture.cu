// A panorama or a flat view, on the cuda and inline paths. Their twin is shaders/picture.comp.
#include "cuda/texel.cuh"

struct sb_images {
    cudaTextureObject_t source;
    cudaSurfaceObject_t picture;
    int texel_bytes;
};

SB_FUNCTION vec4 fetch(sb_images images, vec2 uv)
{
    return tex2D<float4>(images.source, uv.x, uv.y);
}

SB_FUNCTION void store(sb_images images, int, int i, int j, vec4 color)
{
    if (images.texel_bytes == 4)
        surf2Dwrite(rgba8::pack(color), images.picture, 4 * i, j);
    else if (images.texel_bytes == 8)
        surf2Dwrite(rgba16f::pack(color), images.picture, 8 * i, j);
    else
        surf2Dwrite(rgba32f::pack(color), images.picture, 16 * i, j);
}

#include "shaders/cube_math.h"

#include "shaders/cube_filters.h"

extern "C" __global__ void picture(cudaTextureObject_t source, cudaSurfaceObject_t result,
                                   sb_cube_parameters p)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < p.size && j < p.height)
        fill_general({source, result, p.texel_bytes}, p, 4, i, j);
}
