#pragma once

#include <volk.h>

#include "base/error.h"

// Calls a Vulkan function. On failure, the error names it and its result.
#define SB_VK(error, function, ...) sb_vk_check(function(__VA_ARGS__), #function, error)

// Results above zero, such as VK_TIMEOUT and VK_INCOMPLETE, are not failures.
bool sb_vk_check(VkResult result, const char *call, sb_error *error);

bool sb_vk_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name);
