#include "window/window.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// GLFW 3.3 lacks the name and ignores the hint, yet a program that is built with it may meet 3.4.
#ifndef GLFW_WAYLAND_APP_ID
#define GLFW_WAYLAND_APP_ID 0x00026001
#endif

typedef struct rectangle {
    int x, y, width, height;
} rectangle;

struct sb_window {
    GLFWwindow *handle;
    sb_wayland *wayland;
    sb_input input, gathered; // as of its last poll, and since: any poll serves every window
    VkExtent2D size;
    double scale;
    bool minimised;
    bool repeating; // the last key event came from holding a key down
    double cursor_x, cursor_y;
    rectangle windowed; // where it was before it went full screen
    char title[384];
};

static const struct {
    int code;
    const char *name;
} named_keys[] = {
    {GLFW_KEY_TAB, "tab"},        {GLFW_KEY_SPACE, "space"},
    {GLFW_KEY_LEFT, "left"},      {GLFW_KEY_RIGHT, "right"},
    {GLFW_KEY_UP, "up"},          {GLFW_KEY_DOWN, "down"},
    {GLFW_KEY_PAGE_UP, "pageup"}, {GLFW_KEY_PAGE_DOWN, "pagedown"},
    {GLFW_KEY_HOME, "home"},      {GLFW_KEY_END, "end"},
    {GLFW_KEY_F1, "f1"},          {GLFW_KEY_F11, "f11"},
    {GLFW_KEY_ESCAPE, "esc"},
};

static uint32_t window_count;

static sb_window *owner(GLFWwindow *handle)
{
    return glfwGetWindowUserPointer(handle);
}

static void press(sb_window *window, const char *name)
{
    sb_input *input = &window->gathered;
    if (input->key_count == SB_COUNT(input->keys))
        return;
    sb_keystroke *key = &input->keys[input->key_count++];
    snprintf(key->name, sizeof key->name, "%s", name);
    key->repeated = window->repeating;
}

static void on_key(GLFWwindow *handle, int code, int scancode, int action, int modifiers)
{
    (void)scancode;
    owner(handle)->repeating = action == GLFW_REPEAT;
    if (action == GLFW_RELEASE || modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER))
        return; // Alt+Tab is the desktop's
    for (size_t i = 0; i < SB_COUNT(named_keys); i++)
        if (named_keys[i].code == code)
            press(owner(handle), named_keys[i].name);
}

// Going by characters, and not by the keys' places, suits every keyboard layout.
static void on_character(GLFWwindow *handle, unsigned character)
{
    if (character > ' ' && character < 128)
        press(owner(handle), (char[]){(char)character, '\0'});
}

static void on_close(GLFWwindow *handle)
{
    owner(handle)->gathered.closed = true;
}

// In the cursor's units, which need not be pixels.
static double cursor_width(GLFWwindow *handle)
{
    int width = 0;
    glfwGetWindowSize(handle, &width, NULL);
    return SB_MAX(width, 1);
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers)
{
    (void)modifiers;
    sb_window *window = owner(handle);
    if (button != GLFW_MOUSE_BUTTON_LEFT || action != GLFW_PRESS)
        return;
    window->gathered.clicked = true;
    window->gathered.click_x = window->cursor_x / cursor_width(handle);
    window->gathered.click_y = window->cursor_y / cursor_width(handle);
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    sb_window *window = owner(handle);
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS) {
        window->gathered.drag_right += (x - window->cursor_x) / cursor_width(handle);
        window->gathered.drag_down += (y - window->cursor_y) / cursor_width(handle);
    }
    window->cursor_x = x;
    window->cursor_y = y;
}

static void on_scroll(GLFWwindow *handle, double across, double notches)
{
    (void)across;
    owner(handle)->gathered.scroll_notches += notches;
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    sb_input *input = &owner(handle)->gathered;
    sb_error ignored; // with no memory, nothing was dropped
    free(input->dropped);
    input->dropped = count > 0 ? sb_text_format(&ignored, "%s", paths[0]) : NULL;
}

