#include "cuda/import.h"

#include <stdlib.h>

#include "cuda/driver.h"
#include "cuda/format.h"

typedef struct image_view {
    struct image_view *next;
    sb_cuda_view_desc desc;
    sb_cuda_view view;
} image_view;

struct sb_import {
    sb_stream *stream;
    CUexternalMemory memory;

    CUdeviceptr allocation;
    sb_cuda_view bytes;

    CUmipmappedArray image;
    VkImageUsageFlags usage;
    bool layered_mips;
    sb_channel channel;
    image_view *views;
};

// CUDA works out the tiling from this description alone. If it differs from Vulkan's in extent,
// format, mip count or attachment usage, nothing fails: the texels are scrambled.
static bool map_image(sb_import *import, const sb_import_source *source, sb_error *error)
{
    static const CUarray_format formats[] = {
        [SB_CHANNEL_UNORM8] = CU_AD_FORMAT_UNSIGNED_INT8,
        [SB_CHANNEL_SRGB8] = CU_AD_FORMAT_UNSIGNED_INT8,
        [SB_CHANNEL_UINT8] = CU_AD_FORMAT_UNSIGNED_INT8,
        [SB_CHANNEL_UNORM16] = CU_AD_FORMAT_UNSIGNED_INT16,
        [SB_CHANNEL_UINT16] = CU_AD_FORMAT_UNSIGNED_INT16,
        [SB_CHANNEL_HALF] = CU_AD_FORMAT_HALF,
        [SB_CHANNEL_UINT32] = CU_AD_FORMAT_UNSIGNED_INT32,
        [SB_CHANNEL_FLOAT] = CU_AD_FORMAT_FLOAT,
    };
    const VkImageCreateInfo *image = source->image;
    const sb_texel_format *texel = sb_texel_format_of(image->format);
    const bool layered = image->arrayLayers > 1;
    const bool stored = image->usage & VK_IMAGE_USAGE_STORAGE_BIT;
    const bool drawn = image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC desc = {
        .offset = source->offset_bytes,
        .arrayDesc.Width = image->extent.width,
        .arrayDesc.Height = image->extent.height,
        .arrayDesc.Depth = image->imageType == VK_IMAGE_TYPE_3D ? image->extent.depth
                           : layered                            ? image->arrayLayers
                                                                : 0,
        .arrayDesc.Format = formats[texel->channel],
        .arrayDesc.NumChannels = texel->channel_count,
        .arrayDesc.Flags = (layered ? CUDA_ARRAY3D_LAYERED : 0U) |
                           (stored ? CUDA_ARRAY3D_SURFACE_LDST : 0U) |
                           (drawn ? CUDA_ARRAY3D_COLOR_ATTACHMENT : 0U),
        .numLevels = image->mipLevels,
    };
    import->usage = image->usage;
    import->layered_mips = layered && image->mipLevels > 1;
    import->channel = texel->channel;
    return SB_CU(error, &import->stream->driver, cuExternalMemoryGetMappedMipmappedArray,
                 &import->image, import->memory, &desc);
}

// Mapping the whole allocation leaves the offset free of CUDA's rules of alignment.
static bool map_bytes(sb_import *import, const sb_import_source *source, sb_error *error)
{
    const CUDA_EXTERNAL_MEMORY_BUFFER_DESC whole = {.size = source->allocation_bytes};
    if (!SB_CU(error, &import->stream->driver, cuExternalMemoryGetMappedBuffer, &import->allocation,
               import->memory, &whole))
        return false;
    const union {
        CUdeviceptr address;
        void *pointer;
    } start = {import->allocation + source->offset_bytes};
    import->bytes = (sb_cuda_view){start.pointer, source->size_bytes, source->row_bytes};
    return true;
}

sb_import *sb_import_create(sb_stream *stream, const sb_import_source *source, sb_error *error)
{
    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC handle = {
        .type = SB_CUDA_MEMORY_HANDLE_TYPE,
        .SB_CUDA_HANDLE = source->handle,
        .size = source->allocation_bytes,
        .flags = source->dedicated ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0U,
    };
    sb_import *import = sb_calloc(1, sizeof *import, error);
    bool imported = false, mapped = false;
    if (import && sb_stream_enter(stream, error)) {
        import->stream = stream;
        imported = SB_CU(error, &stream->driver, cuImportExternalMemory, &import->memory, &handle);
        mapped = imported && (source->image ? map_image : map_bytes)(import, source, error);
        sb_stream_leave(stream);
    }
    if (!imported || !SB_IMPORT_TAKES_HANDLE)
        sb_os_handle_close(source->handle);
    if (mapped)
        return import;
    if (imported)
        sb_import_destroy(import);
    else
        free(import);
    return NULL;
}

