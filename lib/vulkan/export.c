#include "vulkan/export.h"

// Support depends on the semaphore's type.
bool sb_can_export_timelines(const sb_vk *vk)
{
    const VkPhysicalDeviceExternalSemaphoreInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &(VkSemaphoreTypeCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                              .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE},
        .handleType = SB_SEMAPHORE_HANDLE_TYPE,
    };
    VkExternalSemaphoreProperties answer = {.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vk->vkGetPhysicalDeviceExternalSemaphoreProperties(vk->physical, &question, &answer);
    return answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

bool sb_export_memory(const sb_vk *vk, VkDeviceMemory memory, sb_os_handle *handle, sb_error *error)
{
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = SB_MEMORY_HANDLE_TYPE,
    };
    return SB_CALL(error, vk, vkGetMemoryFdKHR, vk->device, &info, handle);
}

bool sb_export_semaphore(const sb_vk *vk, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error)
{
    const VkSemaphoreGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = SB_SEMAPHORE_HANDLE_TYPE,
    };
    return SB_CALL(error, vk, vkGetSemaphoreFdKHR, vk->device, &info, handle);
}
