#pragma once

#include "gpu/memory.h"

typedef struct sb_gpu_image_desc {
    const char *name; // must outlive the image
    VkFormat format;
    uint32_t width, height;
    uint32_t mip_count; // 0 means 1
    bool cube;
    VkImageUsageFlags usage; // copies are always allowed
    bool exportable;
} sb_gpu_image_desc;

typedef struct sb_gpu_view_desc {
    uint32_t first_mip, mip_count;
    bool as_cube; // otherwise a cube is six layers
    bool srgb;    // an RGBA8 image, decoded as it is sampled
} sb_gpu_view_desc;

typedef struct sb_gpu_image {
    const char *name;
    VkImage handle;
    VkImageCreateInfo info; // with no pNext
    sb_gpu_memory memory;
    struct {
        sb_gpu_view_desc desc;
        VkImageView handle;
    } views[32];
    uint32_t view_count;
} sb_gpu_image;

// The greatest width or height that the device allows such an image, or 0 if it has none.
uint32_t sb_gpu_image_max_extent(const sb_gpu *gpu, const sb_gpu_image_desc *desc);

// Destroy the image even if this fails.
bool sb_gpu_image_init(sb_gpu_image *image, const sb_gpu *gpu, const sb_gpu_image_desc *desc,
                       sb_error *error);
void sb_gpu_image_destroy(sb_gpu_image *image, const sb_gpu *gpu);

// A view is made when it is first asked for, and belongs to the image.
VkImageView sb_gpu_image_view(sb_gpu_image *image, const sb_gpu *gpu, const sb_gpu_view_desc *desc,
                              sb_error *error);
