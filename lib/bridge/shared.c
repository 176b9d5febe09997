#include "bridge/shared.h"

#include <stdlib.h>

#include "cuda/format.h"
#include "vulkan/export.h"

sb_shared *sb_shared_create_image(sb_bridge *bridge, const char *name,
                                  const VkImageCreateInfo *info, bool exportable, sb_error *error)
{
    VkImageCreateInfo image = *info;
    if (exportable)
        image.mipLevels = sb_importable_mip_count(info);
    if (exportable && !sb_check_importable(&image, error))
        return NULL;
    sb_shared *shared = sb_calloc(1, sizeof *shared, error);
    if (!shared ||
        !sb_vk_image_init(&shared->image, &bridge->vk, name, &image, exportable, error)) {
        free(shared);
        return NULL;
    }
    shared->bridge = bridge;
    shared->memory = shared->image.memory;
    shared->dedicated = true;
    return shared;
}

sb_shared *sb_shared_create_buffer(sb_bridge *bridge, const sb_vk_buffer_desc *desc,
                                   sb_error *error)
{
    sb_shared *shared = sb_calloc(1, sizeof *shared, error);
    if (!shared || !sb_vk_buffer_init(&shared->buffer, &bridge->vk, desc, error)) {
        free(shared);
        return NULL;
    }
    shared->bridge = bridge;
    shared->memory = shared->buffer.memory;
    shared->dedicated = true;
    return shared;
}

void sb_shared_destroy(sb_shared *shared)
{
    if (shared && shared->bridge) {
        sb_import_destroy(shared->import);
        sb_export_release(&shared->bridge->exports, shared->exported);
        sb_vk_image_destroy(&shared->image, &shared->bridge->vk);
        sb_vk_buffer_destroy(&shared->buffer, &shared->bridge->vk);
    }
    free(shared);
}

bool sb_shared_import(sb_shared *shared, sb_error *error)
{
    if (shared->import)
        return true;
    const sb_vk *vk = &shared->bridge->vk;
    const sb_vk_image *image = &shared->image;
    sb_import_source source = {.allocation_bytes = shared->memory.size_bytes,
                               .dedicated = shared->dedicated,
                               .offset_bytes = shared->offset_bytes,
                               .size_bytes = shared->buffer.size_bytes};
    if (image->handle && image->info.tiling == VK_IMAGE_TILING_LINEAR) {
        VkSubresourceLayout rows;
        vk->vkGetImageSubresourceLayout(vk->device, image->handle,
                                        &(VkImageSubresource){sb_vk_aspects(image->info.format)},
                                        &rows);
        source.offset_bytes += rows.offset;
        source.size_bytes = rows.size;
        source.row_bytes = rows.rowPitch;
    } else if (image->handle) {
        source.image = &image->info;
    }
    if (sb_export_memory(vk, shared->memory.handle, &shared->bridge->exports, &shared->exported,
                         &source.handle, error))
        shared->import = sb_import_create(shared->bridge->stream, &source, error);
    return shared->import;
}

static sb_shared *import_or_destroy(sb_shared *shared, const char *what, sb_error *error)
{
    if (shared && sb_shared_import(shared, error))
        return shared;
    sb_error_prefix(error, "cannot share the %s", what);
    sb_shared_destroy(shared);
    return NULL;
}

static bool check_image(const VkImageCreateInfo *info, sb_error *error)
{
    return (info && info->extent.width && info->extent.height && info->extent.depth &&
            info->mipLevels && info->arrayLayers && info->usage &&
            info->mipLevels <= sb_full_mip_count(info->extent)) ||
           sb_fail(error, SB_ERROR_USAGE,
                   "its VkImageCreateInfo needs an extent, a usage, layers, and mips that fit");
}

sb_shared *sb_share_image(sb_bridge *bridge, const VkImageCreateInfo *info, sb_error *error)
{
    const bool ok = sb_check_cuda(bridge, error) && check_image(info, error);
    return import_or_destroy(
        ok ? sb_shared_create_image(bridge, "shared with CUDA", info, true, error) : NULL, "image",
        error);
}

