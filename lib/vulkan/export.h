// Vulkan's half of sharing: memory and semaphores leave as handles of the operating system. Each
// export gives a new handle, which the caller owns.
#pragma once

#include "os/os.h"
#include "vulkan/device.h"

// What is kept of an allocation for as long as anything in it is shared. A bridge has a list.
typedef struct sb_export sb_export;

// `held` is NULL at first, and the same for each export on behalf of one image or buffer. Release
// it even if this fails.
bool sb_export_memory(const sb_vk *vk, VkDeviceMemory memory, sb_export **list, sb_export **held,
                      sb_os_handle *handle, sb_error *error);

// Accepts NULL.
void sb_export_release(sb_export **list, sb_export *held);

// Once for each semaphore.
bool sb_export_semaphore(const sb_vk *vk, VkSemaphore semaphore, sb_os_handle *handle,
                         sb_error *error);
