#include "cuda/import.h"

#include <stdlib.h>

#include "cuda/driver.h"

enum {
    MAX_MIPS = 16
};

struct sb_cuda_memory {
    sb_cuda *cuda;
    CUexternalMemory memory;
    CUdeviceptr buffer;
    CUmipmappedArray image;
    CUsurfObject surfaces[MAX_MIPS];
    CUtexObject textures[MAX_MIPS][8]; // by nearest, wrap_u and srgb
};

static bool find_format(VkFormat format, CUarray_format *found, sb_error *error)
{
    switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
        *found = CU_AD_FORMAT_UNSIGNED_INT8;
        return true;
    case VK_FORMAT_R16G16B16A16_UNORM:
        *found = CU_AD_FORMAT_UNSIGNED_INT16;
        return true;
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        *found = CU_AD_FORMAT_HALF;
        return true;
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        *found = CU_AD_FORMAT_FLOAT;
        return true;
    default:
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "VkFormat %d has no CUDA counterpart", format);
    }
}

// CUDA works out the tiling from this description alone. If it differs from Vulkan's in extent,
// format, mip count or attachment usage, nothing fails: the texels are scrambled.
static bool map_image(sb_cuda_memory *memory, const VkImageCreateInfo *image, sb_error *error)
{
    const bool layered = image->arrayLayers > 1;
    const bool stored = image->usage & VK_IMAGE_USAGE_STORAGE_BIT;
    const bool drawn = image->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC desc = {
        .arrayDesc.Width = image->extent.width,
        .arrayDesc.Height = image->extent.height,
        .arrayDesc.Depth = layered ? image->arrayLayers : 0,
        .arrayDesc.NumChannels = 4,
        .arrayDesc.Flags = (layered ? CUDA_ARRAY3D_LAYERED : 0U) |
                           (stored ? CUDA_ARRAY3D_SURFACE_LDST : 0U) |
                           (drawn ? CUDA_ARRAY3D_COLOR_ATTACHMENT : 0U),
        .numLevels = image->mipLevels,
    };
    return find_format(image->format, &desc.arrayDesc.Format, error) &&
           SB_CU(error, &memory->cuda->driver, cuExternalMemoryGetMappedMipmappedArray,
                 &memory->image, memory->memory, &desc);
}

sb_cuda_memory *sb_cuda_memory_import(sb_cuda *cuda, const sb_cuda_memory_desc *desc,
                                      sb_error *error)
{
    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC handle = {
        .type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
        .handle.fd = desc->handle,
        .size = desc->allocation_bytes,
        .flags = CUDA_EXTERNAL_MEMORY_DEDICATED,
    };
    sb_cuda_memory *memory = sb_allocate(1, sizeof *memory, error);
    if (!memory || !SB_CU(error, &cuda->driver, cuImportExternalMemory, &memory->memory, &handle)) {
        sb_os_handle_close(desc->handle); // only a successful import takes the descriptor
        free(memory);
        return NULL;
    }
    memory->cuda = cuda;

    const CUDA_EXTERNAL_MEMORY_BUFFER_DESC whole = {.size = desc->allocation_bytes};
    if (desc->image ? map_image(memory, desc->image, error)
                    : SB_CU(error, &cuda->driver, cuExternalMemoryGetMappedBuffer, &memory->buffer,
                            memory->memory, &whole))
        return memory;
    sb_cuda_memory_destroy(memory);
    return NULL;
}

void sb_cuda_memory_destroy(sb_cuda_memory *memory)
{
    if (memory && !memory->cuda->stuck) {
        const sb_cuda_driver *cu = &memory->cuda->driver;
        for (size_t mip = 0; mip < MAX_MIPS; mip++) {
            if (memory->surfaces[mip])
                cu->cuSurfObjectDestroy(memory->surfaces[mip]);
            for (size_t i = 0; i < SB_COUNT(memory->textures[mip]); i++)
                if (memory->textures[mip][i])
                    cu->cuTexObjectDestroy(memory->textures[mip][i]);
        }
        if (memory->image)
            cu->cuMipmappedArrayDestroy(memory->image);
        if (memory->buffer)
            cu->cuMemFree(memory->buffer);
        cu->cuDestroyExternalMemory(memory->memory);
    }
    free(memory);
}

static bool create_view(const sb_cuda_memory *memory, const sb_cuda_view_desc *desc,
                        unsigned long long *view, sb_error *error)
{
    const sb_cuda_driver *cu = &memory->cuda->driver;
    CUDA_RESOURCE_DESC level = {.resType = CU_RESOURCE_TYPE_ARRAY};
    if (!SB_CU(error, cu, cuMipmappedArrayGetLevel, &level.res.array.hArray, memory->image,
               desc->mip))
        return false;
    if (!desc->sampled)
        return SB_CU(error, cu, cuSurfObjectCreate, view, &level);
    const CUDA_TEXTURE_DESC sampler = {
        .addressMode = {desc->wrap_u ? CU_TR_ADDRESS_MODE_WRAP : CU_TR_ADDRESS_MODE_CLAMP,
                        CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = desc->nearest ? CU_TR_FILTER_MODE_POINT : CU_TR_FILTER_MODE_LINEAR,
        .flags = CU_TRSF_NORMALIZED_COORDINATES | (desc->srgb ? CU_TRSF_SRGB : 0U),
    };
    return SB_CU(error, cu, cuTexObjectCreate, view, &level, &sampler, NULL);
}

bool sb_cuda_memory_view(sb_cuda_memory *memory, const sb_cuda_view_desc *desc, uint64_t *handle,
                         sb_error *error)
{
    const int sampler = desc->nearest * 4 + desc->wrap_u * 2 + desc->srgb;
    unsigned long long *view = !memory->image  ? &memory->buffer
                               : desc->sampled ? &memory->textures[desc->mip][sampler]
                                               : &memory->surfaces[desc->mip];
    if (!*view && !create_view(memory, desc, view, error))
        return false;
    *handle = *view;
    return true;
}

struct sb_cuda_timeline {
    sb_cuda *cuda;
    CUexternalSemaphore semaphore;
};

sb_cuda_timeline *sb_cuda_timeline_import(sb_cuda *cuda, sb_os_handle handle, sb_error *error)
{
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC desc = {
        .type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
        .handle.fd = handle,
    };
    sb_cuda_timeline *timeline = sb_allocate(1, sizeof *timeline, error);
    if (!timeline ||
        !SB_CU(error, &cuda->driver, cuImportExternalSemaphore, &timeline->semaphore, &desc)) {
        sb_os_handle_close(handle);
        free(timeline);
        return NULL;
    }
    timeline->cuda = cuda;
    return timeline;
}

void sb_cuda_timeline_destroy(sb_cuda_timeline *timeline)
{
    if (timeline && !timeline->cuda->stuck)
        timeline->cuda->driver.cuDestroyExternalSemaphore(timeline->semaphore);
    free(timeline);
}

bool sb_cuda_timeline_wait(sb_cuda_timeline *timeline, uint64_t value, sb_error *error)
{
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = value};
    return SB_CU(error, &timeline->cuda->driver, cuWaitExternalSemaphoresAsync,
                 &timeline->semaphore, &wait, 1, timeline->cuda->stream);
}

bool sb_cuda_timeline_signal(sb_cuda_timeline *timeline, uint64_t value, sb_error *error)
{
    const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = value};
    return SB_CU(error, &timeline->cuda->driver, cuSignalExternalSemaphoresAsync,
                 &timeline->semaphore, &signal, 1, timeline->cuda->stream);
}
