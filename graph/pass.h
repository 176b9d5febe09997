// What the author of a pass needs to know.
#pragma once

#include "cuda/kernel.h"
#include "gpu/pipeline.h"
#include "graph/plan.h"
#include "graph/resource.h"

typedef struct sb_use {
    sb_resource *resource;
    sb_access access;
    uint32_t first_mip;
    uint32_t mip_count; // 0 means 1

    // For SB_ACCESS_SAMPLED. Zeroed: linear filtering, clamped, values as they are stored.
    bool nearest;
    bool wrap_u;
    bool srgb;    // decode an RGBA8 image; other formats are not affected
    bool as_cube; // a samplerCube; otherwise a cube is six layers
} sb_use;

// A pass while it runs.
typedef struct sb_pass sb_pass;

enum {
    SB_MAX_PASS_DATA = 256
};

typedef struct sb_pass_desc {
    const char *name; // must outlive the graph
    sb_executor executor;
    sb_use uses[SB_MAX_USES]; // end at the first with no resource
    void (*run)(sb_pass *pass, const void *data);
    sb_blob data;
} sb_pass_desc;

// The three below bind the pass's sampled and storage uses, in order: to a shader as bindings 0, 1
// and so on, with `parameters` as its push constants; to a kernel as its first arguments (texture
// objects, surface objects and pointers), with `parameters` as its last.
//
// Programs are compiled at first use and kept. A failure is reported by sb_graph_submit.

void sb_pass_dispatch(sb_pass *pass, const sb_shader *shader, VkExtent3D groups,
                      sb_blob parameters);

// Draws into the pass's colour attachment.
void sb_pass_draw(sb_pass *pass, const sb_shader *shader, uint32_t vertex_count,
                  uint32_t instance_count, sb_blob parameters);

typedef struct sb_kernel {
    const sb_cuda_code *code;
    const char *name;
    VkExtent3D threads; // in a block
} sb_kernel;

// In a CUDA pass this launches into the stream. In a Vulkan pass it records the same kernel into
// the command buffer, which needs gpu/inline_kernel.h's extensions and takes images only.
void sb_pass_launch(sb_pass *pass, const sb_kernel *kernel, VkExtent3D blocks, sb_blob parameters);

// For Vulkan passes that record their own commands, such as copies. Touch only the use's mips: a
// shared cube may have more than were asked for (cuda/import.h).
typedef struct sb_binding {
    const sb_use *use;
    VkImage image;
    VkImageLayout layout;
    VkBuffer buffer;
} sb_binding;

VkCommandBuffer sb_pass_commands(const sb_pass *pass);
sb_binding sb_pass_binding(const sb_pass *pass, uint32_t use_index);

// How many groups of `group` threads cover `width` by `height`.
static inline VkExtent3D sb_groups_for(uint32_t width, uint32_t height, VkExtent3D group)
{
    return (VkExtent3D){SB_DIVIDE_UP(width, group.width), SB_DIVIDE_UP(height, group.height), 1};
}
