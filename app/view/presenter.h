// Gets pictures to the window: straight from the rendering GPU if that can present, and otherwise
// through a relay on another device.
#pragma once

#include "app/engine.h"
#include "app/view/relay.h"
#include "app/view/window.h"

// Zeroed, it shows nothing and is always ready, as a headless run needs.
typedef struct sb_presenter {
    sb_graph *graph;
    const sb_adapter *adapter; // that presents
    sb_relay *relay;           // this, or all below
    sb_swapchain swapchain;
    sb_swapchain_image image; // zeroed in a frame that will not be shown
    int64_t presented_ns;
} sb_presenter;

// `wanted` names a device, as for sb_adapter_choose. With NULL, it says so if it needs a relay.
bool sb_presenter_init(sb_presenter *presenter, sb_engine *engine, sb_window *window,
                       const char *wanted, sb_swapchain_wish wish, sb_error *error);
void sb_presenter_destroy(sb_presenter *presenter);

// Before a frame begins. The wish's size is the picture's. Waits up to a tenth of a second for the
// display; if it is not `ready` by then, skip the frame.
bool sb_presenter_prepare(sb_presenter *presenter, sb_swapchain_wish wish, bool *ready,
                          sb_error *error);

// Adds the frame's last pass.
void sb_presenter_declare(sb_presenter *presenter, sb_resource *picture);

// After the frame has been submitted.
bool sb_presenter_present(sb_presenter *presenter, sb_error *error);
