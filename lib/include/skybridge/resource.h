// The graph's images and buffers. They outlive frames, and carry their state from each to the next.
#pragma once

#include "bridge.h"

typedef struct sb_graph sb_graph;
typedef struct sb_resource sb_resource;

enum {
    SB_MAX_COPIES = 4,
    SB_MAX_MIPS = 16
};

typedef struct sb_resource_desc {
    const char *name;

    // An image:
    VkFormat format;
    uint32_t width, height;
    uint32_t mip_count; // 0 means 1
    bool cube;
    bool linear;    // tiling, so that CUDA gets a pointer and a pitch: for 2D images of one mip
    uint32_t depth; // more than 0 makes it a 3D image

    // VkImageUsageFlags or VkBufferUsageFlags. What the graph creates can always be copied, and
    // its buffers can always be storage.
    VkFlags usage;

    // Or a buffer:
    size_t size_bytes;
    bool host_visible;
    // Optional, with SB_ABILITY_HOST_MEMORY: the caller's own whole pages, to pin and use as they
    // are. Any device may refuse them. Not shared, nor a ring.
    void *host_memory;

    bool shared;     // CUDA passes may use it; it is imported when the first one does
    uint32_t copies; // a ring: each frame that uses it takes the next copy. 0 means 1

    // Or the caller's own: see sb_graph_import. The fields above describe an image or a buffer. Of
    // one that is shared through the graph's bridge, give only the name, and a buffer's usage.
    VkImage image;
    VkBuffer buffer;
    sb_shared *wrapped;

    uint64_t reserved[4];
} sb_resource_desc;

// Its contents are undefined until a pass writes them. Fails with SB_ERROR_UNSUPPORTED if it is
// shared and CUDA cannot import it.
SB_API sb_resource *sb_resource_create(sb_graph *graph, const sb_resource_desc *desc,
                                       sb_error *error);

// Does not wait, and may be called while the frame that uses it is being declared. It is freed at
// once if its last frame has finished, and otherwise by the call that finds that frame finished.
// Whatever it borrows must last until then.
SB_API void sb_resource_destroy(sb_resource *resource);

// With its defaults filled in. It lasts as the resource does.
SB_API const sb_resource_desc *sb_resource_describe(const sb_resource *resource);

// The copy of a host-visible buffer that `frame` uses, or NULL for any other resource. The host may
// touch it before that frame is submitted, once earlier users of the copy have finished, and after
// the frame has finished.
SB_API void *sb_resource_mapped(const sb_resource *buffer, uint64_t frame);

// The size of one mip of an image.
SB_API VkExtent3D sb_resource_extent(const sb_resource *image, uint32_t mip);

// The greatest width and height that the device allows an image of this kind, format and usage, or
// 0 if it has no such images.
SB_API uint32_t sb_resource_max_extent(const sb_graph *graph, const sb_resource_desc *desc);
