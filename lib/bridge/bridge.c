// A bridge's life, and what it needs of a device.
#include "bridge/bridge.h"

#include <stdlib.h>
#include <string.h>

#include "vulkan/timeline.h"

static const struct {
    sb_ability ability;
    const char *name;
} extensions[] = {
    {SB_ABILITY_CUDA, SB_EXPORT_MEMORY_EXTENSION},
    {SB_ABILITY_CUDA, SB_EXPORT_SEMAPHORE_EXTENSION},
    {SB_ABILITY_GRAPH, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME},
    {SB_ABILITY_INLINE_KERNELS, VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME},
    {SB_ABILITY_INLINE_KERNELS, VK_NVX_BINARY_IMPORT_EXTENSION_NAME},
    {SB_ABILITY_HOST_MEMORY, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME},
};

// Each of these features is one that its version of Vulkan requires of every device.
static void list_needs(uint32_t abilities, sb_needs *needs)
{
    const bool graph = abilities & ~(uint32_t)SB_ABILITY_CUDA;
    *needs = (sb_needs){
        .api_version = graph ? VK_API_VERSION_1_3 : VK_API_VERSION_1_2,
        .vulkan12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                     .timelineSemaphore = VK_TRUE,
                     .hostQueryReset = graph,
                     .bufferDeviceAddress = (abilities & SB_ABILITY_INLINE_KERNELS) != 0},
        .vulkan13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                     .synchronization2 = graph,
                     .dynamicRendering = graph},
    };
    for (size_t i = 0; i < SB_COUNT(extensions); i++)
        if (abilities & extensions[i].ability)
            needs->extensions[needs->extension_count++] = extensions[i].name;
}

static bool check_extensions(const sb_vk *vk, const sb_needs *needs, sb_error *error)
{
    uint32_t count = 0;
    if (!SB_CALL(error, vk, vkEnumerateDeviceExtensionProperties, vk->physical, NULL, &count, NULL))
        return false;
    VkExtensionProperties *all = sb_calloc(count, sizeof *all, error);
    if (!all || !SB_CALL(error, vk, vkEnumerateDeviceExtensionProperties, vk->physical, NULL,
                         &count, all)) {
        free(all);
        return false;
    }
    const char *missing = NULL;
    for (uint32_t n = 0; n < needs->extension_count; n++) {
        uint32_t i = 0;
        while (i < count && strcmp(all[i].extensionName, needs->extensions[n]) != 0)
            i++;
        missing = i < count ? missing : needs->extensions[n];
    }
    free(all);
    return !missing ||
           sb_fail(error, SB_ERROR_UNSUPPORTED, "%s lacks %s", vk->properties.deviceName, missing);
}

static bool check_needs(const sb_vk *vk, sb_needs *needs, sb_error *error)
{
    const bool cuda = vk->abilities & SB_ABILITY_CUDA;
    list_needs(vk->abilities, needs);
    return (!cuda || sb_stream_check_device(vk->uuid, error)) &&
           check_extensions(vk, needs, error) &&
           (!cuda || sb_can_export_timelines(vk) ||
            sb_fail(error, SB_ERROR_UNSUPPORTED, "%s cannot export timeline semaphores",
                    vk->properties.deviceName));
}

bool sb_device_needs(const sb_bridge_desc *desc, sb_needs *needs, sb_error *error)
{
    sb_vk vk;
    if (sb_vk_adopt_physical_device(&vk, desc, error) && check_needs(&vk, needs, error))
        return true;
    *needs = (sb_needs){0};
    return false;
}

static bool start(sb_bridge *bridge, sb_error *error)
{
    sb_bridge_desc *desc = &bridge->desc;
    sb_needs needs;
    if (!sb_vk_adopt_physical_device(&bridge->vk, desc, error) ||
        !check_needs(&bridge->vk, &needs, error) || !sb_vk_adopt_device(&bridge->vk, desc, error))
        return false;
    desc->abilities = bridge->vk.abilities;
    if (desc->abilities & SB_ABILITY_CUDA) {
        bridge->stream = sb_stream_create(bridge->vk.uuid, desc, error);
        if (!bridge->stream)
            return false;
    } else if (desc->cuda_context || desc->cuda_stream) {
        return sb_fail(error, SB_ERROR_USAGE, "a CUDA context or stream needs SB_ABILITY_CUDA");
    }
    return sb_timelines_init(bridge, error);
}

sb_bridge *sb_bridge_create(const sb_bridge_desc *desc, sb_error *error)
{
    sb_bridge *bridge = sb_calloc(1, sizeof *bridge, error);
    if (!bridge)
        return NULL;
    bridge->desc = *desc;
    if (start(bridge, error))
        return bridge;
    sb_bridge_destroy(bridge);
    return NULL;
}

void sb_bridge_destroy(sb_bridge *bridge)
{
    if (!bridge)
        return;
    if (bridge->in_cuda)
        sb_stream_leave(bridge->stream);
    sb_stream_destroy(bridge->stream);
    sb_timelines_destroy(bridge);
    free(bridge);
}

const sb_bridge_desc *sb_bridge_describe(const sb_bridge *bridge)
{
    return &bridge->desc;
}
