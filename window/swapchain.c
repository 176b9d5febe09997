#include "window/swapchain.h"

#include "base/clock.h"

static const uint64_t patience_ns = 100 * SB_MILLISECOND;
static const uint32_t settling_presents = 60;

static bool create_semaphore(const sb_gpu *gpu, const char *name, VkSemaphore *semaphore,
                             sb_error *error)
{
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    if (!SB_VK_CREATE(error, *semaphore, vkCreateSemaphore, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_SEMAPHORE, *semaphore, name);
    return true;
}

static bool check_support(const sb_swapchain *s, sb_error *error)
{
    const sb_adapter *adapter = &s->gpu->adapter;
    VkBool32 supported = VK_FALSE;
    if (adapter->has_swapchain &&
        !SB_VK(error, vkGetPhysicalDeviceSurfaceSupportKHR, adapter->handle, adapter->queue_family,
               s->surface, &supported))
        return false;
    return supported || sb_fail(error, SB_ERROR_UNSUPPORTED, "it does not support this display");
}

// A blit to an sRGB format would encode the values a second time.
static bool choose_format(sb_swapchain *s, sb_error *error)
{
    VkSurfaceFormatKHR formats[128];
    uint32_t count = SB_COUNT(formats);
    if (!SB_VK(error, vkGetPhysicalDeviceSurfaceFormatsKHR, s->gpu->adapter.handle, s->surface,
               &count, formats))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        s->format = formats[i].format;
        if (formats[i].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR &&
            (s->format == VK_FORMAT_B8G8R8A8_UNORM || s->format == VK_FORMAT_R8G8B8A8_UNORM ||
             s->format == VK_FORMAT_A2B10G10R10_UNORM_PACK32 ||
             s->format == VK_FORMAT_A2R10G10B10_UNORM_PACK32))
            return true;
    }
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "it offers no UNORM format for the window");
}

static bool choose_mode(const sb_swapchain *s, VkPresentModeKHR *mode, sb_error *error)
{
    VkPresentModeKHR modes[16];
    uint32_t count = SB_COUNT(modes);
    if (!SB_VK(error, vkGetPhysicalDeviceSurfacePresentModesKHR, s->gpu->adapter.handle, s->surface,
               &count, modes))
        return false;
    *mode = VK_PRESENT_MODE_FIFO_KHR; // the one that every device has
    for (uint32_t i = 0; (!s->wish.vsync || s->wish.paced) && i < count; i++)
        if ((modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR && !s->wish.vsync) ||
            (modes[i] == VK_PRESENT_MODE_MAILBOX_KHR && *mode == VK_PRESENT_MODE_FIFO_KHR))
            *mode = modes[i];
    return true;
}

static bool take_images(sb_swapchain *s, sb_error *error)
{
    uint32_t count = 0;
    if (!SB_VK(error, vkGetSwapchainImagesKHR, s->gpu->device, s->handle, &count, NULL))
        return false;
    if (count > SB_MAX_SWAPCHAIN_IMAGES)
        return sb_fail(error, SB_ERROR_LIMIT, "the swapchain has %u images", count);
    VkImage images[SB_MAX_SWAPCHAIN_IMAGES];
    if (!SB_VK(error, vkGetSwapchainImagesKHR, s->gpu->device, s->handle, &count, images))
        return false;
    sb_gpu_name(s->gpu, VK_OBJECT_TYPE_SWAPCHAIN_KHR, s->handle, "swapchain");
    for (uint32_t i = 0; i < count; i++) {
        sb_gpu_name(s->gpu, VK_OBJECT_TYPE_IMAGE, images[i], "swapchain");
        const sb_resource_desc desc = {"swapchain",
                                       s->format,
                                       s->size.width,
                                       s->size.height,
                                       .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                       .image = images[i]};
        s->images[i] = sb_resource_create(s->graph, &desc, error);
        if (!s->images[i] || !create_semaphore(s->gpu, "presentable", &s->presentable[i], error))
            return false;
    }
    return true;
}

static bool create_handle(sb_swapchain *s, VkSwapchainKHR old, sb_error *error)
{
    VkPresentModeKHR mode;
    VkSurfaceCapabilitiesKHR can;
    if (!choose_mode(s, &mode, error) || !SB_VK(error, vkGetPhysicalDeviceSurfaceCapabilitiesKHR,
                                                s->gpu->adapter.handle, s->surface, &can))
        return false;
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it cannot copy to the window's images");
    s->size = (VkExtent2D){
        SB_CLAMP(s->wish.size.width, can.minImageExtent.width, can.maxImageExtent.width),
        SB_CLAMP(s->wish.size.height, can.minImageExtent.height, can.maxImageExtent.height),
    };
    if (s->size.width == 0 || s->size.height == 0)
        return true;

    const uint32_t image_count = SB_MAX(can.minImageCount, 3);
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = s->surface,
        .minImageCount = can.maxImageCount ? SB_MIN(image_count, can.maxImageCount) : image_count,
        .imageFormat = s->format,
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = s->size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit, which is OPAQUE where that is offered.
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha,
        .presentMode = mode,
        .clipped = VK_TRUE,
        .oldSwapchain = old,
    };
    VkSwapchainKHR handle;
    if (!SB_VK_CREATE(error, handle, vkCreateSwapchainKHR, s->gpu->device, &info))
        return false;
    s->handle = handle;
    return take_images(s, error);
}

