// Vulkan's half of sharing: memory and semaphores leave as handles of the operating system.
#pragma once

#include "os/os.h"
#include "vulkan/device.h"

#define SB_EXPORT_MEMORY_EXTENSION VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME
#define SB_EXPORT_SEMAPHORE_EXTENSION VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
#define SB_SEMAPHORE_HANDLE_TYPE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT

bool sb_can_export_timelines(const sb_vk *vk);

// Each call makes a new handle, which the caller owns.
bool sb_export_memory(const sb_vk *vk, VkDeviceMemory memory, sb_os_handle *handle,
                      sb_error *error);
bool sb_export_semaphore(const sb_vk *vk, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error);
