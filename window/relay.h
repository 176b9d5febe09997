// Shows one device's pictures through another. The renderer reads a picture back whenever the last
// one has been taken; a thread of the relay's own uploads it and presents it, with a second frame
// graph. Without vsync the renderer never waits for that, and pictures in between go unseen.
#pragma once

#include "window/swapchain.h"

typedef struct sb_relay sb_relay;

typedef struct sb_relay_desc {
    sb_graph *renderer;
    const sb_instance *instance;
    const sb_adapter *adapter;
    VkSurfaceKHR surface; // the relay takes it, even if it fails
    sb_swapchain_wish wish;
} sb_relay_desc;

sb_relay *sb_relay_create(const sb_relay_desc *desc, sb_error *error);
void sb_relay_destroy(sb_relay *relay); // accepts NULL

// As for the presenter.
bool sb_relay_prepare(sb_relay *relay, sb_swapchain_wish wish, bool *ready, sb_error *error);
void sb_relay_declare(sb_relay *relay, sb_resource *picture);