// Destroys what goes with the handle, and gives that to the caller.
static VkSwapchainKHR retire(sb_swapchain *s)
{
    VkDevice device = s->gpu->device;
    if (s->handle)
        vkQueueWaitIdle(s->gpu->queue);
    if (s->awaited)
        vkWaitForFences(device, 1, &s->released, VK_TRUE, SB_SECOND);
    vkDestroyFence(device, s->released, NULL);
    for (size_t i = 0; i < SB_COUNT(s->acquired); i++)
        vkDestroySemaphore(device, s->acquired[i], NULL);
    for (size_t i = 0; i < SB_MAX_SWAPCHAIN_IMAGES; i++) {
        vkDestroySemaphore(device, s->presentable[i], NULL);
        sb_resource_destroy(s->images[i]);
    }
    VkSwapchainKHR handle = s->handle;
    *s = (sb_swapchain){s->gpu, s->graph, s->surface, s->format};
    return handle;
}

static bool create_acquire_objects(sb_swapchain *s, sb_error *error)
{
    for (size_t i = 0; i < SB_COUNT(s->acquired); i++)
        if (!create_semaphore(s->gpu, "acquired", &s->acquired[i], error))
            return false;
    const VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!SB_VK_CREATE(error, s->released, vkCreateFence, s->gpu->device, &info))
        return false;
    sb_gpu_name(s->gpu, VK_OBJECT_TYPE_FENCE, s->released, "released by the display");
    return true;
}

static bool is_same_wish(sb_swapchain_wish a, sb_swapchain_wish b)
{
    return a.vsync == b.vsync && a.size.width == b.size.width && a.size.height == b.size.height;
}

bool sb_swapchain_remake(sb_swapchain *swapchain, sb_swapchain_wish wish, sb_error *error)
{
    const uint32_t deaf_presents =
        is_same_wish(swapchain->wish, wish) ? swapchain->deaf_presents : 0;
    VkSwapchainKHR old = retire(swapchain);
    swapchain->deaf_presents = deaf_presents;
    swapchain->wish = wish;
    const bool ok =
        create_acquire_objects(swapchain, error) && create_handle(swapchain, old, error);
    if (old)
        vkDestroySwapchainKHR(swapchain->gpu->device, old, NULL);
    return ok;
}

bool sb_swapchain_init(sb_swapchain *swapchain, const sb_gpu *gpu, sb_graph *graph,
                       VkSurfaceKHR surface, sb_swapchain_wish wish, sb_error *error)
{
    *swapchain = (sb_swapchain){gpu, graph, surface};
    return check_support(swapchain, error) && choose_format(swapchain, error) &&
           sb_swapchain_remake(swapchain, wish, error);
}

void sb_swapchain_destroy(sb_swapchain *swapchain)
{
    if (!swapchain->gpu)
        return;
    VkSwapchainKHR handle = retire(swapchain);
    if (handle)
        vkDestroySwapchainKHR(swapchain->gpu->device, handle, NULL);
    vkDestroySurfaceKHR(swapchain->gpu->instance->handle, swapchain->surface, NULL);
    *swapchain = (sb_swapchain){0};
}

bool sb_swapchain_suits(const sb_swapchain *swapchain, sb_swapchain_wish wish)
{
    return swapchain->handle && !swapchain->out_of_date && is_same_wish(swapchain->wish, wish);
}

// A window that has changed is no failure. SUBOPTIMAL may be about something that a new swapchain
// does not cure, such as a scaled or turned display, so that gets one try.
static bool check_result(sb_swapchain *s, VkResult result, const char *call, sb_error *error)
{
    s->out_of_date |= result == VK_ERROR_OUT_OF_DATE_KHR;
    if (result == VK_SUBOPTIMAL_KHR) {
        s->out_of_date |= s->deaf_presents == 0;
        s->deaf_presents = settling_presents;
    }
    return result == VK_ERROR_OUT_OF_DATE_KHR || sb_check_vulkan(result, call, error);
}

bool sb_swapchain_acquire(sb_swapchain *swapchain, sb_swapchain_image *image, sb_error *error)
{
    sb_swapchain *s = swapchain;
    VkDevice device = s->gpu->device;
    VkSemaphore acquired = s->acquired[s->acquire_count % SB_ACQUIRE_SEMAPHORES];
    *image = (sb_swapchain_image){0};
    if (!s->handle) {
        sb_sleep((int64_t)patience_ns);
        return true;
    }
    if (!s->awaited) {
        const VkResult result =
            vkAcquireNextImageKHR(device, s->handle, patience_ns, acquired, s->released, &s->index);
        s->awaited = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
        if (!check_result(s, result, "vkAcquireNextImageKHR", error))
            return false;
    }
    const VkResult result =
        s->awaited ? vkWaitForFences(device, 1, &s->released, VK_TRUE, patience_ns) : VK_TIMEOUT;
    if (result != VK_SUCCESS)
        return sb_check_vulkan(result, "vkWaitForFences", error);

    s->awaited = false;
    s->acquire_count++;
    *image = (sb_swapchain_image){s->images[s->index], acquired, s->presentable[s->index]};
    return SB_VK(error, vkResetFences, device, 1, &s->released);
}

bool sb_swapchain_present(sb_swapchain *swapchain, sb_error *error)
{
    const VkPresentInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->presentable[swapchain->index],
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &swapchain->index,
    };
    swapchain->deaf_presents -= swapchain->deaf_presents > 0;
    return check_result(swapchain, vkQueuePresentKHR(swapchain->gpu->queue, &info),
                        "vkQueuePresentKHR", error);
}