static bool check_buffer(const VkBufferCreateInfo *info, sb_error *error)
{
    if (!info || !info->size || !info->usage)
        return sb_fail(error, SB_ERROR_USAGE, "its VkBufferCreateInfo needs a size and a usage");
    return info->sharingMode == VK_SHARING_MODE_EXCLUSIVE ||
           sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "CUDA cannot import a buffer that queue families use concurrently");
}

sb_shared *sb_share_buffer(sb_bridge *bridge, const VkBufferCreateInfo *info, sb_error *error)
{
    sb_shared *shared = NULL;
    if (sb_check_cuda(bridge, error) && check_buffer(info, error)) {
        const sb_vk_buffer_desc desc = {"shared with CUDA", *info, .exportable = true};
        shared = sb_shared_create_buffer(bridge, &desc, error);
    }
    return import_or_destroy(shared, "buffer", error);
}

static bool check_wrap(const sb_vk *vk, const sb_wrap_desc *desc, sb_error *error)
{
    if (!SB_CHECK_RESERVED(desc, "sb_wrap_desc", error))
        return false;
    if (!desc->memory || !desc->image == !desc->buffer || (desc->buffer && !desc->buffer_bytes))
        return sb_fail(error, SB_ERROR_USAGE,
                       "it needs memory, and either an image or a buffer with its size");
    VkMemoryRequirements needs = {.size = desc->buffer_bytes};
    if (desc->image) {
        if (!check_image(desc->image_info, error) || !sb_check_importable(desc->image_info, error))
            return false;
        vk->vkGetImageMemoryRequirements(vk->device, desc->image, &needs);
    }
    if (desc->offset_bytes > desc->memory_bytes ||
        needs.size > desc->memory_bytes - desc->offset_bytes)
        return sb_fail(error, SB_ERROR_USAGE, "its %llu bytes at %llu do not fit in %llu of memory",
                       (unsigned long long)needs.size, (unsigned long long)desc->offset_bytes,
                       (unsigned long long)desc->memory_bytes);
    return true;
}

sb_shared *sb_wrap(sb_bridge *bridge, const sb_wrap_desc *desc, sb_error *error)
{
    sb_shared *shared = sb_check_cuda(bridge, error) && check_wrap(&bridge->vk, desc, error)
                            ? sb_calloc(1, sizeof *shared, error)
                            : NULL;
    if (shared) {
        *shared = (sb_shared){.bridge = bridge,
                              .buffer = {desc->buffer, desc->buffer ? desc->buffer_bytes : 0},
                              .memory = {desc->memory, desc->memory_bytes},
                              .offset_bytes = desc->offset_bytes,
                              .dedicated = desc->dedicated};
        if (desc->image)
            shared->image = sb_vk_image_borrow(desc->image, "shared with CUDA", desc->image_info);
    }
    return import_or_destroy(shared, desc->image ? "image" : "buffer", error);
}

VkImage sb_shared_image(const sb_shared *shared)
{
    return shared->image.handle;
}

VkBuffer sb_shared_buffer(const sb_shared *shared)
{
    return shared->buffer.handle;
}

const sb_cuda_view *sb_shared_view(sb_shared *shared, const sb_cuda_view_desc *desc,
                                   sb_error *error)
{
    const sb_cuda_view_desc wanted = desc ? *desc : (sb_cuda_view_desc){0};
    if (!SB_CHECK_RESERVED(&wanted, "sb_cuda_view_desc", error))
        return NULL;
    if (wanted.mip && wanted.mip >= shared->image.info.mipLevels) {
        sb_error_set(error, SB_ERROR_USAGE, "there is no mip %u to view", wanted.mip);
        return NULL;
    }
    return sb_import_view(shared->import, &wanted, error);
}
