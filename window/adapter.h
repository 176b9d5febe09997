// Physical devices: what each can do, and which to take.
#pragma once

#include "window/instance.h"

enum {
    SB_MAX_ADAPTERS = 32
};

typedef struct sb_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    char driver[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
    VkDeviceSize max_allocation_bytes;
    uint32_t queue_family; // does graphics and compute

    const char *lacks; // what makes it unusable, or NULL
    bool has_swapchain;
    bool preferred; // for the caller to set: CUDA has this device too
} sb_adapter;

typedef struct sb_adapter_list {
    sb_adapter items[SB_MAX_ADAPTERS];
    uint32_t count;
} sb_adapter_list;

// Fails if there is none.
bool sb_adapter_list_init(sb_adapter_list *list, const sb_instance *instance, sb_error *error);

// The adapter as the library takes it, with no device yet.
sb_bridge_desc sb_adapter_describe(const sb_adapter *adapter, const sb_instance *instance,
                                   uint32_t abilities);

// Asking about SB_ABILITY_CUDA loads CUDA's driver.
bool sb_adapter_can(const sb_adapter *adapter, const sb_instance *instance, sb_ability ability,
                    sb_error *why_not);

// `wanted` is an index, part of a name in any case, or NULL for any. Of those that match and are
// usable, takes a preferred one first, then discrete, integrated, virtual, and last the CPU.
const sb_adapter *sb_adapter_choose(const sb_adapter_list *list, const char *wanted,
                                    sb_error *error);
