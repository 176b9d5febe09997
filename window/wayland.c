#include "window/wayland.h"

#include <GLFW/glfw3.h>
#include <poll.h>
#include <presentation-time.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

// Weak, as the GLFW that is found at run time may be one for X11 alone.
__attribute__((weak)) struct wl_display *glfwGetWaylandDisplay(void);
__attribute__((weak)) struct wl_surface *glfwGetWaylandWindow(GLFWwindow *window);
__attribute__((weak)) struct wl_output *glfwGetWaylandMonitor(GLFWmonitor *monitor);

// GLFW 3.3 lacks these names, and ignores the hint.
#ifndef GLFW_PLATFORM
#define GLFW_PLATFORM 0x00050003
#define GLFW_ANY_PLATFORM 0x00060000
#define GLFW_PLATFORM_X11 0x00060004
#endif

static const int64_t patience_ns = 100 * SB_MILLISECOND;
static const int64_t longest_turn_ns = SB_SECOND;

// An output is named once for each library of the process that has bound it.
typedef struct output_names {
    const void *items[8];
    uint32_t count;
} output_names;

struct sb_wayland {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_surface *surface;           // a wrapper, whose objects report to our queue
    struct wp_presentation *presentation; // a compositor may lack it
    // These two are NULL once they have been answered.
    struct wl_callback *turn;
    struct wp_presentation_feedback *feedback;
    int64_t announced_ns;
    output_names heard, shown_on;
};

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *kind,
                      uint32_t version)
{
    (void)version;
    sb_wayland *w = data;
    if (strcmp(kind, wp_presentation_interface.name) == 0)
        w->presentation = wl_registry_bind(registry, name, &wp_presentation_interface, 1);
}

static void on_global_gone(void *data, struct wl_registry *registry, uint32_t name)
{
    (void)data, (void)registry, (void)name;
}

static void on_turn(void *data, struct wl_callback *turn, uint32_t time_ms)
{
    (void)time_ms;
    sb_wayland *w = data;
    wl_callback_destroy(turn);
    w->turn = NULL;
}

static void on_output(void *data, struct wp_presentation_feedback *feedback,
                      struct wl_output *output)
{
    (void)feedback;
    output_names *heard = &((sb_wayland *)data)->heard;
    if (heard->count < SB_COUNT(heard->items))
        heard->items[heard->count++] = output;
}

static void end_feedback(void *data, struct wp_presentation_feedback *feedback)
{
    sb_wayland *w = data;
    wp_presentation_feedback_destroy(feedback);
    w->feedback = NULL;
    if (w->heard.count)
        w->shown_on = w->heard;
    w->heard.count = 0;
}

static void on_presented(void *data, struct wp_presentation_feedback *feedback,
                         uint32_t seconds_high, uint32_t seconds_low, uint32_t time_ns,
                         uint32_t refresh_ns, uint32_t count_high, uint32_t count_low,
                         uint32_t flags)
{
    (void)seconds_high, (void)seconds_low, (void)time_ns, (void)refresh_ns;
    (void)count_high, (void)count_low, (void)flags;
    end_feedback(data, feedback);
}

static const struct wl_registry_listener registry_listener = {on_global, on_global_gone};
static const struct wl_callback_listener turn_listener = {on_turn};
static const struct wp_presentation_feedback_listener feedback_listener = {on_output, on_presented,
                                                                           end_feedback};

static void *wrap(const sb_wayland *w, void *object)
{
    void *wrapper = w->queue ? wl_proxy_create_wrapper(object) : NULL;
    if (wrapper)
        wl_proxy_set_queue(wrapper, w->queue);
    return wrapper;
}

static bool find_presentation(sb_wayland *w)
{
    struct wl_display *display = wrap(w, w->display);
    if (!display)
        return false;
    struct wl_registry *registry = wl_display_get_registry(display);
    wl_proxy_wrapper_destroy(display);
    if (!registry)
        return false;
    wl_registry_add_listener(registry, &registry_listener, w);
    const bool ok = wl_display_roundtrip_queue(w->display, w->queue) >= 0;
    wl_registry_destroy(registry);
    return ok;
}

