#include "vulkan/timeline.h"

// Support depends on the semaphore's type.
bool sb_can_export_timelines(const sb_vk *vk)
{
    const VkPhysicalDeviceExternalSemaphoreInfo question = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = &(VkSemaphoreTypeCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                              .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE},
        .handleType = SB_SEMAPHORE_HANDLE_TYPE,
    };
    VkExternalSemaphoreProperties answer = {.sType =
                                                VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vk->vkGetPhysicalDeviceExternalSemaphoreProperties(vk->physical, &question, &answer);
    return answer.externalSemaphoreFeatures & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT;
}

bool sb_vk_timeline_create(const sb_vk *vk, const char *name, bool exportable,
                           VkSemaphore *timeline, sb_error *error)
{
    const VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = SB_SEMAPHORE_HANDLE_TYPE,
    };
    const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .pNext = exportable ? &exported : NULL,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    if (!SB_CREATE(error, vk, *timeline, vkCreateSemaphore, &info))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_SEMAPHORE, *timeline, name);
    return true;
}

bool sb_vk_timeline_wait(const sb_vk *vk, VkSemaphore timeline, uint64_t value, int64_t timeout_ns,
                         bool *reached, sb_error *error)
{
    const VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &timeline,
        .pValues = &value,
    };
    const VkResult result = vk->vkWaitSemaphores(vk->device, &info, (uint64_t)timeout_ns);
    *reached = result == VK_SUCCESS;
    return sb_check_vulkan(result, "vkWaitSemaphores", error);
}
