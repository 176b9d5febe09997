// Memory and semaphores are made with no VkExportMemoryWin32HandleInfoKHR or its twin. Vulkan then
// promises the rights to read and write, or to signal and wait, under the default security
// descriptor, with no name, and no child process inherits the handle. CUDA, in this process, needs
// no more.
#include "vulkan/export.h"

#include <stdlib.h>

// An allocation may be exported only once (VUID-VkMemoryGetWin32HandleInfoKHR-handleType-00663), so
// its handle is kept, and each import gets a duplicate.
struct sb_export {
    sb_export *next;
    VkDeviceMemory memory;
    HANDLE handle;
    uint32_t holders;
};

static sb_export *export_first(const sb_vk *vk, VkDeviceMemory memory, sb_export **list,
                               sb_error *error)
{
    const VkMemoryGetWin32HandleInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
        .memory = memory,
        .handleType = SB_MEMORY_HANDLE_TYPE,
    };
    sb_export *made = sb_calloc(1, sizeof *made, error);
    if (!made || !SB_CALL(error, vk, vkGetMemoryWin32HandleKHR, vk->device, &info, &made->handle)) {
        free(made);
        return NULL;
    }
    made->memory = memory;
    made->next = *list;
    *list = made;
    return made;
}

bool sb_export_memory(const sb_vk *vk, VkDeviceMemory memory, sb_export **list, sb_export **held,
                      sb_os_handle *handle, sb_error *error)
{
    if (!*held) {
        sb_export *known = *list;
        while (known && known->memory != memory)
            known = known->next;
        *held = known ? known : export_first(vk, memory, list, error);
        if (!*held)
            return false;
        (*held)->holders++;
    }
    return sb_os_handle_duplicate((*held)->handle, handle, error);
}

void sb_export_release(sb_export **list, sb_export *held)
{
    if (!held || --held->holders)
        return;
    while (*list != held)
        list = &(*list)->next;
    *list = held->next;
    sb_os_handle_close(held->handle);
    free(held);
}

bool sb_export_semaphore(const sb_vk *vk, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error)
{
    const VkSemaphoreGetWin32HandleInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
        .semaphore = semaphore,
        .handleType = SB_SEMAPHORE_HANDLE_TYPE,
    };
    return SB_CALL(error, vk, vkGetSemaphoreWin32HandleKHR, vk->device, &info, handle);
}
