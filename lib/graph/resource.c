#include <stdlib.h>

#include "cuda/format.h"
#include "graph/internal.h"

static bool is_borrowed(const sb_resource_desc *desc)
{
    return desc->image || desc->buffer || desc->wrapped;
}

static VkImageCreateInfo describe_image(const sb_resource_desc *desc)
{
    const bool ours = !is_borrowed(desc);
    // There are no sRGB storage images, so RGBA8 is stored as UNORM and may be viewed as sRGB.
    const bool has_srgb_view = ours && desc->format == VK_FORMAT_R8G8B8A8_UNORM &&
                               desc->usage & VK_IMAGE_USAGE_SAMPLED_BIT;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (desc->cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U) |
                 (has_srgb_view ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0U),
        .imageType = desc->depth ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = desc->format,
        .extent = {desc->width, desc->height, SB_MAX(desc->depth, 1)},
        .mipLevels = SB_MAX(desc->mip_count, 1),
        .arrayLayers = desc->cube ? 6 : 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = desc->linear ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
        .usage = desc->usage |
                 (ours ? VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT : 0U),
    };
}

static VkBufferUsageFlags buffer_usage(const sb_graph *graph, const sb_resource_desc *desc)
{
    if (is_borrowed(desc))
        return desc->usage;
    const bool addressed =
        graph->vk && graph->vk->abilities & SB_ABILITY_INLINE_KERNELS && !desc->host_memory;
    return desc->usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
           VK_BUFFER_USAGE_TRANSFER_DST_BIT |
           (addressed ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0U);
}

static sb_resource_desc with_defaults(const sb_graph *graph, const sb_resource_desc *given)
{
    sb_resource_desc desc = *given;
    if (desc.wrapped && desc.wrapped->image.handle) {
        const VkImageCreateInfo *info = &desc.wrapped->image.info;
        desc.format = info->format;
        desc.width = info->extent.width;
        desc.height = info->extent.height;
        desc.depth = info->imageType == VK_IMAGE_TYPE_3D ? info->extent.depth : 0;
        desc.mip_count = info->mipLevels;
        desc.cube = info->arrayLayers == 6 && info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
        desc.linear = info->tiling == VK_IMAGE_TILING_LINEAR;
        desc.usage = info->usage;
    }
    if (desc.wrapped)
        desc.size_bytes = desc.wrapped->buffer.size_bytes;
    desc.name = desc.name ? desc.name : "unnamed";
    desc.mip_count = SB_MAX(desc.mip_count, 1);
    desc.copies = SB_MAX(desc.copies, 1);
    desc.host_visible |= desc.host_memory != NULL;
    // Without CUDA nothing is shared, and images may take their optimal layouts.
    desc.shared = desc.wrapped || (desc.shared && (!graph->bridge || graph->bridge->stream));
    return desc;
}

static const char *find_misuse(const sb_graph *graph, const sb_resource_desc *desc)
{
    const bool is_image = desc->format || desc->width || desc->height;
    if (is_image == (desc->size_bytes != 0) ||
        (is_image && !(desc->format && desc->width && desc->height)))
        return "needs either a format, a width and a height, or a size in bytes";
    if (is_image ? desc->host_visible || desc->buffer : desc->mip_count > 1 || desc->image)
        return "has fields of both an image and a buffer";
    if (desc->cube && (desc->width != desc->height || desc->depth))
        return "is a cube, so it must be square and have no depth";
    if (is_image && desc->mip_count > sb_full_mip_count(describe_image(desc).extent))
        return "has more mips than its size allows";
    if (desc->linear && (desc->cube || desc->depth || desc->mip_count > 1))
        return "is linear, so it must be 2D and have one mip";
    if (is_borrowed(desc) && (desc->copies > 1 || desc->host_visible))
        return "is the caller's own, so it cannot be a ring or host-visible";
    if (desc->shared && (desc->image || desc->buffer))
        return "is the caller's own, so sharing it takes sb_wrap";
    if (desc->wrapped && desc->wrapped->bridge != graph->bridge)
        return "was shared through another bridge";
    return NULL;
}

