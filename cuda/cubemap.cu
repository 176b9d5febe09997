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

#include "shaders/cube_column.h"
#include "shaders/cube_filters.h"

SB_FUNCTION void fill(int shape, sb_images images, const sb_cube_parameters &p)
{
    const int rows = shape == SB_SHAPE_UPRIGHT ? SB_COLUMN_TEXELS : 1;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int j = rows * blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= p.size || j >= p.size)
        return;
    if (shape == SB_SHAPE_UPRIGHT)
        fill_column(images, p, blockIdx.z, i, j, blockDim.y);
    else if (shape == SB_SHAPE_TILTED)
        fill_tilted(images, p, i, j);
    else
        fill_general(images, p, blockIdx.z, i, j);
}

// The texture unit takes a store of 16 bytes as quickly as one of 4, but fetches quickly only if
// neighbouring threads read neighbouring texels. So a block's threads fetch their columns and then
// trade texels, for each to store four that lie side by side.
// A block has at most 256 threads, and its sides are powers of two, with a width of at least 4.
extern "C" __global__ void cubemap_upright_rgba8(cudaTextureObject_t panorama,
                                                 cudaSurfaceObject_t cube, sb_cube_parameters p)
{
    static_assert(SB_COLUMN_TEXELS == 4);
    __shared__ uint4 quads[256];
    unsigned *texels = &quads->x;
    const int face = blockIdx.z, left = blockIdx.x * blockDim.x, top = 4 * blockIdx.y * blockDim.y;
    const int count = blockDim.x * blockDim.y, index = threadIdx.y * blockDim.x + threadIdx.x;
    const sb_column column = fetch_column({panorama, cube, 4}, p, face, left + threadIdx.x,
                                          top + threadIdx.y, blockDim.y);
    for (int k = 0; k < 4; k++)
        texels[k * count + index] = rgba8::pack(column.colors[k]);
    __syncthreads();

    const int i = left + (4 * index & (blockDim.x - 1));
    const int j = top + (4 * index >> findLSB(blockDim.x)), row = upright_row(p, face, j);
    if (j >= p.size)
        return;
    if (i + 4 <= p.size)
        surf2DLayeredwrite(quads[index], cube, 4 * i, row, face);
    else
        for (int k = 0; i + k < p.size; k++)
            surf2DLayeredwrite(texels[4 * index + k], cube, 4 * (i + k), row, face);
}

#define KERNEL(name, shape, texel_bytes)                                                    \
    extern "C" __global__ void name(cudaTextureObject_t panorama, cudaSurfaceObject_t cube, \
                                    sb_cube_parameters parameters)                          \
    {                                                                                       \
        fill(shape, {panorama, cube, texel_bytes}, parameters);                             \
    }

KERNEL(cubemap_upright_rgba16f, SB_SHAPE_UPRIGHT, 8)
KERNEL(cubemap_tilted_rgba8, SB_SHAPE_TILTED, 4)
KERNEL(cubemap_tilted_rgba16f, SB_SHAPE_TILTED, 8)
KERNEL(cubemap_general_rgba8, SB_SHAPE_GENERAL, 4)
KERNEL(cubemap_general_rgba16f, SB_SHAPE_GENERAL, 8)
KERNEL(cubemap_general_rgba32f, SB_SHAPE_GENERAL, 16)
