#include "window/adapter.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool find_queue_family(sb_adapter *adapter)
{
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = SB_COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if ((families[i].queueFlags & needed) == needed) {
            adapter->queue_family = i;
            return true;
        }
    }
    return false;
}

static void read_properties(sb_adapter *adapter)
{
    VkPhysicalDeviceVulkan12Properties v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &v12};
    vkGetPhysicalDeviceProperties2(
        adapter->handle,
        &(VkPhysicalDeviceProperties2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &v11});
    snprintf(adapter->driver, sizeof adapter->driver, "%s %s", v12.driverName, v12.driverInfo);
    adapter->max_allocation_bytes = v11.maxMemoryAllocationSize;
}

static bool read_extensions(sb_adapter *adapter, sb_error *error)
{
    uint32_t count = 0;
    if (!SB_VK(error, vkEnumerateDeviceExtensionProperties, adapter->handle, NULL, &count, NULL))
        return false;
    VkExtensionProperties *all = sb_allocate(count, sizeof *all, error);
    const bool ok = all && SB_VK(error, vkEnumerateDeviceExtensionProperties, adapter->handle, NULL,
                                 &count, all);
    if (ok) {
        if (!sb_vk_has_extension(all, count, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME))
            adapter->lacks = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
        adapter->has_swapchain = sb_vk_has_extension(all, count, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    free(all);
    return ok;
}

static bool describe(sb_adapter *adapter, sb_error *error)
{
    vkGetPhysicalDeviceProperties(adapter->handle, &adapter->properties);
    if (adapter->properties.apiVersion < VK_API_VERSION_1_3) {
        adapter->lacks = "Vulkan 1.3";
        return true;
    }
    read_properties(adapter);
    if (!find_queue_family(adapter))
        adapter->lacks = "a graphics queue";
    return read_extensions(adapter, error);
}

bool sb_adapter_list_init(sb_adapter_list *list, const sb_instance *instance, sb_error *error)
{
    VkPhysicalDevice handles[SB_MAX_ADAPTERS];
    list->count = SB_COUNT(handles);
    if (vkEnumeratePhysicalDevices(instance->handle, &list->count, handles) < VK_SUCCESS)
        list->count = 0; // the loader's answer when no driver finds its hardware
    if (list->count == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "no Vulkan driver found a device; install your GPU's, or "
                       "mesa-vulkan-drivers");
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i] = (sb_adapter){.handle = handles[i]};
        if (!describe(&list->items[i], error))
            return false;
    }
    return true;
}

sb_bridge_desc sb_adapter_describe(const sb_adapter *adapter, const sb_instance *instance,
                                   uint32_t abilities)
{
    return (sb_bridge_desc){instance->handle,      adapter->handle,       VK_NULL_HANDLE,
                            adapter->queue_family, vkGetInstanceProcAddr, abilities};
}

bool sb_adapter_can(const sb_adapter *adapter, const sb_instance *instance, sb_ability ability,
                    sb_error *why_not)
{
    const sb_bridge_desc desc = sb_adapter_describe(adapter, instance, ability);
    sb_needs needs;
    return sb_device_needs(&desc, &needs, why_not);
}

static bool name_contains(const char *name, const char *part)
{
    for (; *name; name++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)name[i]) == tolower((unsigned char)part[i]))
            i++;
        if (!part[i])
            return true;
    }
    return false;
}

static bool matches(const sb_adapter *adapter, uint32_t index, const char *wanted)
{
    if (!wanted)
        return true;
    // Longer numbers, such as 4090, are parts of names.
    if (strlen(wanted) <= 2 && !wanted[strspn(wanted, "0123456789")])
        return strtoul(wanted, NULL, 10) == index;
    // lavapipe calls its device llvmpipe.
    return name_contains(adapter->properties.deviceName,
                         strcmp(wanted, "lavapipe") == 0 ? "llvmpipe" : wanted);
}

static int rank(const sb_adapter *adapter)
{
    if (adapter->lacks)
        return 0;
    if (adapter->preferred)
        return 5;
    switch (adapter->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return 2;
    default:
        return 1;
    }
}

const sb_adapter *sb_adapter_choose(const sb_adapter_list *list, const char *wanted,
                                    sb_error *error)
{
    const sb_adapter *best = NULL;
    char names[768] = "";
    for (uint32_t i = 0; i < list->count; i++) {
        const sb_adapter *adapter = &list->items[i];
        if (matches(adapter, i, wanted) && (!best || rank(adapter) > rank(best)))
            best = adapter;
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%u: %s", i ? "; " : "", i,
                 adapter->properties.deviceName);
    }
    if (best && !best->lacks)
        return best;
    if (best)
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "%s lacks %s", best->properties.deviceName,
                     best->lacks);
    else
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "no GPU matches '%s' (%s)", wanted ? wanted : "",
                     names);
    return NULL;
}
