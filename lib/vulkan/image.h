#pragma once

#include "vulkan/memory.h"

typedef struct sb_vk_view_desc {
    uint32_t first_mip, mip_count;
    bool as_cube; // otherwise a cube is six layers
    bool srgb;    // an RGBA8 image, decoded as it is sampled
} sb_vk_view_desc;

typedef struct sb_vk_image {
    const char *name;
    VkImage handle;
    VkImageCreateInfo info; // with no pointers
    sb_vk_memory memory;    // none if the image is borrowed
    struct sb_vk_view *views;
} sb_vk_image;

// The depth and stencil that the format has, or else colour.
VkImageAspectFlags sb_vk_aspects(VkFormat format);

// The greatest width or height that the device allows such an image, or 0 if it has none.
uint32_t sb_vk_image_max_extent(const sb_vk *vk, const VkImageCreateInfo *info);

bool sb_vk_image_init(sb_vk_image *image, const sb_vk *vk, const char *name,
                      const VkImageCreateInfo *info, bool exportable, sb_error *error);

sb_vk_image sb_vk_image_borrow(VkImage handle, const char *name, const VkImageCreateInfo *info);

// Of a borrowed one, destroys only the views.
void sb_vk_image_destroy(sb_vk_image *image, const sb_vk *vk);

// A view is made when it is first asked for, and belongs to the image.
VkImageView sb_vk_image_view(sb_vk_image *image, const sb_vk *vk, const sb_vk_view_desc *desc,
                             sb_error *error);
