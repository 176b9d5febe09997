// Linked with skybridge's own main, this makes a program whose first few swapchains are refused:
//
//     REFUSED_SWAPCHAINS=1 skybridge_refused view
#include <stdlib.h>

#include "window/vulkan.h"

static PFN_vkCreateSwapchainKHR real_create;
static long refusals_left;

static VKAPI_ATTR VkResult VKAPI_CALL create(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkSwapchainKHR *swapchain)
{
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
}
