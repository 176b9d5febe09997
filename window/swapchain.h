// A window's images, as resources of one graph. They are written by copies, with values that are
// already sRGB, and are made again whenever the window's size or the wish for vsync changes.
#pragma once

#include "window/device.h"

enum {
    SB_MAX_SWAPCHAIN_IMAGES = 16,
    SB_ACQUIRE_SEMAPHORES = 6 // must be more than the frames in flight
};

typedef struct sb_swapchain_wish {
    VkExtent2D size;
    bool vsync;
    bool paced; // the caller waits for the display, so vsync only has to prevent tearing
} sb_swapchain_wish;

typedef struct sb_swapchain_image {
    sb_resource *resource;
    VkSemaphore acquired;    // binary; the frame waits for it
    VkSemaphore presentable; // binary; the frame signals it
} sb_swapchain_image;

typedef struct sb_swapchain {
    const sb_gpu *gpu;
    sb_graph *graph;
    VkSurfaceKHR surface;
    VkFormat format;
    VkFence released; // by the display
    VkSemaphore acquired[SB_ACQUIRE_SEMAPHORES];
    uint64_t acquire_count;
    uint32_t deaf_presents; // SUBOPTIMAL is ignored until this many in a row have not been

    VkSwapchainKHR handle; // none while the window has no area
    sb_swapchain_wish wish;
    VkExtent2D size;
    sb_resource *images[SB_MAX_SWAPCHAIN_IMAGES];
    // One for each image: only acquiring an image again shows that presenting is done with its own.
    VkSemaphore presentable[SB_MAX_SWAPCHAIN_IMAGES];
    bool out_of_date;
    bool awaited; // image `index` is ours, but the display may still be showing it
    uint32_t index;
} sb_swapchain;

// Takes the surface, and fails if the device cannot present to it. Destroy the swapchain even then.
bool sb_swapchain_init(sb_swapchain *swapchain, const sb_gpu *gpu, sb_graph *graph,
                       VkSurfaceKHR surface, sb_swapchain_wish wish, sb_error *error);

// These two wait for the queue with no time limit, so let the frames in flight finish first.
void sb_swapchain_destroy(sb_swapchain *swapchain);
bool sb_swapchain_remake(sb_swapchain *swapchain, sb_swapchain_wish wish, sb_error *error);

bool sb_swapchain_suits(const sb_swapchain *swapchain, sb_swapchain_wish wish);

// Leaves `image` zeroed if there is none within a tenth of a second. The host waits until the
// display has let go of the image, so that no GPU timestamp includes a wait for vsync.
bool sb_swapchain_acquire(sb_swapchain *swapchain, sb_swapchain_image *image, sb_error *error);

// Call this once the frame that writes the image has been submitted. A driver may wait here for
// all that is in the queue, with no time limit.
bool sb_swapchain_present(sb_swapchain *swapchain, sb_error *error);
