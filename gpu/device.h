#pragma once

#include "gpu/adapter.h"

typedef struct sb_gpu_desc {
    const sb_instance *instance; // must outlive the device
    const sb_adapter *adapter;
    // Each enables its extensions if the adapter has them.
    bool swapchain, exports, inline_kernels;
} sb_gpu_desc;

// A Vulkan device with one queue, which belongs to the thread that runs the frame graph.
typedef struct sb_gpu {
    const sb_instance *instance;
    sb_adapter adapter; // its has_ fields say what is enabled
    VkDevice device;
    VkQueue queue;
    VkPhysicalDeviceMemoryProperties memory;
    VkSampler samplers[2][2]; // [nearest][wraps in u]
} sb_gpu;

sb_gpu *sb_gpu_create(const sb_gpu_desc *desc, sb_error *error);

// The queue must be idle. Accepts NULL.
void sb_gpu_destroy(sb_gpu *gpu);

// Names an object for frame debuggers and validation messages.
void sb_gpu_name(const sb_gpu *gpu, VkObjectType type, const void *handle, const char *name);

void sb_gpu_begin_label(const sb_gpu *gpu, VkCommandBuffer commands, const char *name);
void sb_gpu_end_label(const sb_gpu *gpu, VkCommandBuffer commands);
