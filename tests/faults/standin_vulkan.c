// Makes a CPU device claim the stand-in's UUID and the extensions of sharing, and follows what both
// APIs enqueue on the timelines that it pretends to export.
#include <pthread.h>
#include <string.h>

#include "tests/faults/sabotage.h"
#include "tests/faults/standin.h"
#include "window/vulkan.h"

bool standin_enabled;

static PFN_vkGetPhysicalDeviceProperties2 real_get_properties;
static PFN_vkEnumerateDeviceExtensionProperties real_list_extensions;
static PFN_vkCreateDevice real_create_device;
static PFN_vkCreateSemaphore real_create_semaphore;
static PFN_vkDestroySemaphore real_destroy_semaphore;
static PFN_vkQueuePresentKHR real_present;
static PFN_vkQueueSubmit real_submit;
static PFN_vkQueueSubmit2 real_submit2;

typedef struct exportable {
    VkSemaphore semaphore;
    VkExternalSemaphoreHandleTypeFlags types;
    bool exported;
    standin_api signaller;
    uint64_t promised; // the last value whose signal has been enqueued
} exportable;

static exportable exportables[16];

static exportable *find(VkSemaphore semaphore)
{
    for (size_t i = 0; i < SB_COUNT(exportables); i++)
        if (exportables[i].semaphore == semaphore)
            return &exportables[i];
    return NULL;
}

static void note_wait(VkSemaphore semaphore, uint64_t value)
{
    const exportable *known = find(semaphore);
    standin_require(!known || value <= known->promised || sabotage_drops_signals(),
                    "a signal is enqueued before the wait for it");
}

static void note_signal(VkSemaphore semaphore, uint64_t value, standin_api signaller)
{
    exportable *known = find(semaphore);
    if (!known)
        return;
    standin_require(value > known->promised, "signals are enqueued in rising order");
    standin_require(!known->signaller || known->signaller == signaller,
                    "each API signals only its own timeline");
    known->promised = value;
    known->signaller = signaller;
}

// If the stand-in's thread signals during a submission, the validation layer checks that submission
// twice, and finds it in conflict with itself.
static pthread_mutex_t submitting = PTHREAD_MUTEX_INITIALIZER;

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *infos, VkFence fence)
{
    pthread_mutex_lock(&submitting);
    const VkResult result = real_submit(queue, count, infos, fence);
    pthread_mutex_unlock(&submitting);
    for (uint32_t n = 0; n < count; n++) {
        const VkTimelineSemaphoreSubmitInfo *values =
            standin_find_in_chain(infos[n].pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
        for (uint32_t i = 0; values && i < values->waitSemaphoreValueCount; i++)
            note_wait(infos[n].pWaitSemaphores[i], values->pWaitSemaphoreValues[i]);
        for (uint32_t i = 0; values && i < values->signalSemaphoreValueCount; i++)
            note_signal(infos[n].pSignalSemaphores[i], values->pSignalSemaphoreValues[i],
                        STANDIN_VULKAN);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit2(VkQueue queue, uint32_t count,
                                              const VkSubmitInfo2 *infos, VkFence fence)
{
    pthread_mutex_lock(&submitting);
    const VkResult result = real_submit2(queue, count, infos, fence);
    pthread_mutex_unlock(&submitting);
    for (uint32_t n = 0; n < count; n++) {
        const VkSemaphoreSubmitInfo *waits = infos[n].pWaitSemaphoreInfos;
        const VkSemaphoreSubmitInfo *signals = infos[n].pSignalSemaphoreInfos;
        for (uint32_t i = 0; i < infos[n].waitSemaphoreInfoCount; i++)
            note_wait(waits[i].semaphore, waits[i].value);
        for (uint32_t i = 0; i < infos[n].signalSemaphoreInfoCount; i++)
            note_signal(signals[i].semaphore, signals[i].value, STANDIN_VULKAN);
    }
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
    for (const char *const *name = standin_extensions; *name; name++, ++*count)
        if (all)
            snprintf(all[*count].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s", *name);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL can_export_semaphore(
    VkPhysicalDevice adapter, const VkPhysicalDeviceExternalSemaphoreInfo *question,
    VkExternalSemaphoreProperties *answer)
{
    (void)adapter;
    answer->externalSemaphoreFeatures = question->handleType == SB_SEMAPHORE_HANDLE_TYPE
                                            ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT
                                            : 0;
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
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        const char *const *pretended = standin_extensions;
        while (*pretended && strcmp(*pretended, info->ppEnabledExtensionNames[i]) != 0)
            pretended++;
        if (!*pretended)
            names[plain.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    }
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
    const VkResult result = real_create_semaphore(device, &plain, allocator, semaphore);
    const VkExportSemaphoreCreateInfo *exported =
        standin_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    if (result == VK_SUCCESS && exported) {
        exportable *unused = find(VK_NULL_HANDLE);
        standin_require(unused, "few semaphores are exportable at once");
        *unused = (exportable){*semaphore, exported->handleTypes};
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                                                    const VkAllocationCallbacks *allocator)
{
    exportable *known = find(semaphore);
    if (known)
        *known = (exportable){0};
    real_destroy_semaphore(device, semaphore, allocator);
}

standin_timeline standin_export_timeline(VkDevice device, VkSemaphore semaphore,
                                         VkExternalSemaphoreHandleTypeFlagBits type)
{
    exportable *known = find(semaphore);
    standin_require(known && known->types == type, "a semaphore is exported as it was created");
    standin_require(!known->exported, "a semaphore is exported once");
    known->exported = true;
    return (standin_timeline){
        device,    semaphore,  vkWaitSemaphores, signal_semaphore, vkGetSemaphoreCounterValue,
        note_wait, note_signal};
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
    real_destroy_semaphore = vkDestroySemaphore;
    vkDestroySemaphore = destroy_semaphore;
    standin_pretend_handles();
}
