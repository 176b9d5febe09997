#include "gpu/buffer.h"

#include "gpu/export.h"

bool sb_gpu_buffer_init(sb_gpu_buffer *buffer, const sb_gpu *gpu, const sb_gpu_buffer_desc *desc,
                        sb_error *error)
{
    *buffer = (sb_gpu_buffer){0};
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = SB_EXPORT_MEMORY_TYPE,
    };
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = desc->exportable ? &external : NULL,
        .size = desc->size_bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (desc->exportable && !sb_can_export_buffer(gpu->adapter.handle, &info))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the driver cannot export it");
    if (!SB_VK_CREATE(error, buffer->handle, vkCreateBuffer, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_BUFFER, buffer->handle, desc->name);

    sb_gpu_memory_desc memory = {
        .name = desc->name,
        .buffer = buffer->handle,
        .host_visible = desc->host_visible,
        .exportable = desc->exportable,
    };
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &memory.requirements);
    return sb_gpu_allocate(gpu, &memory, &buffer->memory, error) &&
           SB_VK(error, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory.handle,
                 0) &&
           (!desc->host_visible || SB_VK(error, vkMapMemory, gpu->device, buffer->memory.handle, 0,
                                         VK_WHOLE_SIZE, 0, &buffer->mapped));
}

void sb_gpu_buffer_destroy(sb_gpu_buffer *buffer, const sb_gpu *gpu)
{
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory.handle, NULL);
    *buffer = (sb_gpu_buffer){0};
}
