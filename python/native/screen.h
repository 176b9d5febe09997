// One window, or none if headless, with a device and a graph to draw in it. A screen belongs to one
// thread. Several may be in use at once.
#pragma once

#include "python/native/painter.h"
#include "window/presenter.h"
#include "window/runner.h"

typedef struct sb_screen_desc {
    const char *title;
    VkExtent2D size;
    bool headless;
} sb_screen_desc;

typedef struct sb_screen {
    sb_window *window;
    sb_adapter_list adapters;
    sb_gpu *gpu;
    sb_runner runner;
    sb_presenter presenter;
    sb_painter painter;

    VkExtent2D size; // the last that had an area
    sb_camera camera;
    bool minimised;
    bool closed; // by the user
    bool stale;  // the size or the camera has changed since it was painted
} sb_screen;

// `screen` must not move afterwards. Destroy it even if this fails.
bool sb_screen_init(sb_screen *screen, const sb_screen_desc *desc, sb_error *error);
void sb_screen_destroy(sb_screen *screen);

// Acts on what the user has done. Does not wait.
void sb_screen_follow_user(sb_screen *screen);

// Waits for the display, briefly, and says whether it can take a frame. If so, one must be drawn.
bool sb_screen_prepare(sb_screen *screen, bool *ready, sb_error *error);

// Draws one frame and waits for it. `letter` is zeroed if there is no new one. `pixels` is
// optional, and gets the frame as RGBA8.
bool sb_screen_draw(sb_screen *screen, const sb_letter *letter, bool present, void *pixels,
                    sb_error *error);
