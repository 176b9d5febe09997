#include "tests/through_volk.h"

#include <string.h>

#include "vulkan/functions.h"

static PFN_vkGetInstanceProcAddr real_find;

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_in_volk(VkDevice device, const char *name)
{
    (void)device;
    const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } table[] = {
#define ENTRY(function) {#function, (PFN_vkVoidFunction)(function)},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_in_volk}, SB_VULKAN_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < SB_COUNT(table); i++)
        if (strcmp(name, table[i].name) == 0)
            return table[i].function;
    return NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find(VkInstance instance, const char *name)
{
    const PFN_vkVoidFunction found = find_in_volk(VK_NULL_HANDLE, name);
    return found ? found : real_find(instance, name);
}

void route_library_through_volk(void)
{
    real_find = vkGetInstanceProcAddr; // which volkInitialize has just loaded
    vkGetInstanceProcAddr = find;
}