static bool check(const sb_graph *graph, const sb_resource_desc *desc, sb_error *error)
{
    if (desc->copies > SB_MAX_COPIES || desc->mip_count > SB_MAX_MIPS)
        return sb_fail(error, SB_ERROR_LIMIT, "'%s' may have at most %d copies and %d mips",
                       desc->name, SB_MAX_COPIES, SB_MAX_MIPS);
    if (desc->host_memory && (desc->shared || desc->copies > 1))
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "'%s' is host memory, so it cannot be shared or a ring", desc->name);
    const char *misuse = find_misuse(graph, desc);
    if (misuse)
        return sb_fail(error, SB_ERROR_USAGE, "'%s' %s", desc->name, misuse);
    return SB_CHECK_RESERVED(desc, "sb_resource_desc", error);
}

static sb_shared *create_object(const sb_resource *resource, sb_error *error)
{
    const sb_resource_desc *desc = &resource->desc;
    sb_bridge *bridge = resource->graph->bridge;
    const VkImageCreateInfo image = describe_image(desc);
    if (desc->wrapped)
        return desc->wrapped;
    if (!bridge || is_borrowed(desc)) {
        sb_shared *object = sb_calloc(1, sizeof *object, error);
        if (object)
            *object = (sb_shared){bridge,
                                  sb_vk_image_borrow(desc->image, desc->name, &image),
                                  {desc->buffer, desc->size_bytes}};
        return object;
    }
    if (!desc->size_bytes)
        return sb_shared_create_image(bridge, desc->name, &image, desc->shared, error);
    const sb_vk_buffer_desc buffer = {
        .name = desc->name,
        .info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = desc->size_bytes,
                 .usage = resource->usage},
        .host_visible = desc->host_visible,
        .exportable = desc->shared,
        .host_memory = desc->host_memory,
    };
    return sb_shared_create_buffer(bridge, &buffer, error);
}

void sb_resource_free(sb_resource *resource)
{
    for (uint32_t i = 0; !resource->desc.wrapped && i < resource->desc.copies; i++)
        sb_shared_destroy(resource->copies[i].object);
    free(resource);
}

sb_resource *sb_resource_create(sb_graph *graph, const sb_resource_desc *desc, sb_error *error)
{
    const sb_resource_desc full = with_defaults(graph, desc);
    sb_resource *resource =
        check(graph, &full, error)
            ? sb_calloc(1, sizeof *resource + full.copies * sizeof(sb_resource_copy), error)
            : NULL;
    if (!resource)
        return NULL;
    resource->graph = graph;
    resource->desc = full;
    resource->usage = full.size_bytes ? buffer_usage(graph, &full) : describe_image(&full).usage;
    for (uint32_t i = 0; i < full.copies; i++) {
        resource->copies[i].object = create_object(resource, error);
        if (resource->copies[i].object)
            continue;
        if (full.size_bytes)
            sb_error_prefix(error, "cannot create the %s buffer", full.name);
        else
            sb_error_prefix(error, "cannot create the %ux%u %s image", full.width, full.height,
                            full.name);
        sb_resource_free(resource);
        return NULL;
    }
    return resource;
}

const sb_resource_desc *sb_resource_describe(const sb_resource *resource)
{
    return &resource->desc;
}

void *sb_resource_mapped(const sb_resource *buffer, uint64_t frame)
{
    return buffer->copies[frame % buffer->desc.copies].object->buffer.mapped;
}

VkExtent3D sb_resource_extent(const sb_resource *image, uint32_t mip)
{
    const sb_resource_desc *desc = &image->desc;
    mip = SB_MIN(mip, 31);
    return (VkExtent3D){SB_MAX(desc->width >> mip, 1), SB_MAX(desc->height >> mip, 1),
                        SB_MAX(desc->depth >> mip, 1)};
}

uint32_t sb_resource_max_extent(const sb_graph *graph, const sb_resource_desc *desc)
{
    const VkImageCreateInfo image = describe_image(desc);
    return graph->vk ? sb_vk_image_max_extent(graph->vk, &image) : 1U << (SB_MAX_MIPS - 1);
}
