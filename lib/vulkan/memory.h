// Each image and buffer that the library creates has an allocation of its own, which is the unit
// that CUDA imports. An engine with thousands suballocates them itself, and wraps them.
#pragma once

#include "vulkan/device.h"

#define SB_HOST_MEMORY_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

typedef struct sb_vk_memory_desc {
    const char *name;
    VkImage image; // one of these two
    VkBuffer buffer;
    VkMemoryRequirements requirements;
    bool host_visible; // and coherent; cached if it can be
    bool exportable;
    bool addressable;  // for vkGetBufferDeviceAddress
    void *host_memory; // to import, in place of allocating: requirements.size bytes of it
} sb_vk_memory_desc;

typedef struct sb_vk_memory {
    VkDeviceMemory handle;
    VkDeviceSize size_bytes;
} sb_vk_memory;

// Release with vkFreeMemory.
bool sb_vk_allocate(const sb_vk *vk, const sb_vk_memory_desc *desc, sb_vk_memory *memory,
                    sb_error *error);
