// A timeline leaves as a pipe that holds its description. lavapipe exports memory by itself.
#include <string.h>
#include <unistd.h>

#include "tests/faults/ledger.h"
#include "tests/faults/standin.h"
#include "window/vulkan.h"

const char *const standin_extensions[] = {VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, NULL};

static VKAPI_ATTR VkResult VKAPI_CALL export_semaphore(VkDevice device,
                                                       const VkSemaphoreGetFdInfoKHR *info,
                                                       int *handle)
{
    standin_require(info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
                    "a semaphore is exported as OPAQUE_FD");
    const standin_timeline timeline =
        standin_export_timeline(device, info->semaphore, info->handleType);
    int ends[2];
    if (pipe(ends) != 0)
        return VK_ERROR_TOO_MANY_OBJECTS;
    const bool written = write(ends[1], &timeline, sizeof timeline) > 0;
    close(ends[1]);
    *handle = ends[0];
    return written ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

void standin_pretend_handles(void)
{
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
