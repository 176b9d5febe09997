#include "gpu/timeline.h"

#include "gpu/export.h"

bool sb_gpu_timeline_create(const sb_gpu *gpu, const char *name, bool exportable,
                            VkSemaphore *timeline, sb_error *error)
{
    const VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = SB_EXPORT_SEMAPHORE_TYPE,
    };
    const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .pNext = exportable ? &exported : NULL,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    if (!SB_VK_CREATE(error, *timeline, vkCreateSemaphore, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_SEMAPHORE, *timeline, name);
    return true;
}

bool sb_gpu_timeline_wait(const sb_gpu *gpu, VkSemaphore timeline, uint64_t value,
                          int64_t timeout_ns, bool *reached, sb_error *error)
{
    const VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &timeline,
        .pValues = &value,
    };
    const VkResult result = vkWaitSemaphores(gpu->device, &info, (uint64_t)timeout_ns);
    *reached = result == VK_SUCCESS;
    return sb_vk_check(result, "vkWaitSemaphores", error);
}
