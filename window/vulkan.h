#pragma once

#include <skybridge/skybridge.h>
#include <volk.h>

#include "base/error.h"

// Calls a Vulkan function. On failure, the error names it and its result.
#define SB_VK(error, function, ...) sb_check_vulkan(function(__VA_ARGS__), #function, error)

// Calls a function whose last two arguments are the allocator and the new handle. A failed call
// leaves its outputs undefined, so this clears the handle, which a destructor may then be given.
#define SB_VK_CREATE(error, handle, function, ...) \
    (SB_VK(error, function, __VA_ARGS__, NULL, &(handle)) || ((handle) = VK_NULL_HANDLE, false))

bool sb_vk_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name);