static void on_resize(GLFWwindow *handle, int width, int height)
{
    owner(handle)->size = (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static void on_scale(GLFWwindow *handle, float across, float down)
{
    owner(handle)->scale = SB_MAX(across, down);
}

static void on_minimise(GLFWwindow *handle, int minimised)
{
    owner(handle)->minimised = minimised;
}

static void listen(sb_window *window)
{
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetDropCallback(handle, on_drop);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_scale);
    glfwSetWindowIconifyCallback(handle, on_minimise);

    int width, height;
    float across, down;
    glfwGetFramebufferSize(handle, &width, &height);
    glfwGetWindowContentScale(handle, &across, &down);
    glfwGetCursorPos(handle, &window->cursor_x, &window->cursor_y);
    on_resize(handle, width, height);
    on_scale(handle, across, down);
}

static bool open_window(sb_window *window, VkExtent2D size, sb_error *error)
{
    sb_wayland_set_hints();
    if (glfwInit()) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
        glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
        glfwWindowHintString(GLFW_X11_CLASS_NAME, "skybridge");
        glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "skybridge");
        glfwWindowHintString(GLFW_WAYLAND_APP_ID, "skybridge");
        window->handle =
            glfwCreateWindow((int)size.width, (int)size.height, "Skybridge", NULL, NULL);
    }
    if (window->handle)
        return true;
    const char *reason = NULL;
    glfwGetError(&reason);
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "there is no display for a window (%s)",
                   reason ? reason : "GLFW gave no reason");
}

sb_window *sb_window_create(VkExtent2D size, sb_error *error)
{
    sb_window *window = sb_allocate(1, sizeof *window, error);
    if (!window)
        return NULL;
    window_count++;
    if (open_window(window, size, error) &&
        sb_wayland_create(&window->wayland, window->handle, error)) {
        listen(window);
        return window;
    }
    sb_window_destroy(window);
    return NULL;
}

void sb_window_destroy(sb_window *window)
{
    if (!window)
        return;
    sb_wayland_destroy(window->wayland);
    if (window->handle)
        glfwDestroyWindow(window->handle);
    if (--window_count == 0)
        glfwTerminate();
    free(window->input.dropped);
    free(window->gathered.dropped);
    free(window);
}

void sb_window_show(sb_window *window)
{
    glfwShowWindow(window->handle);
}

sb_wayland *sb_window_wayland(const sb_window *window)
{
    return window->wayland;
}

const char *const *sb_window_extensions(uint32_t *count)
{
    return glfwGetRequiredInstanceExtensions(count);
}

bool sb_window_create_surface(sb_window *window, const sb_instance *instance, VkSurfaceKHR *surface,
                              sb_error *error)
{
    return SB_VK(error, glfwCreateWindowSurface, instance->handle, window->handle, NULL, surface);
}

const sb_input *sb_window_poll(sb_window *window, double wait_seconds)
{
    if (wait_seconds > 0)
        glfwWaitEventsTimeout(wait_seconds);
    else
        glfwPollEvents();
    free(window->input.dropped);
    window->input = window->gathered;
    window->gathered = (sb_input){0};
    return &window->input;
}

VkExtent2D sb_window_size(const sb_window *window)
{
    return window->minimised || !window->size.height ? (VkExtent2D){0} : window->size;
}

double sb_window_scale(const sb_window *window)
{
    return window->scale;
}

void sb_window_set_title(sb_window *window, const char *title)
{
    if (strcmp(title, window->title) == 0)
        return;
    snprintf(window->title, sizeof window->title, "%s", title);
    glfwSetWindowTitle(window->handle, title);
}

static GLFWmonitor *monitor_at(int x, int y)
{
    int count;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        rectangle area;
        glfwGetMonitorWorkarea(monitors[i], &area.x, &area.y, &area.width, &area.height);
        if (x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void sb_window_toggle_full_screen(sb_window *window)
{
    GLFWwindow *handle = window->handle;
    rectangle *was = &window->windowed;
    if (glfwGetWindowMonitor(handle)) {
        glfwSetWindowMonitor(handle, NULL, was->x, was->y, was->width, was->height, 0);
        return;
    }
    glfwGetWindowPos(handle, &was->x, &was->y);
    glfwGetWindowSize(handle, &was->width, &was->height);
    GLFWmonitor *monitor = sb_wayland_monitor(window->wayland); // where windows have no position
    if (!monitor)
        monitor = monitor_at(was->x + was->width / 2, was->y + was->height / 2);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    // A window manager may be moving it in from outside the screen just now.
    rectangle area;
    glfwGetMonitorWorkarea(monitor, &area.x, &area.y, &area.width, &area.height);
    was->x = SB_MAX(SB_MIN(was->x, area.x + area.width - was->width), area.x);
    was->y = SB_MAX(SB_MIN(was->y, area.y + area.height - was->height), area.y);
    glfwSetWindowMonitor(handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}
