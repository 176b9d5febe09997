#pragma once

#include "window/swapchain.h"

// Before a frame begins: makes the swapchain suit the wish, and takes an image from it. Leaves
// `image` zeroed if there is none just now.
bool sb_acquire_for_graph(sb_graph *graph, sb_swapchain *swapchain, sb_swapchain_wish wish,
                          sb_swapchain_image *image, sb_error *error);

// Blits the picture over the whole of that image.
void sb_add_present(sb_graph *graph, sb_resource *picture, const sb_swapchain_image *image);
