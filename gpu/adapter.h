// Physical devices: what each can do, and which to take.
#pragma once

#include "gpu/instance.h"

enum {
    SB_MAX_ADAPTERS = 32
};

typedef struct sb_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    uint8_t uuid[VK_UUID_SIZE];
    char driver[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
    VkDeviceSize max_allocation_bytes;
    VkDeviceSize import_alignment_bytes; // of host memory; 0 without VK_EXT_external_memory_host
    VkSubgroupFeatureFlags subgroup_operations;
    uint32_t queue_family; // does graphics and compute
    uint32_t timestamp_bits;

    const char *lacks; // what makes it unusable, or NULL
    bool has_swapchain;
    bool has_export;         // of memory and of timeline semaphores
    bool has_inline_kernels; // VK_NVX_binary_import and VK_NVX_image_view_handle
    bool preferred;          // for the caller to set: CUDA has this device too
} sb_adapter;

typedef struct sb_adapter_list {
    sb_adapter items[SB_MAX_ADAPTERS];
    uint32_t count;
} sb_adapter_list;

// Fails if there is none.
bool sb_adapter_list_init(sb_adapter_list *list, const sb_instance *instance, sb_error *error);

// `wanted` is an index, part of a name in any case, or NULL for any. Of those that match and are
// usable, takes a preferred one first, then discrete, integrated, virtual, and last the CPU.
const sb_adapter *sb_adapter_choose(const sb_adapter_list *list, const char *wanted,
                                    sb_error *error);
