// Linked with skybridge's own main, this makes a program whose driver will not import host memory.
// REFUSE in its environment says how: "extension" hides the extension, "all" fails every import,
// and "some" fails the first and then every other one.
#include <stdlib.h>
#include <string.h>

#include "tests/through_volk.h"

static PFN_vkEnumerateDeviceExtensionProperties real_list_extensions;
static PFN_vkAllocateMemory real_allocate;

static bool refuses(const char *what)
{
    const char *chosen = getenv("REFUSE");
    return chosen && strcmp(chosen, what) == 0;
}

static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice adapter, const char *layer,
                                                      uint32_t *count, VkExtensionProperties *all)
{
    const VkResult result = real_list_extensions(adapter, layer, count, all);
    for (uint32_t i = 0; all && refuses("extension") && i < *count; i++)
        if (strcmp(all[i].extensionName, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME) == 0)
            all[i].extensionName[0] = '\0';
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory)
{
    static unsigned import_count;
    const VkBaseInStructure *next = info->pNext;
    if (next && next->sType == VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT &&
        (refuses("all") || (refuses("some") && import_count++ % 2 == 0)))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    return real_allocate(device, info, allocator, memory);
}

// By the names that the linker's --wrap gives them.
void real_load(VkInstance instance) __asm__("__real_volkLoadInstance");
void load_and_replace(VkInstance instance) __asm__("__wrap_volkLoadInstance");

void load_and_replace(VkInstance instance)
{
    real_load(instance);
    real_list_extensions = vkEnumerateDeviceExtensionProperties;
    real_allocate = vkAllocateMemory;
    vkEnumerateDeviceExtensionProperties = list_extensions;
    vkAllocateMemory = allocate;
    route_library_through_volk();
}
