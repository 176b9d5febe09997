// A device with one queue, and an allocator that places every image in one block of memory. Any
// failure ends the program.
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

typedef struct gpu_context {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    uint32_t family; // of the queue
    VkDevice device;
    VkQueue queue;

    VkExternalMemoryHandleTypeFlags export_as; // optional; set it before the device is created
    VkDeviceMemory memory;
    VkDeviceSize memory_bytes, used_bytes;

    VkCommandPool pool;
    VkCommandBuffer commands; // always recording
    VkSemaphore timeline;     // counts the submissions that have finished
    uint64_t submitted;
    VkSemaphore awaited; // by the next submission
    uint64_t awaited_value;
} gpu_context;

typedef struct gpu_image {
    VkImageCreateInfo info;
    VkImage handle;
    VkImageView view;
    VkDeviceSize offset_bytes;
} gpu_image;

_Noreturn void die(const char *why);

static inline void require(bool condition, const char *why)
{
    if (!condition)
        die(why);
}

#define CHECK(call) require((call) == VK_SUCCESS, #call " failed")

// Creates the instance, and chooses a physical device.
gpu_context gpu_open(uint32_t api_version);

// `features` is a pNext chain, or NULL. If given, it must enable timeline semaphores.
VkDevice gpu_create_device(gpu_context *gpu, const char *const *extensions, uint32_t count,
                           const void *features);
void gpu_close(gpu_context *gpu);

uint32_t gpu_memory_type(const gpu_context *gpu, uint32_t allowed, VkMemoryPropertyFlags wanted);

gpu_image gpu_create_image(gpu_context *gpu, VkExtent3D extent, VkFormat format,
                           VkImageUsageFlags usage, VkImageAspectFlags aspect);
void gpu_destroy_image(const gpu_context *gpu, const gpu_image *image);

// Makes the next submission wait for a value of a timeline semaphore.
void gpu_await(gpu_context *gpu, VkSemaphore semaphore, uint64_t value);

// Submits gpu->commands, and begins the next. Also signals `semaphore`, if there is one.
void gpu_submit(gpu_context *gpu, VkSemaphore semaphore, uint64_t value);

// Whether every submission has finished, within that time.
bool gpu_finish(const gpu_context *gpu, uint64_t timeout_ns);
