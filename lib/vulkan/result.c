#include "vulkan/device.h"

static const char *result_name(VkResult result)
{
#define NAME(value) \
    case value:     \
        return #value
    switch (result) {
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_MEMORY_MAP_FAILED);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_FEATURE_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_FORMAT_NOT_SUPPORTED);
        NAME(VK_ERROR_INVALID_EXTERNAL_HANDLE);
        NAME(VK_ERROR_SURFACE_LOST_KHR);
        NAME(VK_ERROR_NATIVE_WINDOW_IN_USE_KHR);
        NAME(VK_ERROR_OUT_OF_DATE_KHR);
        NAME(VK_ERROR_VALIDATION_FAILED_EXT);
        NAME(VK_ERROR_UNKNOWN);
    default:
        return "VkResult";
    }
#undef NAME
}

bool sb_check_vulkan(VkResult result, const char *call, sb_error *error)
{
    if (result >= VK_SUCCESS)
        return true;
    sb_status status = SB_ERROR_VULKAN;
    const char *meaning = "";
    if (result == VK_ERROR_DEVICE_LOST) {
        status = SB_ERROR_DEVICE_LOST;
        meaning = "the GPU was lost: ";
    } else if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        status = SB_ERROR_OUT_OF_MEMORY;
        meaning = result == VK_ERROR_OUT_OF_HOST_MEMORY ? "out of memory: " : "out of GPU memory: ";
    }
    return sb_fail(error, status, "%s%s returned %s (%d)", meaning, call, result_name(result),
                   result);
}
