#include "gpu/export.h"

bool sb_can_export_timelines(VkPhysicalDevice adapter)
{
    const VkPhysicalDeviceExternalSemaphoreInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &(VkSemaphoreTypeCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                              .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE},
        .handleType = SB_EXPORT_SEMAPHORE_TYPE,
    };
    VkExternalSemaphoreProperties answer = {.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(adapter, &question, &answer);
    return answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

bool sb_can_export_image(VkPhysicalDevice adapter, const VkImageCreateInfo *image)
{
    const VkPhysicalDeviceImageFormatInfo2 question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext =
            &(VkPhysicalDeviceExternalImageFormatInfo){
                .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
                .handleType = SB_EXPORT_MEMORY_TYPE,
            },
        .format = image->format,
        .type = image->imageType,
        .tiling = image->tiling,
        .usage = image->usage,
        .flags = image->flags,
    };
    VkExternalImageFormatProperties answer = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 limits = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                       .pNext = &answer};
    return vkGetPhysicalDeviceImageFormatProperties2(adapter, &question, &limits) == VK_SUCCESS &&
           answer.externalMemoryProperties.externalMemoryFeatures &
               VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

bool sb_can_export_buffer(VkPhysicalDevice adapter, const VkBufferCreateInfo *buffer)
{
    const VkPhysicalDeviceExternalBufferInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .flags = buffer->flags,
        .usage = buffer->usage,
        .handleType = SB_EXPORT_MEMORY_TYPE,
    };
    VkExternalBufferProperties answer = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(adapter, &question, &answer);
    return answer.externalMemoryProperties.externalMemoryFeatures &
           VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

bool sb_export_memory(VkDevice device, VkDeviceMemory memory, sb_os_handle *handle, sb_error *error)
{
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = SB_EXPORT_MEMORY_TYPE,
    };
    return SB_VK(error, vkGetMemoryFdKHR, device, &info, handle);
}

bool sb_export_semaphore(VkDevice device, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error)
{
    const VkSemaphoreGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = SB_EXPORT_SEMAPHORE_TYPE,
    };
    return SB_VK(error, vkGetSemaphoreFdKHR, device, &info, handle);
}
