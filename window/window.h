// A GLFW window, and what the user did to it. GLFW's state is global, so only one thread at a time
// may call these functions, whichever window they are for.
#pragma once

#include "window/instance.h"
#include "window/wayland.h"

typedef struct sb_window sb_window;

// It stays hidden until sb_window_show.
sb_window *sb_window_create(VkExtent2D size, sb_error *error);
void sb_window_destroy(sb_window *window); // accepts NULL
void sb_window_show(sb_window *window);
sb_wayland *sb_window_wayland(const sb_window *window); // NULL on any other kind of display

// The instance extensions that a surface needs. None, if Vulkan lacks them.
const char *const *sb_window_extensions(uint32_t *count);
bool sb_window_create_surface(sb_window *window, const sb_instance *instance, VkSurfaceKHR *surface,
                              sb_error *error);

typedef struct sb_keystroke {
    char name[16]; // the ASCII character that it typed, or a word such as "tab", "left" or "esc"
    bool repeated; // by holding the key down
} sb_keystroke;

// What has happened since the last poll.
typedef struct sb_input {
    sb_keystroke keys[64];
    uint32_t key_count;
    bool closed;
    bool clicked;                 // the left button went down
    double click_x, click_y;      // there, in window widths from the top left corner
    double drag_right, drag_down; // in window widths too
    double scroll_notches;
    char *dropped; // a file or a folder
} sb_input;

// Waits up to `wait_seconds` for something to happen. The result lasts until the next call.
const sb_input *sb_window_poll(sb_window *window, double wait_seconds);

// In pixels; 0 by 0 while it is minimised.
VkExtent2D sb_window_size(const sb_window *window);
double sb_window_scale(const sb_window *window);

void sb_window_set_title(sb_window *window, const char *title);
void sb_window_toggle_full_screen(sb_window *window);
