#include "gpu/device.h"

#include <stdlib.h>

#include "gpu/export.h"

static bool create_device(sb_gpu *gpu, sb_error *error)
{
    const sb_adapter *adapter = &gpu->adapter;
    const char *extensions[7] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME};
    uint32_t count = 1;
    if (adapter->import_alignment_bytes)
        extensions[count++] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
    if (adapter->has_swapchain)
        extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (adapter->has_export) {
        extensions[count++] = SB_EXPORT_MEMORY_EXTENSION;
        extensions[count++] = SB_EXPORT_SEMAPHORE_EXTENSION;
    }
    if (adapter->has_inline_kernels) {
        extensions[count++] = VK_NVX_BINARY_IMPORT_EXTENSION_NAME;
        extensions[count++] = VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME;
    }

    VkPhysicalDeviceVulkan13Features v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE,
        .maintenance4 = VK_TRUE,
    };
    const VkPhysicalDeviceVulkan12Features v12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &v13,
        .timelineSemaphore = VK_TRUE,
        .hostQueryReset = VK_TRUE,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &v12,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){
                .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                .queueFamilyIndex = adapter->queue_family,
                .queueCount = 1,
                .pQueuePriorities = &(float){1.0F},
            },
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
        // One shader then writes cubes of every format.
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.shaderStorageImageWriteWithoutFormat = VK_TRUE},
    };
    if (!SB_VK_CREATE(error, gpu->device, vkCreateDevice, adapter->handle, &info))
        return false;
    vkGetDeviceQueue(gpu->device, adapter->queue_family, 0, &gpu->queue);
    vkGetPhysicalDeviceMemoryProperties(adapter->handle, &gpu->memory);
    sb_gpu_name(gpu, VK_OBJECT_TYPE_DEVICE, gpu->device, adapter->properties.deviceName);
    sb_gpu_name(gpu, VK_OBJECT_TYPE_QUEUE, gpu->queue, "frame graph queue");
    return true;
}

static bool create_sampler(sb_gpu *gpu, bool nearest, bool wraps, sb_error *error)
{
    static const char *const names[2][2] = {{"linear", "linear, wrapping"},
                                            {"nearest", "nearest, wrapping"}};
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode =
            nearest || wraps ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU =
            wraps ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VkSampler *sampler = &gpu->samplers[nearest][wraps];
    if (!SB_VK_CREATE(error, *sampler, vkCreateSampler, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_SAMPLER, *sampler, names[nearest][wraps]);
    return true;
}

sb_gpu *sb_gpu_create(const sb_gpu_desc *desc, sb_error *error)
{
    sb_gpu *gpu = sb_allocate(1, sizeof *gpu, error);
    if (!gpu)
        return NULL;
    gpu->instance = desc->instance;
    gpu->adapter = *desc->adapter;
    gpu->adapter.has_swapchain &= desc->swapchain;
    gpu->adapter.has_export &= desc->exports;
    gpu->adapter.has_inline_kernels &= desc->inline_kernels;
    if (!create_device(gpu, error))
        goto error;
    for (int i = 0; i < 4; i++)
        if (!create_sampler(gpu, i / 2, i % 2, error))
            goto error;
    return gpu;

error:
    sb_error_prefix(error, "cannot start %s", desc->adapter->properties.deviceName);
    sb_gpu_destroy(gpu);
    return NULL;
}

void sb_gpu_destroy(sb_gpu *gpu)
{
    if (gpu && gpu->device) {
        for (int i = 0; i < 4; i++)
            vkDestroySampler(gpu->device, gpu->samplers[i / 2][i % 2], NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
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

void sb_gpu_begin_label(const sb_gpu *gpu, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = name};
    if (gpu->instance->has_labels)
        vkCmdBeginDebugUtilsLabelEXT(commands, &label);
}

void sb_gpu_end_label(const sb_gpu *gpu, VkCommandBuffer commands)
{
    if (gpu->instance->has_labels)
        vkCmdEndDebugUtilsLabelEXT(commands);
}
