// CUDA's half of sharing: Vulkan's memory and timeline semaphores, imported once.
//
// Every import takes its handle, whether or not it succeeds. Destroy an import once the stream has
// finished with it, and before the Vulkan object. Destructors accept NULL.
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/process.h"
#include "cuda/context.h"

// How many mips to give a square image that needs `mip_count`. With more than one, CUDA spaces the
// layers as for a whole chain, so a shorter chain imports without an error and misplaces them.
static inline uint32_t sb_cuda_importable_mips(uint32_t size, uint32_t layers, uint32_t mip_count)
{
    while (layers > 1 && mip_count > 1 && size >> mip_count)
        mip_count++;
    return mip_count;
}

// A dedicated allocation, and the image or the buffer that is bound to it.
typedef struct sb_cuda_memory_desc {
    sb_os_handle handle;
    VkDeviceSize allocation_bytes;
    const VkImageCreateInfo *image; // NULL for a buffer
} sb_cuda_memory_desc;

typedef struct sb_cuda_memory sb_cuda_memory;

sb_cuda_memory *sb_cuda_memory_import(sb_cuda *cuda, const sb_cuda_memory_desc *desc,
                                      sb_error *error);
void sb_cuda_memory_destroy(sb_cuda_memory *memory);

typedef struct sb_cuda_view_desc {
    uint32_t mip;
    bool sampled; // a texture object with normalised coordinates; otherwise a surface object
    bool nearest, wrap_u, srgb;
} sb_cuda_view_desc;

// What a kernel takes: a buffer's address, or an image's texture or surface object, which is made
// when first asked for. A cube is six layers.
bool sb_cuda_memory_view(sb_cuda_memory *memory, const sb_cuda_view_desc *desc, uint64_t *handle,
                         sb_error *error);

typedef struct sb_cuda_timeline sb_cuda_timeline;

sb_cuda_timeline *sb_cuda_timeline_import(sb_cuda *cuda, sb_os_handle handle, sb_error *error);
void sb_cuda_timeline_destroy(sb_cuda_timeline *timeline);

// Both go into the stream and return at once. The signal for a value must have been enqueued, by
// either API, before a wait for it is.
bool sb_cuda_timeline_wait(sb_cuda_timeline *timeline, uint64_t value, sb_error *error);
bool sb_cuda_timeline_signal(sb_cuda_timeline *timeline, uint64_t value, sb_error *error);
