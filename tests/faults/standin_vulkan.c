// Makes a CPU device claim the stand-in's UUID, and VK_KHR_external_semaphore_fd. lavapipe exports
// memory by itself.
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/faults/ledger.h"
#include "tests/faults/standin.h"
#include "vulkan/export.h"
#include "window/vulkan.h"

bool standin_enabled;

static PFN_vkGetPhysicalDeviceProperties2 real_get_properties;
static PFN_vkEnumerateDeviceExtensionProperties real_list_extensions;
static PFN_vkCreateDevice real_create_device;
static PFN_vkCreateSemaphore real_create_semaphore;
static PFN_vkQueuePresentKHR real_present;
static PFN_vkQueueSubmit real_submit;
static PFN_vkQueueSubmit2 real_submit2;

// If the stand-in's thread signals during a submission, the validation layer checks that submission
// twice, and finds it in conflict with itself.
static pthread_mutex_t submitting = PTHREAD_MUTEX_INITIALIZER;

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence)
{
    pthread_mutex_lock(&submitting);
    const VkResult result = real_submit(queue, count, infos, fence);
    pthread_mutex_unlock(&submitting);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *infos, VkFence fence)
{
    pthread_mutex_lock(&submitting);
    const VkResult result = real_submit2(queue, count, infos, fence);
    pthread_mutex_unlock(&submitting);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL signal_semaphore(VkDevice device,
                                                       const VkSemaphoreSignalInfo *info)
{
    pthread_mutex_lock(&submitting);
    const VkResult result = vkSignalSemaphore(device, info);
    pthread_mutex_unlock(&submitting);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL get_properties(VkPhysicalDevice adapter,
                                                 VkPhysicalDeviceProperties2 *properties)
{
    real_get_properties(adapter, properties);
    VkPhysicalDeviceVulkan11Properties *v11 = properties->pNext;
    if (properties->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU && v11 &&
        v11->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES)
        memset(v11->deviceUUID, STANDIN_UUID_BYTE, VK_UUID_SIZE);
}

static VKAPI_ATTR VkResult VKAPI_CALL list_extensions(VkPhysicalDevice adapter, const char *layer,
                                                      uint32_t *count, VkExtensionProperties *all)
{
    const VkResult result = real_list_extensions(adapter, layer, count, all);
    if (all)
        all[*count] = (VkExtensionProperties){SB_EXPORT_SEMAPHORE_EXTENSION, 1};
    ++*count;
    return result;
}

static VKAPI_ATTR void VKAPI_CALL can_export_semaphore(
    VkPhysicalDevice adapter, const VkPhysicalDeviceExternalSemaphoreInfo *question,
    VkExternalSemaphoreProperties *answer)
{
    (void)adapter, (void)question;
    answer->externalSemaphoreFeatures = VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice adapter,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *device)
{
    const char *names[16];
    VkDeviceCreateInfo plain = *info;
    plain.ppEnabledExtensionNames = names;
    plain.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], SB_EXPORT_SEMAPHORE_EXTENSION) != 0)
            names[plain.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    return real_create_device(adapter, &plain, allocator, device);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_semaphore(VkDevice device,
                                                       const VkSemaphoreCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSemaphore *semaphore)
{
    // Only timelines have a chain, and only they are exported.
    const VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                                .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo plain = {info->sType, info->pNext ? &timeline : NULL};
    return real_create_semaphore(device, &plain, allocator, semaphore);
}

static VKAPI_ATTR VkResult VKAPI_CALL export_semaphore(VkDevice device,
                                                       const VkSemaphoreGetFdInfoKHR *info,
                                                       int *handle)
{
    const standin_timeline timeline = {device, info->semaphore, vkWaitSemaphores, signal_semaphore,
                                       vkGetSemaphoreCounterValue};
    int ends[2];
    if (pipe(ends) != 0)
        return VK_ERROR_TOO_MANY_OBJECTS;
    const bool written = write(ends[1], &timeline, sizeof timeline) > 0;
    close(ends[1]);
    *handle = ends[0];
    return written ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

// Unlike a GPU's driver, lavapipe waits for its whole queue before it reads any query, which would
// hang once a later frame waits for a lost signal.
static VKAPI_ATTR VkResult VKAPI_CALL read_zeros(VkDevice device, VkQueryPool pool, uint32_t first,
                                                 uint32_t count, size_t size_bytes, void *results,
                                                 VkDeviceSize stride_bytes,
                                                 VkQueryResultFlags flags)
{
    (void)device, (void)pool, (void)first, (void)count, (void)stride_bytes, (void)flags;
    memset(results, 0, size_bytes);
    return VK_SUCCESS;
}

// The worst that a driver may do. It also satisfies the validation layer, which knows of no export,
// and so would not count the stand-in's signal as submitted until it has come.
static VKAPI_ATTR VkResult VKAPI_CALL wait_and_present(VkQueue queue, const VkPresentInfoKHR *info)
{
    vkQueueWaitIdle(queue);
    return real_present(queue, info);
}

void standin_pretend_to_export(void)
{
    real_present = vkQueuePresentKHR;
    vkQueuePresentKHR = wait_and_present;
    real_submit = vkQueueSubmit;
    vkQueueSubmit = submit;
    real_submit2 = vkQueueSubmit2;
    vkQueueSubmit2 = submit2;
    real_get_properties = vkGetPhysicalDeviceProperties2;
    real_list_extensions = vkEnumerateDeviceExtensionProperties;
    real_create_device = vkCreateDevice;
    real_create_semaphore = vkCreateSemaphore;
    vkGetPhysicalDeviceProperties2 = get_properties;
    vkEnumerateDeviceExtensionProperties = list_extensions;
    vkCreateDevice = create_device;
    vkCreateSemaphore = create_semaphore;
    vkGetPhysicalDeviceExternalSemaphoreProperties = can_export_semaphore;
    vkGetQueryPoolResults = read_zeros;
    vkGetSemaphoreFdKHR = export_semaphore;
}

void *real_open_library(const char *name, int flags) LEDGER_REAL(dlopen);
void *open_library(const char *name, int flags) LEDGER_WRAPPER(dlopen);

// Under a name of its own, so that NVIDIA's Vulkan driver, which may load libcuda, never gets it.
void *open_library(const char *name, int flags)
{
    const bool replaced = standin_enabled && name && strcmp(name, "libcuda.so.1") == 0;
    char path[4096] = {0};
    if (!replaced || readlink("/proc/self/exe", path, sizeof path - 32) <= 0)
        return real_open_library(name, flags);
    snprintf(strrchr(path, '/'), 32, "/libcuda_standin.so");
    return real_open_library(path, flags);
}
