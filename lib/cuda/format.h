// Which Vulkan images CUDA can import, and as what. This needs no cuda.h.
#pragma once

#include "os/support.h"

typedef enum sb_channel {
    SB_CHANNEL_UNORM8,
    SB_CHANNEL_SRGB8,
    SB_CHANNEL_UINT8,
    SB_CHANNEL_UNORM16,
    SB_CHANNEL_UINT16,
    SB_CHANNEL_HALF,
    SB_CHANNEL_UINT32,
    SB_CHANNEL_FLOAT,
} sb_channel;

typedef struct sb_texel_format {
    VkFormat format;
    sb_channel channel;
    unsigned channel_count;
} sb_texel_format;

// Ends with VK_FORMAT_UNDEFINED.
extern const sb_texel_format sb_texel_formats[];

// NULL if CUDA has no counterpart.
const sb_texel_format *sb_texel_format_of(VkFormat format);

// Of the whole chain, down to one texel.
uint32_t sb_full_mip_count(VkExtent3D extent);

// With several mips, CUDA spaces an image's layers as for a whole chain, so a shorter chain imports
// without an error and misplaces them. This is the count to create such an image with.
uint32_t sb_importable_mip_count(const VkImageCreateInfo *image);

// Fails with SB_ERROR_UNSUPPORTED and the reason.
bool sb_check_importable(const VkImageCreateInfo *image, sb_error *error);