static void destroy_objects(const sb_cuda_driver *cu, const sb_cuda_view *view)
{
    if (view->surface)
        cu->cuSurfObjectDestroy(view->surface);
    if (view->texture)
        cu->cuTexObjectDestroy(view->texture);
}

void sb_import_destroy(sb_import *import)
{
    if (!import)
        return;
    const sb_cuda_driver *cu = &import->stream->driver;
    if (!import->stream->abandoned && sb_stream_enter(import->stream, &(sb_error){0})) {
        for (const image_view *view = import->views; view; view = view->next)
            destroy_objects(cu, &view->view);
        if (import->image)
            cu->cuMipmappedArrayDestroy(import->image);
        if (import->allocation)
            cu->cuMemFree(import->allocation);
        cu->cuDestroyExternalMemory(import->memory);
        sb_stream_leave(import->stream);
    }
    for (image_view *view = import->views, *next; view; view = next) {
        next = view->next;
        free(view);
    }
    free(import);
}

static CUDA_TEXTURE_DESC describe_sampler(sb_channel channel, const sb_cuda_view_desc *desc)
{
    const bool integers =
        channel == SB_CHANNEL_UINT8 || channel == SB_CHANNEL_UINT16 || channel == SB_CHANNEL_UINT32;
    const bool srgb = channel == SB_CHANNEL_SRGB8 || (channel == SB_CHANNEL_UNORM8 && desc->srgb);
    return (CUDA_TEXTURE_DESC){
        .addressMode = {desc->wrap_u ? CU_TR_ADDRESS_MODE_WRAP : CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode =
            desc->nearest || integers ? CU_TR_FILTER_MODE_POINT : CU_TR_FILTER_MODE_LINEAR,
        .flags = CU_TRSF_NORMALIZED_COORDINATES | (srgb ? CU_TRSF_SRGB : 0U) |
                 (integers ? CU_TRSF_READ_AS_INTEGER : 0U),
    };
}

static bool create_objects(const sb_import *import, const sb_cuda_view_desc *desc,
                           sb_cuda_view *view, sb_error *error)
{
    const sb_cuda_driver *cu = &import->stream->driver;
    if (!SB_CU(error, cu, cuMipmappedArrayGetLevel, &view->array, import->image, desc->mip))
        return false;
    const CUDA_RESOURCE_DESC level = {.resType = CU_RESOURCE_TYPE_ARRAY,
                                      .res.array.hArray = view->array};
    // A texture of one level finds only its first layer, as if no other mips lay between them. So
    // such an image is sampled through its whole chain, clamped to that level.
    const CUDA_RESOURCE_DESC chain = {.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                                      .res.mipmap.hMipmappedArray = import->image};
    const CUDA_RESOURCE_DESC *sampled = import->layered_mips ? &chain : &level;
    CUDA_TEXTURE_DESC sampler = describe_sampler(import->channel, desc);
    if (import->layered_mips)
        sampler.minMipmapLevelClamp = sampler.maxMipmapLevelClamp = (float)desc->mip;
    if ((!(import->usage & VK_IMAGE_USAGE_SAMPLED_BIT) ||
         SB_CU(error, cu, cuTexObjectCreate, &view->texture, sampled, &sampler, NULL)) &&
        (!(import->usage & VK_IMAGE_USAGE_STORAGE_BIT) ||
         SB_CU(error, cu, cuSurfObjectCreate, &view->surface, &level)))
        return true;
    destroy_objects(cu, view);
    return false;
}

const sb_cuda_view *sb_import_view(sb_import *import, const sb_cuda_view_desc *desc,
                                   sb_error *error)
{
    if (!import->image)
        return &import->bytes;
    image_view *view = import->views;
    for (; view; view = view->next)
        if (view->desc.mip == desc->mip && view->desc.nearest == desc->nearest &&
            view->desc.wrap_u == desc->wrap_u && view->desc.srgb == desc->srgb)
            return &view->view;

    view = sb_calloc(1, sizeof *view, error);
    bool ok = view && sb_stream_enter(import->stream, error);
    if (ok) {
        *view = (image_view){import->views, *desc};
        ok = create_objects(import, desc, &view->view, error);
        sb_stream_leave(import->stream);
    }
    if (!ok) {
        free(view);
        return NULL;
    }
    import->views = view;
    return &view->view;
}
