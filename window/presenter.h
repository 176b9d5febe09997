// Gets pictures to the window: straight from the rendering GPU if that can present, and otherwise
// through a relay on another device.
#pragma once

#include "window/relay.h"
#include "window/watchdog.h"
#include "window/window.h"

// Zeroed, it shows nothing and is always ready, as a headless run needs.
typedef struct sb_presenter {
    sb_graph *graph;
    sb_wayland *wayland;       // the window's, if it has one
    const sb_adapter *adapter; // that presents
    sb_relay *relay;           // this, or all below
    sb_swapchain swapchain;
    sb_watchdog *watchdog;    // if the graph has CUDA
    sb_swapchain_image image; // zeroed in a frame that will not be shown
    int64_t presented_ns;
    sb_error refusal; // why the rendering GPU could not present, if it was tried and could not
} sb_presenter;

typedef struct sb_presenter_desc {
    const sb_gpu *gpu; // that renders
    sb_graph *graph;
    const sb_adapter_list *adapters;
    sb_window *window;
    const char *wanted; // optional: the device to present through, as for sb_adapter_choose
    sb_swapchain_wish wish;
} sb_presenter_desc;

bool sb_presenter_init(sb_presenter *presenter, const sb_presenter_desc *desc, sb_error *error);
void sb_presenter_destroy(sb_presenter *presenter);

// Before a frame begins. The wish's size is the picture's. Waits up to a tenth of a second for the
// display; if it is not `ready` by then, skip the frame.
bool sb_presenter_prepare(sb_presenter *presenter, sb_swapchain_wish wish, bool *ready,
                          sb_error *error);

// Adds the frame's last pass.
void sb_presenter_declare(sb_presenter *presenter, sb_resource *picture);

// After the frame has been submitted. It does not wait for the frame, though a driver may.
bool sb_presenter_present(sb_presenter *presenter, sb_error *error);
