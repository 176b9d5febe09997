#include "gpu/buffer.h"

#include "gpu/export.h"

static bool check_import(const sb_adapter *adapter, const void *memory,
                         const VkBufferCreateInfo *buffer, sb_error *error)
{
    const VkDeviceSize alignment = adapter->import_alignment_bytes;
    if (alignment == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the device lacks " VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    if ((uintptr_t)memory % alignment || buffer->size % alignment)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its memory is not aligned to %zu bytes",
                       (size_t)alignment);
    const VkPhysicalDeviceExternalBufferInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = buffer->usage,
        .handleType = SB_HOST_MEMORY_TYPE,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(adapter->handle, &question, &answer);
    return answer.externalMemoryProperties.externalMemoryFeatures &
               VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT ||
           sb_fail(error, SB_ERROR_UNSUPPORTED, "the driver cannot import it");
}

static bool give_memory(sb_gpu_buffer *buffer, const sb_gpu *gpu, const sb_gpu_buffer_desc *desc,
                        sb_error *error)
{
    sb_gpu_memory_desc memory = {
        .name = desc->name,
        .buffer = buffer->handle,
        .host_visible = desc->host_visible || desc->host_memory,
        .exportable = desc->exportable,
        .host_memory = desc->host_memory,
    };
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &memory.requirements);
    if (desc->host_memory && memory.requirements.size > desc->size_bytes)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the driver needs more memory than it was given");
    if (!sb_gpu_allocate(gpu, &memory, &buffer->memory, error) ||
        !SB_VK(error, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory.handle, 0))
        return false;
    buffer->mapped = desc->host_memory; // which is coherent, and so needs no mapping
    return buffer->mapped || !desc->host_visible ||
           SB_VK(error, vkMapMemory, gpu->device, buffer->memory.handle, 0, VK_WHOLE_SIZE, 0,
                 &buffer->mapped);
}

bool sb_gpu_buffer_init(sb_gpu_buffer *buffer, const sb_gpu *gpu, const sb_gpu_buffer_desc *desc,
                        sb_error *error)
{
    *buffer = (sb_gpu_buffer){0};
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = desc->host_memory ? SB_HOST_MEMORY_TYPE : SB_EXPORT_MEMORY_TYPE,
    };
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = desc->exportable || desc->host_memory ? &external : NULL,
        .size = desc->size_bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (desc->exportable && !sb_can_export_buffer(gpu->adapter.handle, &info))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the driver cannot export it");
    if (desc->host_memory && !check_import(&gpu->adapter, desc->host_memory, &info, error))
        return false;
    if (!SB_VK_CREATE(error, buffer->handle, vkCreateBuffer, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_BUFFER, buffer->handle, desc->name);
    return give_memory(buffer, gpu, desc, error);
}

void sb_gpu_buffer_destroy(sb_gpu_buffer *buffer, const sb_gpu *gpu)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory.handle, NULL);
    *buffer = (sb_gpu_buffer){0};
}
