#include "gpu/image.h"

#include "gpu/export.h"

static VkImageCreateInfo describe(const sb_gpu_image_desc *desc)
{
    // There are no sRGB storage images, so RGBA8 is stored as UNORM and may be viewed as sRGB.
    const bool has_srgb_view =
        desc->format == VK_FORMAT_R8G8B8A8_UNORM && desc->usage & VK_IMAGE_USAGE_SAMPLED_BIT;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (desc->cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U) |
                 (has_srgb_view ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0U),
        .imageType = VK_IMAGE_TYPE_2D,
        .format = desc->format,
        .extent = {desc->width, desc->height, 1},
        .mipLevels = SB_MAX(desc->mip_count, 1),
        .arrayLayers = desc->cube ? 6 : 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = desc->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
}

uint32_t sb_gpu_image_max_extent(const sb_gpu *gpu, const sb_gpu_image_desc *desc)
{
    // The format's answer can be lower than the device's general limits, as on lavapipe.
    const VkImageCreateInfo info = describe(desc);
    VkImageFormatProperties limits;
    if (vkGetPhysicalDeviceImageFormatProperties(gpu->adapter.handle, info.format, info.imageType,
                                                 info.tiling, info.usage, info.flags,
                                                 &limits) != VK_SUCCESS)
        return 0;
    return SB_MIN(limits.maxExtent.width, limits.maxExtent.height);
}

bool sb_gpu_image_init(sb_gpu_image *image, const sb_gpu *gpu, const sb_gpu_image_desc *desc,
                       sb_error *error)
{
    *image = (sb_gpu_image){.name = desc->name, .info = describe(desc)};
    const char *device_name = gpu->adapter.properties.deviceName;
    const uint32_t max_extent = sb_gpu_image_max_extent(gpu, desc);
    if (max_extent == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s lacks its format", device_name);
    if (desc->width > max_extent || desc->height > max_extent)
        return sb_fail(error, SB_ERROR_LIMIT, "%s allows at most %u pixels each way", device_name,
                       max_extent);
    if (desc->exportable && !sb_can_export_image(gpu->adapter.handle, &image->info))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s cannot export it", device_name);

    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = SB_EXPORT_MEMORY_TYPE,
    };
    VkImageCreateInfo info = image->info;
    info.pNext = desc->exportable ? &external : NULL;
    if (!SB_VK_CREATE(error, image->handle, vkCreateImage, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, image->handle, desc->name);

    sb_gpu_memory_desc memory = {
        .name = desc->name, .image = image->handle, .exportable = desc->exportable};
    vkGetImageMemoryRequirements(gpu->device, image->handle, &memory.requirements);
    return sb_gpu_allocate(gpu, &memory, &image->memory, error) &&
           SB_VK(error, vkBindImageMemory, gpu->device, image->handle, image->memory.handle, 0);
}

void sb_gpu_image_destroy(sb_gpu_image *image, const sb_gpu *gpu)
{
    for (uint32_t i = 0; i < image->view_count; i++)
        vkDestroyImageView(gpu->device, image->views[i].handle, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
    vkFreeMemory(gpu->device, image->memory.handle, NULL);
    *image = (sb_gpu_image){0};
}

static VkImageView create_view(const sb_gpu_image *image, const sb_gpu *gpu,
                               const sb_gpu_view_desc *desc, sb_error *error)
{
    // A view inherits the image's usage unless told otherwise, and sRGB does not support storage.
    const VkImageViewUsageCreateInfo sampled_only = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    const uint32_t layers = image->info.arrayLayers;
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = desc->srgb ? &sampled_only : NULL,
        .image = image->handle,
        .viewType = desc->as_cube ? VK_IMAGE_VIEW_TYPE_CUBE
                    : layers > 1  ? VK_IMAGE_VIEW_TYPE_2D_ARRAY
                                  : VK_IMAGE_VIEW_TYPE_2D,
        .format = desc->srgb ? VK_FORMAT_R8G8B8A8_SRGB : image->info.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, desc->first_mip, desc->mip_count, 0,
                             layers},
    };
    VkImageView view;
    if (!SB_VK_CREATE(error, view, vkCreateImageView, gpu->device, &info))
        return VK_NULL_HANDLE;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, view, image->name);
    return view;
}

VkImageView sb_gpu_image_view(sb_gpu_image *image, const sb_gpu *gpu, const sb_gpu_view_desc *desc,
                              sb_error *error)
{
    for (uint32_t i = 0; i < image->view_count; i++) {
        const sb_gpu_view_desc *known = &image->views[i].desc;
        if (known->first_mip == desc->first_mip && known->mip_count == desc->mip_count &&
            known->as_cube == desc->as_cube && known->srgb == desc->srgb)
            return image->views[i].handle;
    }
    if (image->view_count == SB_COUNT(image->views)) {
        sb_error_set(error, SB_ERROR_LIMIT, "the image '%s' has too many views", image->name);
        return VK_NULL_HANDLE;
    }
    VkImageView view = create_view(image, gpu, desc, error);
    if (view) {
        image->views[image->view_count].desc = *desc;
        image->views[image->view_count++].handle = view;
    }
    return view;
}
