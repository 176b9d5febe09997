#include "tests/faults/sabotage.h"

#include <signal.h>
#include <string.h>

#include "window/vulkan.h"

#if SB_HAVE_CUDA
#include "cuda/driver.h"
#endif

const char *const sabotage_names[] = {"none",    "memory",     "device", "hang", "kernel",
                                      "signals", "one-signal", "nvx",    NULL};

static sabotage_kind chosen;
static _Atomic long calls_left;

void sabotage_set(sabotage_kind kind, long nth)
{
    chosen = kind;
    calls_left = nth;
}

bool sabotage_drops_signals(void)
{
    return calls_left <= 0 && (chosen == SABOTAGE_DEVICE || chosen == SABOTAGE_HANG ||
                               chosen == SABOTAGE_SIGNALS || chosen == SABOTAGE_ONE_SIGNAL);
}

static bool is_nth_or_later(sabotage_kind kind)
{
    return chosen == kind && --calls_left <= 0;
}

static PFN_vkAllocateMemory real_allocate;
static PFN_vkQueueSubmit2 real_submit;
static PFN_vkWaitSemaphores real_wait;
static PFN_vkEnumerateDeviceExtensionProperties real_list_extensions;
static PFN_vkCreateDevice real_create_device;

static VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                               const VkAllocationCallbacks *allocator,
                                               VkDeviceMemory *memory)
{
    return is_nth_or_later(SABOTAGE_MEMORY) ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                            : real_allocate(device, info, allocator, memory);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo2 *infos, VkFence fence)
{
    if (!is_nth_or_later(SABOTAGE_DEVICE) && !is_nth_or_later(SABOTAGE_HANG))
        return real_submit(queue, count, infos, fence);
    if (chosen == SABOTAGE_HANG && calls_left == 0)
        raise(SIGINT);
    return VK_SUCCESS;
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_for(VkDevice device, const VkSemaphoreWaitInfo *info,
                                               uint64_t timeout_ns)
{
    const VkResult result = real_wait(device, info, timeout_ns);
    const bool lost = chosen == SABOTAGE_DEVICE && calls_left <= 0;
    return lost && result == VK_TIMEOUT ? VK_ERROR_DEVICE_LOST : result;
}

static VKAPI_ATTR VkResult VKAPI_CALL list_nvx_too(VkPhysicalDevice adapter, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *all)
{
    const VkResult result = real_list_extensions(adapter, layer, count, all);
    if (all) {
        all[*count] = (VkExtensionProperties){VK_NVX_BINARY_IMPORT_EXTENSION_NAME, 1};
        all[*count + 1] = (VkExtensionProperties){VK_NVX_IMAGE_VIEW_HANDLE_EXTENSION_NAME, 2};
    }
    *count += 2;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL refuse_nvx(VkPhysicalDevice adapter,
                                                 const VkDeviceCreateInfo *info,
                                                 const VkAllocationCallbacks *allocator,
                                                 VkDevice *device)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strstr(info->ppEnabledExtensionNames[i], "_NVX_"))
            return VK_ERROR_INITIALIZATION_FAILED;
    return real_create_device(adapter, info, allocator, device);
}

void sabotage_vulkan(void)
{
    if (chosen == SABOTAGE_NVX) {
        real_list_extensions = vkEnumerateDeviceExtensionProperties;
        real_create_device = vkCreateDevice;
        vkEnumerateDeviceExtensionProperties = list_nvx_too;
        vkCreateDevice = refuse_nvx;
    }
    real_allocate = vkAllocateMemory;
    real_submit = vkQueueSubmit2;
    real_wait = vkWaitSemaphores;
    vkAllocateMemory = allocate;
    vkQueueSubmit2 = submit;
    vkWaitSemaphores = wait_for;
}

#if SB_HAVE_CUDA

extern const sb_cuda_code trap_cu;

static sb_cuda_driver real;

static CUresult launch(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                       unsigned threads_x, unsigned threads_y, unsigned threads_z,
                       unsigned shared_bytes, CUstream stream, void **parameters, void **extras)
{
    if (!is_nth_or_later(SABOTAGE_KERNEL) || calls_left < 0)
        return real.cuLaunchKernel(function, blocks_x, blocks_y, blocks_z, threads_x, threads_y,
                                   threads_z, shared_bytes, stream, parameters, extras);
    CUmodule module; // goes with the context
    CUresult result = real.cuModuleLoadData(&module, trap_cu.fatbin->data);
    if (result == CUDA_SUCCESS)
        result = real.cuModuleGetFunction(&function, module, "trap");
    return result ? result : real.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
}

static CUresult give_signal(const CUexternalSemaphore *semaphores,
                            const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *signals, unsigned count,
                            CUstream stream)
{
    if (is_nth_or_later(SABOTAGE_SIGNALS) ||
        (is_nth_or_later(SABOTAGE_ONE_SIGNAL) && calls_left == 0))
        return CUDA_SUCCESS;
    return real.cuSignalExternalSemaphoresAsync(semaphores, signals, count, stream);
}

void sabotage_cuda(sb_cuda_driver *driver)
{
    real = *driver;
    driver->cuLaunchKernel = launch;
    driver->cuSignalExternalSemaphoresAsync = give_signal;
}

#endif
