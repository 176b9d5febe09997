#include "vulkan/export.h"

// Vulkan makes a new descriptor each time that it is asked, so nothing is kept.
bool sb_export_memory(const sb_vk *vk, VkDeviceMemory memory, sb_export **list, sb_export **held,
                      sb_os_handle *handle, sb_error *error)
{
    (void)list, (void)held;
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory,
        .handleType = SB_MEMORY_HANDLE_TYPE,
    };
    return SB_CALL(error, vk, vkGetMemoryFdKHR, vk->device, &info, handle);
}

void sb_export_release(sb_export **list, sb_export *held)
{
    (void)list, (void)held;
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
