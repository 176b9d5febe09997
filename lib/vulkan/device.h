// The caller's device, adopted.
#pragma once

#include <skybridge/bridge.h>

#include "os/support.h"
#include "vulkan/functions.h"

typedef struct sb_vk {
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t queue_family;
    uint32_t abilities;

    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint8_t uuid[VK_UUID_SIZE];
    VkDeviceSize max_allocation_bytes;
    VkDeviceSize host_alignment_bytes; // with SB_ABILITY_HOST_MEMORY
    uint32_t timestamp_bits;

#define SB_DECLARE(name) PFN_##name name;
    SB_VULKAN_FUNCTIONS(SB_DECLARE)
#undef SB_DECLARE
} sb_vk;

// Each fills in what it can know: the first needs only the instance and the physical device.
bool sb_vk_adopt_physical_device(sb_vk *vk, const sb_bridge_desc *desc, sb_error *error);
bool sb_vk_adopt_device(sb_vk *vk, const sb_bridge_desc *desc, sb_error *error);

// Calls a Vulkan function. On failure, the error names it and its result.
#define SB_CALL(error, vk, function, ...) \
    sb_check_vulkan((vk)->function(__VA_ARGS__), #function, error)

// Calls a function of the device whose last two arguments are the allocator and the new handle. A
// failed call leaves its outputs undefined, so this clears the handle for the destructor's sake.
#define SB_CREATE(error, vk, handle, function, ...)                              \
    (SB_CALL(error, vk, function, (vk)->device, __VA_ARGS__, NULL, &(handle)) || \
     ((handle) = VK_NULL_HANDLE, false))

// Names an object for frame debuggers and validation messages.
void sb_vk_name(const sb_vk *vk, VkObjectType type, const void *handle, const char *name);

void sb_vk_begin_label(const sb_vk *vk, VkCommandBuffer commands, const char *name);
void sb_vk_end_label(const sb_vk *vk, VkCommandBuffer commands);
