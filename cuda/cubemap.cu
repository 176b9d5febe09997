// The cuda and inline paths. Their twin is shaders/cubemap.comp.
#include "cuda/texel.cuh"

struct sb_images {
    cudaTextureObject_t panorama;
    cudaSurfaceObject_t cube;
    int texel_bytes; // a constant in each kernel, so store() keeps one branch
};

SB_FUNCTION vec4 fetch(sb_images images, vec2 uv)
{
    return tex2D<float4>(images.panorama, uv.x, uv.y);
}

SB_FUNCTION void store(sb_images images, int face, int i, int j, vec4 color)
{
    const int x_bytes = i * images.texel_bytes;
    if (images.texel_bytes == 4)
        surf2DLayeredwrite(rgba8::pack(color), images.cube, x_bytes, j, face);
    else if (images.texel_bytes == 8)
        surf2DLayeredwrite(rgba16f::pack(color), images.cube, x_bytes, j, face);
    else
        surf2DLayeredwrite(rgba32f::pack(color), images.cube, x_bytes, j, face);
}

#include "shaders/cube_math.h"

#include "shaders/cube_filters.h"

SB_FUNCTION void fill(int shape, sb_images images, const sb_cube_parameters &p)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= p.size || j >= p.size)
        return;
    if (shape == SB_SHAPE_UPRIGHT)
        fill_upright(images, p, i, j);
    else if (shape == SB_SHAPE_TILTED)
        fill_tilted(images, p, i, j);
    else
        fill_general(images, p, blockIdx.z, i, j);
}

#define KERNEL(name, shape, texel_bytes)                                                    \
    extern "C" __global__ void name(cudaTextureObject_t panorama, cudaSurfaceObject_t cube, \
                                    sb_cube_parameters parameters)                          \
    {                                                                                       \
        fill(shape, {panorama, cube, texel_bytes}, parameters);                             \
    }

KERNEL(cubemap_upright_rgba8, SB_SHAPE_UPRIGHT, 4)
KERNEL(cubemap_upright_rgba16f, SB_SHAPE_UPRIGHT, 8)
KERNEL(cubemap_tilted_rgba8, SB_SHAPE_TILTED, 4)
KERNEL(cubemap_tilted_rgba16f, SB_SHAPE_TILTED, 8)
KERNEL(cubemap_general_rgba8, SB_SHAPE_GENERAL, 4)
KERNEL(cubemap_general_rgba16f, SB_SHAPE_GENERAL, 8)
KERNEL(cubemap_general_rgba32f, SB_SHAPE_GENERAL, 16)
