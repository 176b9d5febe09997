// Lighting on the cuda and inline paths. Its twins are shaders/light_*.comp.
#include "cuda/texel.cuh"
#include "shaders/light_parameters.h"

#define SB_SHARED static __shared__
#define SB_UNROLL _Pragma("unroll")

struct sb_bound {
    const sb_light_parameters &p;
    cudaTextureObject_t source;
    float4 *tree;
    cudaSurfaceObject_t targets[SB_FILTER_LEVELS];
    bool flat; // the target is a table, not a cube
};

SB_FUNCTION vec4 fetch_texel(const sb_bound &bound, int face, int i, int j)
{
    const float unit = 1.0f / float(bound.p.source_size);
    return tex2DLayered<float4>(bound.source, (i + 0.5f) * unit, (j + 0.5f) * unit, face);
}

SB_FUNCTION vec4 load_cell(const sb_bound &bound, int index, int part)
{
    return bound.tree[2 * index + part];
}

SB_FUNCTION void store_cell(const sb_bound &bound, int index, int part, vec4 value)
{
    bound.tree[2 * index + part] = rgba32f::pack(value);
}

template <typename Texel>
SB_FUNCTION void write(const sb_bound &bound, int target, int face, int i, int j, Texel texel)
{
    const cudaSurfaceObject_t surface = target == 0   ? bound.targets[0]
                                        : target == 1 ? bound.targets[1]
                                        : target == 2 ? bound.targets[2]
                                                      : bound.targets[3];
    if (bound.flat)
        surf2Dwrite(texel, surface, i * int(sizeof texel), j);
    else
        surf2DLayeredwrite(texel, surface, i * int(sizeof texel), j, face);
}

SB_FUNCTION void store_texel(const sb_bound &bound, int target, int face, int i, int j, vec4 color)
{
    if (bound.p.texel_bytes == 4)
        write(bound, target, face, i, j, rgba8::pack(color));
    else if (bound.p.texel_bytes == 8)
        write(bound, target, face, i, j, rgba16f::pack(color));
    else
        write(bound, target, face, i, j, rgba32f::pack(color));
}

#include "shaders/light_brdf.h"
#include "shaders/light_filter.h"
#include "shaders/light_harmonics.h"
#include "shaders/light_tree.h"

extern "C" __global__ void light_tree(cudaTextureObject_t source, float4 *tree,
                                      sb_light_parameters p)
{
    build_tree({p, source, tree}, p, blockIdx.x, threadIdx.x);
}

extern "C" __global__ void light_mirror(cudaTextureObject_t source, cudaSurfaceObject_t level,
                                        sb_light_parameters p)
{
    const sb_bound bound = {p, source, nullptr, {level}};
    const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < p.sizes[0] && j < p.sizes[0])
        store_texel(bound, 0, blockIdx.z, i, j,
                    mean_texel(p, gather(bound, p, p.sizes[0], blockIdx.z, i, j).light));
}

extern "C" __global__ void light_filter(float4 *tree, cudaSurfaceObject_t level0,
                                        cudaSurfaceObject_t level1, cudaSurfaceObject_t level2,
                                        cudaSurfaceObject_t level3, sb_light_parameters p)
{
    filter_levels({p, 0, tree, {level0, level1, level2, level3}}, p, blockIdx.z,
                  blockIdx.y * SB_FILTER_TILES_A_ROW + blockIdx.x, threadIdx.x);
}

extern "C" __global__ void light_harmonics(float4 *tree, cudaSurfaceObject_t table,
                                           sb_light_parameters p)
{
    project_harmonic({p, 0, tree, {table}, true}, p, threadIdx.x);
}

extern "C" __global__ void light_brdf(cudaSurfaceObject_t table, sb_light_parameters p)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
    if (i < p.sizes[0] && j < p.sizes[0])
        integrate_brdf({p, 0, nullptr, {table}, true}, p, i, j);
}
