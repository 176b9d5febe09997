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

// The texture unit takes a store of 16 bytes as quickly as one of 4, but fetches quickly only if
// neighbouring threads read neighbouring texels. So a block's threads fetch their columns and then
// trade texels, for each to store four that lie side by side. Threads beyond the face fetch too,
// since all must reach the barrier. Trading among four neighbours needs none, but is slower.
SB_FUNCTION void fill_rgba8_column(sb_images images, const sb_cube_parameters &p, int shape,
                                   sb_column c, int thread)
{
    static_assert(SB_COLUMN_TEXELS == 4);
    __shared__ uint4 quads[256]; // one for each thread
    unsigned *texels = &quads->x;
    const int width = blockDim.x;
    const int left = blockIdx.x * width, top = SB_COLUMN_TEXELS * blockIdx.y * blockDim.y;
    const sb_column_colors colors = fetch_column(images, p, shape, c);
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        texels[(c.j - top + k * c.gap) * width + c.i - left] = rgba8::pack(colors.rows[k]);
    __syncthreads();

    const int i = left + (4 * thread & (width - 1)), j = top + (4 * thread >> findLSB(width));
    if (j >= p.size)
        return;
    if (i + 4 <= p.size)
        surf2DLayeredwrite(quads[thread], images.cube, i * images.texel_bytes, j, c.face);
    else
        for (int k = 0; i + k < p.size; k++)
            surf2DLayeredwrite(texels[4 * thread + k], images.cube, (i + k) * images.texel_bytes, j,
                               c.face);
}

SB_FUNCTION void fill(int shape, sb_images images, const sb_cube_parameters &p)
{
    if (shape == SB_SHAPE_GENERAL) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        const int j = blockIdx.y * blockDim.y + threadIdx.y;
        if (i < p.size && j < p.size)
            fill_general(images, p, blockIdx.z, i, j);
        return;
    }
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    const sb_column column =
        find_column(blockIdx.z, blockIdx.x, blockIdx.y, blockDim.x, blockDim.y, thread);
    if (images.texel_bytes == 4)
        fill_rgba8_column(images, p, shape, column, thread);
    else
        fill_column(images, p, shape, column);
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
