#include "window/wayland.h"

void sb_wayland_set_hints(void)
{
}

bool sb_wayland_create(sb_wayland **wayland, struct GLFWwindow *window, sb_error *error)
{
    (void)window, (void)error;
    *wayland = NULL;
    return true;
}

void sb_wayland_destroy(sb_wayland *wayland)
{
    (void)wayland;
}

void sb_wayland_announce(sb_wayland *wayland)
{
    (void)wayland;
}

bool sb_wayland_await_turn(sb_wayland *wayland)
{
    (void)wayland;
    return true;
}

struct GLFWmonitor *sb_wayland_monitor(const sb_wayland *wayland)
{
    (void)wayland;
    return NULL;
}
