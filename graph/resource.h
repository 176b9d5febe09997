// Images and buffers. They outlive frames, and carry their state from each to the next.
#pragma once

#include "gpu/device.h"

typedef struct sb_graph sb_graph;
typedef struct sb_resource sb_resource;

enum {
    SB_MAX_COPIES = 4
};

typedef struct sb_resource_desc {
    const char *name; // must outlive the resource

    // An image:
    VkFormat format;
    uint32_t width, height;
    uint32_t mip_count; // 0 means 1
    bool cube;
    VkImageUsageFlags usage; // sampled, storage, colour attachment; copies are always allowed

    // Or a buffer:
    size_t size_bytes;
    bool host_visible;
    // Optional: the caller's own memory, to pin and use as it is. It must outlive the resource, and
    // be whole pages, as from sb_allocate_large. Any device may refuse it. Not shared, nor a ring.
    void *host_memory;

    bool shared;     // CUDA passes may use it; it is imported when the first one does
    uint32_t copies; // a ring: each frame uses the next copy. 0 means 1
} sb_resource_desc;

// Its contents are undefined until a pass writes them.
sb_resource *sb_resource_create(sb_graph *graph, const sb_resource_desc *desc, sb_error *error);

// Waits for the last frame that used it, which must have been submitted. Accepts NULL.
void sb_resource_destroy(sb_resource *resource);

// With its defaults filled in.
const sb_resource_desc *sb_resource_describe(const sb_resource *resource);

// The copy of a host-visible buffer that `frame` uses. The host may touch it before that frame is
// submitted, once earlier users of the copy have finished, and after the frame has finished.
void *sb_resource_mapped(const sb_resource *buffer, uint64_t frame);

// The size of one mip of an image.
VkExtent3D sb_resource_extent(const sb_resource *image, uint32_t mip);
