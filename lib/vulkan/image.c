#include "vulkan/image.h"

#include <stdlib.h>

struct sb_vk_view {
    struct sb_vk_view *next;
    sb_vk_view_desc desc;
    VkImageView handle;
};

VkImageAspectFlags sb_vk_aspects(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT:
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_S8_UINT:
        return VK_IMAGE_ASPECT_STENCIL_BIT;
    default:
        return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

// The answer depends on the exact format, usage and flags. It can be lower than the device's
// general limits, as on lavapipe.
static bool find_limits(const sb_vk *vk, const VkImageCreateInfo *image, bool exported,
                        VkImageFormatProperties *limits)
{
    const VkPhysicalDeviceExternalImageFormatInfo external_question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = SB_MEMORY_HANDLE_TYPE,
    };
    const VkPhysicalDeviceImageFormatInfo2 question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = exported ? &external_question : NULL,
        .format = image->format,
        .type = image->imageType,
        .tiling = image->tiling,
        .usage = image->usage,
        .flags = image->flags,
    };
    VkExternalImageFormatProperties external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 answer = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                       .pNext = exported ? &external : NULL};
    const VkResult result =
        vk->vkGetPhysicalDeviceImageFormatProperties2(vk->physical, &question, &answer);
    *limits = answer.imageFormatProperties;
    return result == VK_SUCCESS &&
           (!exported || external.externalMemoryProperties.externalMemoryFeatures &
                             VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT);
}

uint32_t sb_vk_image_max_extent(const sb_vk *vk, const VkImageCreateInfo *info)
{
    VkImageFormatProperties limits;
    return find_limits(vk, info, false, &limits)
               ? SB_MIN(limits.maxExtent.width, limits.maxExtent.height)
               : 0;
}

static bool check_support(const sb_vk *vk, const VkImageCreateInfo *info, bool exportable,
                          sb_error *error)
{
    const char *device = vk->properties.deviceName;
    VkImageFormatProperties limits;
    if (!find_limits(vk, info, false, &limits))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s lacks its format, for that usage", device);
    if (info->extent.width > limits.maxExtent.width ||
        info->extent.height > limits.maxExtent.height ||
        info->extent.depth > limits.maxExtent.depth)
        return sb_fail(error, SB_ERROR_LIMIT, "%s allows at most %u pixels each way", device,
                       SB_MIN(limits.maxExtent.width, limits.maxExtent.height));
    return !exportable || find_limits(vk, info, true, &limits) ||
           sb_fail(error, SB_ERROR_UNSUPPORTED, "%s cannot export it", device);
}

sb_vk_image sb_vk_image_borrow(VkImage handle, const char *name, const VkImageCreateInfo *info)
{
    sb_vk_image image = {name, handle, *info};
    image.info.pNext = image.info.pQueueFamilyIndices = NULL;
    return image;
}

bool sb_vk_image_init(sb_vk_image *image, const sb_vk *vk, const char *name,
                      const VkImageCreateInfo *info, bool exportable, sb_error *error)
{
    *image = sb_vk_image_borrow(VK_NULL_HANDLE, name, info);
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .pNext = info->pNext,
        .handleTypes = SB_MEMORY_HANDLE_TYPE,
    };
    VkImageCreateInfo chained = *info;
    if (exportable)
        chained.pNext = &external;
    if (!check_support(vk, info, exportable, error) ||
        !SB_CREATE(error, vk, image->handle, vkCreateImage, &chained))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_IMAGE, image->handle, name);

    sb_vk_memory_desc memory = {.name = name, .image = image->handle, .exportable = exportable};
    vk->vkGetImageMemoryRequirements(vk->device, image->handle, &memory.requirements);
    if (sb_vk_allocate(vk, &memory, &image->memory, error) &&
        SB_CALL(error, vk, vkBindImageMemory, vk->device, image->handle, image->memory.handle, 0))
        return true;
    vk->vkDestroyImage(vk->device, image->handle, NULL);
    vk->vkFreeMemory(vk->device, image->memory.handle, NULL);
    *image = (sb_vk_image){0};
    return false;
}

void sb_vk_image_destroy(sb_vk_image *image, const sb_vk *vk)
{
    for (struct sb_vk_view *view = image->views, *next; view; view = next) {
        next = view->next;
        vk->vkDestroyImageView(vk->device, view->handle, NULL);
        free(view);
    }
    if (image->memory.handle) {
        vk->vkDestroyImage(vk->device, image->handle, NULL);
        vk->vkFreeMemory(vk->device, image->memory.handle, NULL);
    }
    *image = (sb_vk_image){0};
}

static bool create_view(const sb_vk_image *image, const sb_vk *vk, struct sb_vk_view *view,
                        sb_error *error)
{
    // A view inherits the image's usage unless told otherwise, and sRGB does not support storage.
    const VkImageViewUsageCreateInfo sampled_only = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    const sb_vk_view_desc *desc = &view->desc;
    const uint32_t layers = image->info.arrayLayers;
    // A descriptor's view has one aspect (VUID-VkDescriptorImageInfo-imageView-01976).
    const VkImageAspectFlags aspects = sb_vk_aspects(image->info.format);
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = desc->srgb ? &sampled_only : NULL,
        .image = image->handle,
        .viewType = image->info.imageType == VK_IMAGE_TYPE_3D ? VK_IMAGE_VIEW_TYPE_3D
                    : desc->as_cube                           ? VK_IMAGE_VIEW_TYPE_CUBE
                    : layers > 1                              ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                                              : VK_IMAGE_VIEW_TYPE_2D,
        .format = desc->srgb ? VK_FORMAT_R8G8B8A8_SRGB : image->info.format,
        .subresourceRange = {aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                 : aspects,
                             desc->first_mip, desc->mip_count, 0, layers},
    };
    if (!SB_CREATE(error, vk, view->handle, vkCreateImageView, &info))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_IMAGE_VIEW, view->handle, image->name);
    return true;
}

VkImageView sb_vk_image_view(sb_vk_image *image, const sb_vk *vk, const sb_vk_view_desc *desc,
                             sb_error *error)
{
    struct sb_vk_view *view = image->views;
    for (; view; view = view->next)
        if (view->desc.first_mip == desc->first_mip && view->desc.mip_count == desc->mip_count &&
            view->desc.as_cube == desc->as_cube && view->desc.srgb == desc->srgb)
            return view->handle;
    view = sb_calloc(1, sizeof *view, error);
    if (!view)
        return VK_NULL_HANDLE;
    *view = (struct sb_vk_view){image->views, *desc};
    if (!create_view(image, vk, view, error)) {
        free(view);
        return VK_NULL_HANDLE;
    }
    image->views = view;
    return view->handle;
}
