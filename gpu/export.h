// Vulkan's half of sharing: memory and semaphores leave as handles of the operating system.
// This pair of files and cuda/import.c are all that would change for Windows.
#pragma once

#include "base/process.h"
#include "gpu/vulkan.h"

#define SB_EXPORT_MEMORY_EXTENSION VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME
#define SB_EXPORT_MEMORY_TYPE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define SB_EXPORT_SEMAPHORE_EXTENSION VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
#define SB_EXPORT_SEMAPHORE_TYPE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT

// Support depends on the semaphore's type, and on the exact format, usage and flags.
bool sb_can_export_timelines(VkPhysicalDevice adapter);
bool sb_can_export_image(VkPhysicalDevice adapter, const VkImageCreateInfo *image);
bool sb_can_export_buffer(VkPhysicalDevice adapter, const VkBufferCreateInfo *buffer);

// Each call makes a new handle, which the caller owns.
bool sb_export_memory(VkDevice device, VkDeviceMemory memory, sb_os_handle *handle,
                      sb_error *error);
bool sb_export_semaphore(VkDevice device, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error);
