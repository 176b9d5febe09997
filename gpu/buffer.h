#pragma once

#include "gpu/memory.h"

typedef struct sb_gpu_buffer_desc {
    const char *name;
    VkDeviceSize size_bytes;
    bool host_visible;
    bool exportable;
    // Makes a host-visible buffer of the caller's own memory, which is pinned and keeps its
    // contents. It must outlive the buffer, and cannot be exported. Its address and size must be
    // multiples of the adapter's import_alignment_bytes. Any device may refuse.
    void *host_memory;
} sb_gpu_buffer_desc;

// Usable for storage and for copies.
typedef struct sb_gpu_buffer {
    VkBuffer handle;
    sb_gpu_memory memory;
    void *mapped; // if host-visible
} sb_gpu_buffer;

// Destroy the buffer even if this fails.
bool sb_gpu_buffer_init(sb_gpu_buffer *buffer, const sb_gpu *gpu, const sb_gpu_buffer_desc *desc,
                        sb_error *error);
void sb_gpu_buffer_destroy(sb_gpu_buffer *buffer, const sb_gpu *gpu);
