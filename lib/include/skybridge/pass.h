// What the author of a pass needs to know.
#pragma once

#include "resource.h"

enum {
    SB_MAX_USES = 16,
    SB_MAX_COLOR_ATTACHMENTS = 8,
    SB_MAX_PASS_DATA = 512,
    SB_MAX_PUSH_BYTES = 128
};

typedef enum sb_executor {
    SB_VULKAN,
    SB_CUDA,
} sb_executor;

// How a pass uses a resource. A pass with an attachment draws, and any other computes. A CUDA pass
// has only sampled, storage and copy uses.
typedef enum sb_access {
    SB_ACCESS_NONE,
    SB_ACCESS_SAMPLED,
    SB_ACCESS_STORAGE_READ,
    SB_ACCESS_STORAGE_WRITE,
    SB_ACCESS_STORAGE_READ_WRITE,
    SB_ACCESS_COLOR_WRITE, // draws over every pixel
    SB_ACCESS_COLOR_BLEND, // draws onto what is there
    SB_ACCESS_COPY_READ,
    SB_ACCESS_COPY_WRITE,   // clears too
    SB_ACCESS_COLOR_CLEAR,  // draws onto the use's `clear`
    SB_ACCESS_DEPTH_CLEAR,  // tests and writes, starting from the far plane
    SB_ACCESS_DEPTH_UPDATE, // tests and writes, starting from what is there
    SB_ACCESS_DEPTH_READ,   // only tests
    SB_ACCESS_VERTEX,
    SB_ACCESS_INDEX,
    SB_ACCESS_INDIRECT,
} sb_access;

typedef struct sb_use {
    sb_resource *resource;
    sb_access access;
    uint32_t first_mip;
    uint32_t mip_count; // 0 means 1; VK_REMAINING_MIP_LEVELS means the rest

    // For SB_ACCESS_SAMPLED. Zeroed: linear filtering, clamped, values as they are stored.
    bool nearest;
    bool wrap_u;
    bool srgb;    // decode an RGBA8 image; other formats are not affected
    bool as_cube; // a samplerCube; otherwise a cube is six layers

    // A ring's copy from the last frame that used the ring, for reading. This frame's copy is then
    // an output, since the next frame will read it.
    bool previous;
    bool reversed_depth; // the far plane is 0, and greater is nearer
    bool short_indices;  // 16 bits and not 32
    VkClearColorValue clear;
    uint64_t reserved[2];
} sb_use;

// A pass while it runs. It lasts until `run` returns.
typedef struct sb_pass sb_pass;

typedef struct sb_pass_desc {
    const char *name; // must outlive the graph
    sb_executor executor;
    sb_use uses[SB_MAX_USES]; // only those at the end may have no resource
    // Called within sb_graph_submit, with a copy of `data`. Of the graph's functions it may call
    // only sb_pass_*, and those that describe a resource.
    void (*run)(sb_pass *pass, const void *data);
    sb_blob data;
    bool keep; // run it even if it writes nothing that an output needs
    uint64_t reserved[4];
} sb_pass_desc;

typedef enum sb_topology {
    SB_TRIANGLES,
    SB_LINES,
    SB_POINTS,
} sb_topology;

typedef struct sb_vertex_attribute {
    VkFormat format;
    uint32_t buffer; // among the pass's vertex uses, from 0
    uint32_t offset_bytes;
    uint32_t stride_bytes; // the same for all attributes of a buffer
} sb_vertex_attribute;

// SPIR-V for a compute pipeline, or for one that draws.
typedef struct sb_shader {
    const sb_blob *compute, *vertex, *fragment; // a pass with only depth needs no fragment shader
    uint32_t constants[8];                      // specialisation constants, by constant_id
    VkBool32 blend;                             // premultiplied alpha, over what is there
    sb_topology topology;
    sb_vertex_attribute attributes[8]; // by location; end at the first with no format
    uint64_t reserved[4];
} sb_shader;

// One .cu file, as CMake's sb_add_kernels embeds it, or PTX from any other compiler.
typedef struct sb_cuda_code {
    const sb_blob *fatbin; // optional: machine code of the same kernels, which loads sooner
    const sb_blob *ptx;
} sb_cuda_code;

typedef struct sb_kernel {
    const sb_cuda_code *code;
    const char *name;
    VkExtent3D threads;    // in a block
    uint32_t shared_bytes; // of dynamic shared memory
    uint64_t reserved[2];
} sb_kernel;

// The four below bind the pass's sampled and storage uses, in order: to a shader as bindings 0, 1
// and so on, with `parameters` as its push constants; to a kernel as its first arguments (texture
// objects, surface objects and pointers), with the rest laid out in `parameters` as in a struct.
//
// Programs are compiled at first use and kept. A failure or a mistake fails the pass. A grid of
// groups or blocks has all three dimensions, and does nothing if its width or height is 0.

SB_API void sb_pass_dispatch(sb_pass *pass, const sb_shader *shader, VkExtent3D groups,
                             sb_blob parameters);

// Draws into the first layer of the pass's attachments, whose colours are the shader's outputs in
// order. `count` is of indices if the pass has an index use, and otherwise of vertices.
SB_API void sb_pass_draw(sb_pass *pass, const sb_shader *shader, uint32_t count,
                         uint32_t instance_count, sb_blob parameters);

// One draw or dispatch, whose counts lie at `offset_bytes` in the pass's indirect use: a
// VkDrawIndirectCommand, a VkDrawIndexedIndirectCommand or a VkDispatchIndirectCommand.
SB_API void sb_pass_indirect(sb_pass *pass, const sb_shader *shader, size_t offset_bytes,
                             sb_blob parameters);

// In a CUDA pass this launches into the stream. In a Vulkan pass it records the same kernel into
// the command buffer, which needs SB_ABILITY_INLINE_KERNELS, and takes no linear image.
SB_API void sb_pass_launch(sb_pass *pass, const sb_kernel *kernel, VkExtent3D blocks,
                           sb_blob parameters);

// For a pass that records its own commands, or calls CUDA itself. Each is NULL in the other API's
// passes. While a CUDA pass runs, the stream's context is current.
SB_API VkCommandBuffer sb_pass_commands(const sb_pass *pass);
SB_API sb_cuda_stream sb_pass_stream(const sb_pass *pass);

// Touch only the use's mips: a shared cube may have more than were asked for.
typedef struct sb_binding {
    const sb_use *use;
    VkImage image;
    VkImageLayout layout;
    VkBuffer buffer;
    const sb_cuda_view *cuda; // in a CUDA pass: of the use's first mip
    uint64_t reserved[2];
} sb_binding;

// Zeroed, and the pass fails, if it has no such use.
SB_API sb_binding sb_pass_binding(sb_pass *pass, uint32_t use_index);

// Fails the pass. sb_graph_submit reports the first failure.
SB_API void sb_pass_fail(sb_pass *pass, sb_status status, const char *format, ...) SB_PRINTF(3);

// How many groups of `group` threads cover `width` by `height`. A side of 0 counts as 1.
static inline VkExtent3D sb_groups_for(uint32_t width, uint32_t height, VkExtent3D group)
{
    const uint32_t across = group.width ? group.width : 1, down = group.height ? group.height : 1;
    const VkExtent3D groups = {(width + across - 1) / across, (height + down - 1) / down, 1};
    return groups;
}
