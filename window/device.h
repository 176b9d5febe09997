#pragma once

#include "window/adapter.h"

typedef struct sb_gpu_desc {
    const sb_instance *instance; // must outlive the device
    const sb_adapter *adapter;
    // Each is enabled if the adapter has it. SB_ABILITY_GRAPH always is.
    bool swapchain;
    uint32_t abilities;
} sb_gpu_desc;

// A Vulkan device with one queue, which belongs to the thread that runs the frame graph.
typedef struct sb_gpu {
    const sb_instance *instance;
    sb_adapter adapter; // has_swapchain says whether that is enabled
    VkDevice device;
    VkQueue queue;
    sb_bridge_desc for_bridge; // with the abilities that are enabled
    bool refused_inline;       // the driver lists that ability, and made no device with it
} sb_gpu;

sb_gpu *sb_gpu_create(const sb_gpu_desc *desc, sb_error *error);

// The queue must be idle. Accepts NULL.
void sb_gpu_destroy(sb_gpu *gpu);

// Names an object for frame debuggers and validation messages.
void sb_gpu_name(const sb_gpu *gpu, VkObjectType type, const void *handle, const char *name);
