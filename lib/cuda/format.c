#include "cuda/format.h"

const sb_texel_format sb_texel_formats[] = {
    {VK_FORMAT_R8_UNORM, SB_CHANNEL_UNORM8, 1},
    {VK_FORMAT_R8G8_UNORM, SB_CHANNEL_UNORM8, 2},
    {VK_FORMAT_R8G8B8A8_UNORM, SB_CHANNEL_UNORM8, 4},
    {VK_FORMAT_B8G8R8A8_UNORM, SB_CHANNEL_UNORM8, 4},
    {VK_FORMAT_R8G8B8A8_SRGB, SB_CHANNEL_SRGB8, 4},
    {VK_FORMAT_B8G8R8A8_SRGB, SB_CHANNEL_SRGB8, 4},
    {VK_FORMAT_R8_UINT, SB_CHANNEL_UINT8, 1},
    {VK_FORMAT_R8G8B8A8_UINT, SB_CHANNEL_UINT8, 4},
    {VK_FORMAT_R16_UNORM, SB_CHANNEL_UNORM16, 1},
    {VK_FORMAT_R16G16_UNORM, SB_CHANNEL_UNORM16, 2},
    {VK_FORMAT_R16G16B16A16_UNORM, SB_CHANNEL_UNORM16, 4},
    {VK_FORMAT_R16_UINT, SB_CHANNEL_UINT16, 1},
    {VK_FORMAT_R16_SFLOAT, SB_CHANNEL_HALF, 1},
    {VK_FORMAT_R16G16_SFLOAT, SB_CHANNEL_HALF, 2},
    {VK_FORMAT_R16G16B16A16_SFLOAT, SB_CHANNEL_HALF, 4},
    {VK_FORMAT_R32_UINT, SB_CHANNEL_UINT32, 1},
    {VK_FORMAT_R32G32_UINT, SB_CHANNEL_UINT32, 2},
    {VK_FORMAT_R32G32B32A32_UINT, SB_CHANNEL_UINT32, 4},
    {VK_FORMAT_R32_SFLOAT, SB_CHANNEL_FLOAT, 1},
    {VK_FORMAT_R32G32_SFLOAT, SB_CHANNEL_FLOAT, 2},
    {VK_FORMAT_R32G32B32A32_SFLOAT, SB_CHANNEL_FLOAT, 4},
    // Packed texels are words, for the kernel to unpack.
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, SB_CHANNEL_UINT32, 1},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, SB_CHANNEL_UINT32, 1},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, SB_CHANNEL_UINT32, 1},
    {VK_FORMAT_D16_UNORM, SB_CHANNEL_UNORM16, 1},
    {VK_FORMAT_D32_SFLOAT, SB_CHANNEL_FLOAT, 1},
    {VK_FORMAT_UNDEFINED},
};

const sb_texel_format *sb_texel_format_of(VkFormat format)
{
    for (const sb_texel_format *known = sb_texel_formats; known->format; known++)
        if (known->format == format)
            return known;
    return NULL;
}

uint32_t sb_full_mip_count(VkExtent3D extent)
{
    uint32_t count = 0;
    for (uint32_t size = extent.width | extent.height | extent.depth; size; size >>= 1)
        count++;
    return count;
}

uint32_t sb_importable_mip_count(const VkImageCreateInfo *image)
{
    return image->arrayLayers > 1 && image->mipLevels > 1 ? sb_full_mip_count(image->extent)
                                                          : image->mipLevels;
}

static const char *find_obstacle(const VkImageCreateInfo *image)
{
    if (image->imageType == VK_IMAGE_TYPE_1D)
        return "a 1D image";
    if (image->samples != VK_SAMPLE_COUNT_1_BIT)
        return "an image with other than one sample";
    if (image->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT)
        return "a sparse image";
    if (image->sharingMode != VK_SHARING_MODE_EXCLUSIVE)
        return "an image that queue families use concurrently";
    if (image->tiling != VK_IMAGE_TILING_OPTIMAL &&
        (image->tiling != VK_IMAGE_TILING_LINEAR || image->imageType != VK_IMAGE_TYPE_2D ||
         image->mipLevels > 1 || image->arrayLayers > 1))
        return "an image with other than optimal tiling, unless it is linear, 2D, and has one mip "
               "and one layer";
    if (image->mipLevels != sb_importable_mip_count(image))
        return "an image with several layers and a part of a chain of mips";
    return NULL;
}

bool sb_check_importable(const VkImageCreateInfo *image, sb_error *error)
{
    if (!sb_texel_format_of(image->format))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "VkFormat %d has no CUDA counterpart",
                       image->format);
    const char *obstacle = find_obstacle(image);
    return !obstacle || sb_fail(error, SB_ERROR_UNSUPPORTED, "CUDA cannot import %s", obstacle);
}
