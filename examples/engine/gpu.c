#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

void die(const char *why)
{
    fprintf(stderr, "engine: %s\n", why);
    _Exit(1); // the drivers' exit handlers could wait for work that will never finish
}

static VkPhysicalDevice choose_physical_device(VkInstance instance)
{
    VkPhysicalDevice all[16];
    uint32_t count = 16;
    require(vkEnumeratePhysicalDevices(instance, &count, all) >= 0 && count, "there is no GPU");
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            return all[i];
    }
    return all[0];
}

gpu_context gpu_open(uint32_t api_version)
{
    gpu_context gpu = {.memory_bytes = 32 << 20};
    const VkInstanceCreateInfo instance = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = api_version},
    };
    CHECK(vkCreateInstance(&instance, NULL, &gpu.instance));
    gpu.physical_device = choose_physical_device(gpu.instance);

    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical_device, &count, families);
    while (!(families[gpu.family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        require(++gpu.family < count, "the GPU cannot draw");
    return gpu;
}

// The program draws only a few frames, so its command buffers last until the pool goes.
static void begin_commands(gpu_context *gpu)
{
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = gpu->pool, .commandBufferCount = 1};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkAllocateCommandBuffers(gpu->device, &one, &gpu->commands));
    CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
}

VkDevice gpu_create_device(gpu_context *gpu, const char *const *extensions, uint32_t count,
                           const void *features)
{
    const VkPhysicalDeviceVulkan12Features own_features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu->family, .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = features ? features : &own_features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions,
    };
    CHECK(vkCreateDevice(gpu->physical_device, &device, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->family, 0, &gpu->queue);

    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->family};
    CHECK(vkCreateSemaphore(gpu->device, &timeline, NULL, &gpu->timeline));
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->pool));
    begin_commands(gpu);
    return gpu->device;
}

void gpu_close(gpu_context *gpu)
{
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroySemaphore(gpu->device, gpu->timeline, NULL);
    vkFreeMemory(gpu->device, gpu->memory, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

uint32_t gpu_memory_type(const gpu_context *gpu, uint32_t allowed, VkMemoryPropertyFlags wanted)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &memory);
    for (uint32_t type = 0; type < memory.memoryTypeCount; type++)
        if (allowed >> type & 1 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
            return type;
    die("the GPU has no suitable memory");
}

// The first image decides the block's memory type.
static VkDeviceSize suballocate(gpu_context *gpu, VkMemoryRequirements needs)
{
    const VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                 .handleTypes = gpu->export_as};
    const VkMemoryAllocateInfo block = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, gpu->memory_bytes,
        gpu_memory_type(gpu, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)};
    if (!gpu->memory)
        CHECK(vkAllocateMemory(gpu->device, &block, NULL, &gpu->memory));

    const VkDeviceSize offset = (gpu->used_bytes + needs.alignment - 1) & ~(needs.alignment - 1);
    gpu->used_bytes = offset + needs.size;
    require(gpu->used_bytes <= gpu->memory_bytes, "the block of memory is full");
    return offset;
}

gpu_image gpu_create_image(gpu_context *gpu, VkExtent3D extent, VkFormat format,
                           VkImageUsageFlags usage, VkImageAspectFlags aspect)
{
    const VkExternalMemoryImageCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = gpu->export_as};
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = extent,
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage,
    };
    gpu_image image = {info};
    info.pNext = &external;
    CHECK(vkCreateImage(gpu->device, &info, NULL, &image.handle));

    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
    image.offset_bytes = suballocate(gpu, needs);
    CHECK(vkBindImageMemory(gpu->device, image.handle, gpu->memory, image.offset_bytes));

    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image.handle,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {aspect, .levelCount = 1, .layerCount = 1},
    };
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &image.view));
    return image;
}

void gpu_destroy_image(const gpu_context *gpu, const gpu_image *image)
{
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
}

void gpu_await(gpu_context *gpu, VkSemaphore semaphore, uint64_t value)
{
    gpu->awaited = semaphore;
    gpu->awaited_value = value;
}

void gpu_submit(gpu_context *gpu, VkSemaphore semaphore, uint64_t value)
{
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = gpu->awaited ? 1 : 0,
        .pWaitSemaphoreValues = &gpu->awaited_value,
        .signalSemaphoreValueCount = semaphore ? 2 : 1,
        .pSignalSemaphoreValues = (uint64_t[]){++gpu->submitted, value},
    };
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = values.waitSemaphoreValueCount,
        .pWaitSemaphores = &gpu->awaited,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &gpu->commands,
        .signalSemaphoreCount = values.signalSemaphoreValueCount,
        .pSignalSemaphores = (VkSemaphore[]){gpu->timeline, semaphore},
    };
    CHECK(vkEndCommandBuffer(gpu->commands));
    CHECK(vkQueueSubmit(gpu->queue, 1, &submission, VK_NULL_HANDLE));
    gpu->awaited = VK_NULL_HANDLE;
    begin_commands(gpu);
}

bool gpu_finish(const gpu_context *gpu, uint64_t timeout_ns)
{
    const VkSemaphoreWaitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                      .pSemaphores = &gpu->timeline, .pValues = &gpu->submitted};
    const VkResult result = vkWaitSemaphores(gpu->device, &wait, timeout_ns);
    require(result >= 0, "the device is lost");
    return result == VK_SUCCESS;
}