// GLFW would try Wayland's default socket before the X server that DISPLAY names, and libwayland
// prints an error where it cannot look for one.
void sb_wayland_set_hints(void)
{
    const char *name = getenv("WAYLAND_DISPLAY");
    glfwInitHint(GLFW_PLATFORM, name && *name ? GLFW_ANY_PLATFORM : GLFW_PLATFORM_X11);
}

bool sb_wayland_create(sb_wayland **wayland, GLFWwindow *window, sb_error *error)
{
    struct wl_display *display = glfwGetWaylandDisplay ? glfwGetWaylandDisplay() : NULL;
    *wayland = NULL;
    if (!display)
        return true;
    sb_wayland *w = *wayland = sb_allocate(1, sizeof *w, error);
    if (!w)
        return false;
    *w = (sb_wayland){display, wl_display_create_queue(display)};
    w->surface = wrap(w, glfwGetWaylandWindow(window));
    if (w->surface && find_presentation(w))
        return true;
    sb_wayland_destroy(w);
    *wayland = NULL;
    return sb_fail(error, SB_ERROR_IO, "cannot ask the Wayland compositor about the window");
}

void sb_wayland_destroy(sb_wayland *wayland)
{
    if (!wayland)
        return;
    if (wayland->turn)
        wl_callback_destroy(wayland->turn);
    if (wayland->feedback)
        wp_presentation_feedback_destroy(wayland->feedback);
    if (wayland->presentation)
        wp_presentation_destroy(wayland->presentation);
    if (wayland->surface)
        wl_proxy_wrapper_destroy(wayland->surface);
    if (wayland->queue)
        wl_event_queue_destroy(wayland->queue);
    free(wayland);
}

// Both requests take effect with the surface's next commit, which is the Vulkan driver's.
void sb_wayland_announce(sb_wayland *wayland)
{
    sb_wayland *w = wayland;
    if (!w)
        return;
    wl_display_dispatch_queue_pending(w->display, w->queue);
    w->announced_ns = sb_clock_ns();
    if (!w->turn && (w->turn = wl_surface_frame(w->surface)))
        wl_callback_add_listener(w->turn, &turn_listener, w);
    if (!w->feedback && w->presentation &&
        (w->feedback = wp_presentation_feedback(w->presentation, w->surface)))
        wp_presentation_feedback_add_listener(w->feedback, &feedback_listener, w);
}

// False if the connection is broken.
static bool await_events(sb_wayland *w, int64_t wait_ns)
{
    if (wl_display_prepare_read_queue(w->display, w->queue) == 0) {
        wl_display_flush(w->display);
        struct pollfd socket = {wl_display_get_fd(w->display), POLLIN};
        if (poll(&socket, 1, (int)(wait_ns / SB_MILLISECOND) + 1) > 0)
            wl_display_read_events(w->display);
        else
            wl_display_cancel_read(w->display);
    }
    return wl_display_dispatch_queue_pending(w->display, w->queue) >= 0;
}

bool sb_wayland_await_turn(sb_wayland *wayland)
{
    const int64_t begin_ns = sb_clock_ns();
    while (wayland && wayland->turn) {
        const int64_t now_ns = sb_clock_ns();
        if (now_ns - begin_ns >= patience_ns)
            return now_ns - wayland->announced_ns >= longest_turn_ns;
        if (!await_events(wayland, begin_ns + patience_ns - now_ns))
            break; // GLFW and the swapchain find that too, and say so
    }
    return true;
}

GLFWmonitor *sb_wayland_monitor(const sb_wayland *wayland)
{
    int count = 0;
    GLFWmonitor **monitors = wayland ? glfwGetMonitors(&count) : NULL;
    for (int i = 0; i < count; i++)
        for (uint32_t k = 0; k < wayland->shown_on.count; k++)
            if (wayland->shown_on.items[k] == glfwGetWaylandMonitor(monitors[i]))
                return monitors[i];
    return NULL;
}
