#include "vulkan/buffer.h"

static bool supports(const sb_vk *vk, const VkBufferCreateInfo *buffer,
                     VkExternalMemoryHandleTypeFlagBits type, VkExternalMemoryFeatureFlags feature)
{
    const VkPhysicalDeviceExternalBufferInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .flags = buffer->flags,
        .usage = buffer->usage,
        .handleType = type,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vk->vkGetPhysicalDeviceExternalBufferProperties(vk->physical, &question, &answer);
    return answer.externalMemoryProperties.externalMemoryFeatures & feature;
}

static bool check_import(const sb_vk *vk, const sb_vk_buffer_desc *desc, sb_error *error)
{
    const VkDeviceSize alignment = vk->host_alignment_bytes;
    if (alignment == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the device lacks %s, or has not enabled it",
                       VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    if ((uintptr_t)desc->host_memory % alignment || desc->info.size % alignment)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "its memory is not aligned to %zu bytes",
                       (size_t)alignment);
    return supports(vk, &desc->info, SB_HOST_MEMORY_TYPE,
                    VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT) ||
           sb_fail(error, SB_ERROR_UNSUPPORTED, "the driver cannot import it");
}

static bool give_memory(sb_vk_buffer *buffer, const sb_vk *vk, const sb_vk_buffer_desc *desc,
                        sb_error *error)
{
    sb_vk_memory_desc memory = {
        .name = desc->name,
        .buffer = buffer->handle,
        .host_visible = desc->host_visible || desc->host_memory,
        .exportable = desc->exportable,
        .addressable = desc->info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        .host_memory = desc->host_memory,
    };
    vk->vkGetBufferMemoryRequirements(vk->device, buffer->handle, &memory.requirements);
    if (desc->host_memory && memory.requirements.size > desc->info.size)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the driver needs more memory than it was given");
    if (!sb_vk_allocate(vk, &memory, &buffer->memory, error) ||
        !SB_CALL(error, vk, vkBindBufferMemory, vk->device, buffer->handle, buffer->memory.handle,
                 0))
        return false;
    buffer->mapped = desc->host_memory; // which is coherent, and so needs no mapping
    return buffer->mapped || !desc->host_visible ||
           SB_CALL(error, vk, vkMapMemory, vk->device, buffer->memory.handle, 0, VK_WHOLE_SIZE, 0,
                   &buffer->mapped);
}

bool sb_vk_buffer_init(sb_vk_buffer *buffer, const sb_vk *vk, const sb_vk_buffer_desc *desc,
                       sb_error *error)
{
    *buffer = (sb_vk_buffer){.size_bytes = desc->info.size};
    if (desc->exportable && !supports(vk, &desc->info, SB_MEMORY_HANDLE_TYPE,
                                      VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the driver cannot export it");
    if (desc->host_memory && !check_import(vk, desc, error))
        return false;

    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .pNext = desc->info.pNext,
        .handleTypes = desc->host_memory ? SB_HOST_MEMORY_TYPE : SB_MEMORY_HANDLE_TYPE,
    };
    VkBufferCreateInfo info = desc->info;
    if (desc->exportable || desc->host_memory)
        info.pNext = &external;
    if (!SB_CREATE(error, vk, buffer->handle, vkCreateBuffer, &info))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_BUFFER, buffer->handle, desc->name);
    if (give_memory(buffer, vk, desc, error))
        return true;
    vk->vkDestroyBuffer(vk->device, buffer->handle, NULL);
    vk->vkFreeMemory(vk->device, buffer->memory.handle, NULL);
    *buffer = (sb_vk_buffer){0};
    return false;
}

void sb_vk_buffer_destroy(sb_vk_buffer *buffer, const sb_vk *vk)
{
    if (buffer->memory.handle) {
        vk->vkDestroyBuffer(vk->device, buffer->handle, NULL);
        vk->vkFreeMemory(vk->device, buffer->memory.handle, NULL);
    }
    *buffer = (sb_vk_buffer){0};
}
