#pragma once

#include "vulkan/memory.h"

typedef struct sb_vk_buffer_desc {
    const char *name;
    VkBufferCreateInfo info;
    bool host_visible;
    bool exportable;
    // Makes a host-visible buffer of the caller's own memory, which is pinned and keeps its
    // contents. It must outlive the buffer, and cannot be exported.
    void *host_memory;
} sb_vk_buffer_desc;

typedef struct sb_vk_buffer {
    VkBuffer handle;
    VkDeviceSize size_bytes;
    sb_vk_memory memory; // none if the buffer is borrowed
    void *mapped;        // if host-visible
} sb_vk_buffer;

bool sb_vk_buffer_init(sb_vk_buffer *buffer, const sb_vk *vk, const sb_vk_buffer_desc *desc,
                       sb_error *error);

// Leaves a borrowed one alone.
void sb_vk_buffer_destroy(sb_vk_buffer *buffer, const sb_vk *vk);
