// Linked with skybridge's own main, this makes a program whose first few swapchains are refused:
//
//     REFUSED_SWAPCHAINS=1 skybridge_refused view
//
// With SUBOPTIMAL=FIRST:EVERY, it says when it makes a swapchain, and each one's presents are
// SUBOPTIMAL from number FIRST on, at every EVERYth.
#include <stdio.h>
#include <stdlib.h>

#include "window/vulkan.h"

static PFN_vkCreateSwapchainKHR real_create;
static PFN_vkQueuePresentKHR real_present;
static long refusals_left, presents, first_suboptimal, suboptimal_step;

static VKAPI_ATTR VkResult VKAPI_CALL present(VkQueue queue, const VkPresentInfoKHR *info)
{
    const VkResult result = real_present(queue, info);
    const long since = ++presents - first_suboptimal;
    return result == VK_SUCCESS && since >= 0 && since % suboptimal_step == 0 ? VK_SUBOPTIMAL_KHR
                                                                              : result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkSwapchainKHR *swapchain)
{
    presents = 0;
    if (real_present)
        fputs("a new swapchain\n", stderr);
    return refusals_left-- > 0 ? VK_ERROR_INITIALIZATION_FAILED
                               : real_create(device, info, allocator, swapchain);
}

// The two sides of the linker's --wrap.
void real_load(VkInstance instance) __asm__("__real_volkLoadInstance");
void load_and_replace(VkInstance instance) __asm__("__wrap_volkLoadInstance");

void load_and_replace(VkInstance instance)
{
    const char *count = getenv("REFUSED_SWAPCHAINS");
    refusals_left = count ? strtol(count, NULL, 10) : 0;
    real_load(instance);
    real_create = vkCreateSwapchainKHR;
    vkCreateSwapchainKHR = create;

    char *pattern = getenv("SUBOPTIMAL");
    if (!pattern)
        return;
    first_suboptimal = strtol(pattern, &pattern, 10);
    suboptimal_step = strtol(pattern + 1, NULL, 10);
    real_present = vkQueuePresentKHR;
    vkQueuePresentKHR = present;
}
