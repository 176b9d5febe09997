#include "window/device.h"

#include <stdlib.h>

static bool create_device(sb_gpu *gpu, sb_error *error)
{
    const sb_adapter *adapter = &gpu->adapter;
    sb_needs needs;
    if (!sb_device_needs(&gpu->for_bridge, &needs, error))
        return false;
    if (adapter->has_swapchain)
        needs.extensions[needs.extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    needs.vulkan12.pNext = &needs.vulkan13;
    needs.vulkan13.maintenance4 = VK_TRUE; // for shaders whose group size is a constant
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &needs.vulkan12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){
                .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                .queueFamilyIndex = adapter->queue_family,
                .queueCount = 1,
                .pQueuePriorities = &(float){1.0F},
            },
        .enabledExtensionCount = needs.extension_count,
        .ppEnabledExtensionNames = needs.extensions,
        // One shader then writes cubes of every format.
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.shaderStorageImageWriteWithoutFormat = VK_TRUE},
    };
    if (!SB_VK_CREATE(error, gpu->device, vkCreateDevice, adapter->handle, &info))
        return false;
    vkGetDeviceQueue(gpu->device, adapter->queue_family, 0, &gpu->queue);
    gpu->for_bridge.device = gpu->device;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_DEVICE, gpu->device, adapter->properties.deviceName);
    sb_gpu_name(gpu, VK_OBJECT_TYPE_QUEUE, gpu->queue, "frame graph queue");
    return true;
}

// NVIDIA's driver lists the extensions of inline kernels even where it cannot enable them, as when
// the nvidia-uvm module is missing.
static bool create_device_somehow(sb_gpu *gpu, sb_error *error)
{
    uint32_t *abilities = &gpu->for_bridge.abilities;
    if (create_device(gpu, error))
        return true;
    if (!(*abilities & SB_ABILITY_INLINE_KERNELS))
        return false;
    *abilities &= ~(uint32_t)SB_ABILITY_INLINE_KERNELS;
    gpu->refused_inline = true;
    return create_device(gpu, error);
}

static bool find_abilities(const sb_gpu_desc *desc, uint32_t *abilities, sb_error *error)
{
    *abilities = SB_ABILITY_GRAPH;
    for (uint32_t ability = 1; ability <= desc->abilities; ability <<= 1) {
        if (!(desc->abilities & ability))
            continue;
        if (sb_adapter_can(desc->adapter, desc->instance, ability, error))
            *abilities |= ability;
        else if (error->status != SB_ERROR_UNSUPPORTED)
            return false;
    }
    return true;
}

sb_gpu *sb_gpu_create(const sb_gpu_desc *desc, sb_error *error)
{
    sb_gpu *gpu = sb_allocate(1, sizeof *gpu, error);
    if (!gpu)
        return NULL;
    *gpu = (sb_gpu){desc->instance, *desc->adapter,
                    .for_bridge = sb_adapter_describe(desc->adapter, desc->instance, 0)};
    gpu->adapter.has_swapchain &= desc->swapchain;
    sb_error cause;
    if (find_abilities(desc, &gpu->for_bridge.abilities, &cause) &&
        create_device_somehow(gpu, &cause))
        return gpu;
    sb_error_set(error, cause.status, "cannot start %s: %s", desc->adapter->properties.deviceName,
                 cause.message);
    free(gpu);
    return NULL;
}

void sb_gpu_destroy(sb_gpu *gpu)
{
    if (gpu)
        vkDestroyDevice(gpu->device, NULL);
    free(gpu);
}

void sb_gpu_name(const sb_gpu *gpu, VkObjectType type, const void *handle, const char *name)
{
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = (uintptr_t)handle,
        .pObjectName = name,
    };
    if (gpu->instance->has_labels)
        vkSetDebugUtilsObjectNameEXT(gpu->device, &info);
}
