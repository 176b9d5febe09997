// Every image and buffer has an allocation of its own: there are few, they are large, and that is
// the unit that CUDA imports.
#pragma once

#include "gpu/device.h"

#define SB_HOST_MEMORY_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

typedef struct sb_gpu_memory_desc {
    const char *name;
    VkImage image; // one of these two
    VkBuffer buffer;
    VkMemoryRequirements requirements;
    bool host_visible; // and coherent; cached if it can be
    bool exportable;
    void *host_memory; // to import, in place of allocating: requirements.size bytes of it
} sb_gpu_memory_desc;

typedef struct sb_gpu_memory {
    VkDeviceMemory handle;
    VkDeviceSize size_bytes;
} sb_gpu_memory;

// Release with vkFreeMemory.
bool sb_gpu_allocate(const sb_gpu *gpu, const sb_gpu_memory_desc *desc, sb_gpu_memory *memory,
                     sb_error *error);
