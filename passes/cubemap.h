// Fills a cube from an equirectangular panorama or another cube, by any of three paths.
#pragma once

#include "passes/sampling.h"

typedef enum sb_path {
    SB_PATH_CUDA,   // a CUDA stream writes Vulkan's exported image
    SB_PATH_GLSL,   // a compute shader in the graphics queue
    SB_PATH_INLINE, // the CUDA kernel, recorded into the Vulkan command buffer
    SB_PATH_COUNT,
} sb_path;

// By sb_path, and ending with NULL.
extern const char *const sb_path_names[SB_PATH_COUNT + 1];

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that callers write
typedef struct sb_cubemap_job {
    sb_path path;
    sb_resource *panorama;
    sb_cube cube;
    sb_rotation rotation;
    // What the panorama holds, as in sb_image. The cube then holds the same.
    bool linear;
    sb_alpha alpha;
    // Zeroed, the tuned thread group. Else powers of two, at least 4 wide, with up to 256 threads.
    VkExtent2D group;
    bool from_cube, shrunk; // as in sb_sampling_desc
    float rim;              // likewise
} sb_cubemap_job;

// Adds the fill, and a pass for each further mip, which is culled if nothing reads it.
void sb_add_cubemap(sb_graph *graph, const sb_cubemap_job *job);

// The kernels, for sb_graph_prepare_inline and for listing.
extern const sb_cuda_code cubemap_cu;
enum {
    SB_CUBEMAP_KERNEL_COUNT = 7
};
sb_kernel sb_cubemap_kernel(uint32_t index);
VkExtent3D sb_cubemap_blocks(uint32_t index, uint32_t face_size, VkExtent3D threads);
