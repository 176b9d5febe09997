#include "vulkan/device.h"

#include <string.h>

#define LOAD(name)                             \
    vk->name = (PFN_##name)find(owner, #name); \
    missing = vk->name ? missing : #name;

static bool load_instance_functions(sb_vk *vk, PFN_vkGetInstanceProcAddr find, VkInstance owner,
                                    sb_error *error)
{
    const char *missing = NULL;
    SB_INSTANCE_FUNCTIONS(LOAD)
    if (missing)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the instance has no %s: create it for Vulkan 1.2 or later", missing);
    SB_LABEL_FUNCTIONS(LOAD)
    if (missing)
        vk->vkSetDebugUtilsObjectNameEXT = NULL;
    return true;
}

bool sb_vk_adopt_physical_device(sb_vk *vk, const sb_bridge_desc *desc, sb_error *error)
{
    if (!SB_CHECK_RESERVED(desc, "sb_bridge_desc", error))
        return false;
    if (!desc->instance || !desc->physical_device || !desc->get_instance_proc_addr)
        return sb_fail(error, SB_ERROR_USAGE,
                       "a bridge needs an instance, a physical device and vkGetInstanceProcAddr");
    if (desc->abilities >= 2 * SB_ABILITY_HOST_MEMORY)
        return sb_fail(error, SB_ERROR_USAGE, "the abilities %#x are for a later libskybridge",
                       desc->abilities);
    *vk = (sb_vk){.physical = desc->physical_device,
                  .abilities = desc->abilities ? desc->abilities : SB_ABILITY_CUDA};
    if (!load_instance_functions(vk, desc->get_instance_proc_addr, desc->instance, error))
        return false;

    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    vk->vkGetPhysicalDeviceProperties2(vk->physical, &all);
    vk->properties = all.properties;
    const uint32_t minor = vk->abilities & ~(uint32_t)SB_ABILITY_CUDA ? 3 : 2;
    if (vk->properties.apiVersion < VK_MAKE_API_VERSION(0, 1, minor, 0))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s lacks Vulkan 1.%u",
                       vk->properties.deviceName, minor);

    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    all.pNext = &v11;
    vk->vkGetPhysicalDeviceProperties2(vk->physical, &all);
    memcpy(vk->uuid, v11.deviceUUID, sizeof vk->uuid);
    vk->max_allocation_bytes = v11.maxMemoryAllocationSize;
    vk->vkGetPhysicalDeviceMemoryProperties(vk->physical, &vk->memory);
    return true;
}

// A device gives no function of an extension that it was not created with.
static bool load_device_functions(sb_vk *vk, sb_error *error)
{
    const PFN_vkGetDeviceProcAddr find = vk->vkGetDeviceProcAddr;
    VkDevice owner = vk->device;
    const char *missing = NULL;
    SB_BRIDGE_FUNCTIONS(LOAD)
    if (vk->abilities & SB_ABILITY_CUDA) {
        SB_EXPORT_FUNCTIONS(LOAD)
    }
    if (vk->abilities & SB_ABILITY_GRAPH) {
        SB_GRAPH_FUNCTIONS(LOAD)
    }
    if (vk->abilities & SB_ABILITY_INLINE_KERNELS) {
        SB_INLINE_FUNCTIONS(LOAD)
    }
    if (vk->abilities & SB_ABILITY_HOST_MEMORY) {
        SB_HOST_MEMORY_FUNCTIONS(LOAD)
    }
    return !missing ||
           sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "the device has no %s: create it with what sb_device_needs lists", missing);
}

static VkDeviceSize read_host_alignment(const sb_vk *vk)
{
    VkPhysicalDeviceExternalMemoryHostPropertiesEXT host = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &host};
    vk->vkGetPhysicalDeviceProperties2(vk->physical, &all);
    return host.minImportedHostPointerAlignment;
}

bool sb_vk_adopt_device(sb_vk *vk, const sb_bridge_desc *desc, sb_error *error)
{
    VkQueueFamilyProperties families[32];
    uint32_t count = SB_COUNT(families);
    vk->vkGetPhysicalDeviceQueueFamilyProperties(vk->physical, &count, families);
    if (!desc->device || desc->queue_family >= count)
        return sb_fail(error, SB_ERROR_USAGE,
                       "a bridge needs a device, and a queue family below %u", count);
    vk->device = desc->device;
    vk->queue_family = desc->queue_family;
    vk->timestamp_bits = families[desc->queue_family].timestampValidBits;
    if (!load_device_functions(vk, error))
        return false;
    if (vk->abilities & SB_ABILITY_HOST_MEMORY)
        vk->host_alignment_bytes = read_host_alignment(vk);
    return true;
}

void sb_vk_name(const sb_vk *vk, VkObjectType type, const void *handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = (uintptr_t)handle,
        .pObjectName = name,
    };
    if (vk->vkSetDebugUtilsObjectNameEXT)
        vk->vkSetDebugUtilsObjectNameEXT(vk->device, &info);
}

void sb_vk_begin_label(const sb_vk *vk, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = name};
    if (vk->vkSetDebugUtilsObjectNameEXT)
        vk->vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void sb_vk_end_label(const sb_vk *vk, VkCommandBuffer commands)
{
    if (vk->vkSetDebugUtilsObjectNameEXT)
        vk->vkCmdEndDebugUtilsLabelEXT(commands);
}
