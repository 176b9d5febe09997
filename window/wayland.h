// What a Wayland compositor tells a window, and GLFW does not pass on: when it wants a picture, and
// on which monitor it showed the last. Elsewhere there is no such object, and NULL is accepted.
#pragma once

#include "base/error.h"

typedef struct sb_wayland sb_wayland;

// Call this before glfwInit.
void sb_wayland_set_hints(void);

struct GLFWwindow;
bool sb_wayland_create(sb_wayland **wayland, struct GLFWwindow *window, sb_error *error);
void sb_wayland_destroy(sb_wayland *wayland);

// NULL if the compositor has not said.
struct GLFWmonitor *sb_wayland_monitor(const sb_wayland *wayland);

// These two have an event queue of their own, so other threads may be in GLFW meanwhile.

// Call this before each picture is presented.
void sb_wayland_announce(sb_wayland *wayland);

// Whether the compositor wants another picture; waits up to a tenth of a second for that. It wants
// none for a hidden window, which gets a turn a second all the same, so that its program goes on.
bool sb_wayland_await_turn(sb_wayland *wayland);
