#include "python/native/screen.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/cuda.h"
#include "passes/transfer.h"
#include "python/native/x11.h"

// GLFW's state is global, and so are volk's pointers, which serve one instance. That lasts as the
// process does.
static pthread_mutex_t globals = PTHREAD_MUTEX_INITIALIZER;
static sb_instance instance;

// A window may follow a headless screen, so this takes every kind of surface that GLFW might want.
static bool start_instance(sb_error *error)
{
    static const char *const surfaces[] = {"VK_KHR_surface", "VK_KHR_xcb_surface",
                                           "VK_KHR_xlib_surface", "VK_KHR_wayland_surface"};
    VkExtensionProperties offered[128];
    uint32_t offered_count = SB_COUNT(offered);
    if (volkInitialize() != VK_SUCCESS ||
        vkEnumerateInstanceExtensionProperties(NULL, &offered_count, offered) < VK_SUCCESS)
        offered_count = 0;
    const char *extensions[SB_COUNT(surfaces)];
    sb_instance_desc desc = {extensions};
    // Given Wayland's, the last, Mesa seeks a compositor, and prints an error if none is named.
    const bool wayland = getenv("XDG_RUNTIME_DIR") || getenv("WAYLAND_DISPLAY");
    for (size_t i = 0; i < SB_COUNT(surfaces) - !wayland; i++)
        if (sb_vk_has_extension(offered, offered_count, surfaces[i]))
            extensions[desc.extension_count++] = surfaces[i];
    return sb_instance_init(&instance, &desc, error);
}

// Prefers a GPU that CUDA has too.
static bool start_graph(sb_screen *s, sb_error *error)
{
    if (!sb_adapter_list_init(&s->adapters, &instance, error))
        return false;
    sb_error why_not;
    if (sb_cuda_load(&why_not)) {
        sb_array_stream_ignore_recordings();
        for (sb_adapter *a = s->adapters.items; a < s->adapters.items + s->adapters.count; a++)
            a->preferred = sb_adapter_can(a, &instance, SB_ABILITY_CUDA, &why_not);
    }
    const sb_adapter *adapter = sb_adapter_choose(&s->adapters, NULL, error);
    if (!adapter)
        return false;
    s->gpu = sb_gpu_create(&(sb_gpu_desc){&instance, adapter, .swapchain = s->window != NULL,
                                          .abilities = adapter->preferred ? SB_ABILITY_CUDA : 0},
                           error);
    if (!s->gpu || !sb_runner_init(&s->runner, &s->gpu->for_bridge, s->gpu->queue, NULL, error))
        return false;
    s->painter.graph = s->runner.graph;
    const uint32_t most = sb_panorama_max_width(s->runner.graph, SB_PIXEL_RGBA8);
    return SB_MAX(s->size.width, s->size.height) <= most ||
           sb_fail(error, SB_ERROR_LIMIT, "got a size of %ux%u; %s takes up to %u each way",
                   s->size.width, s->size.height, adapter->properties.deviceName, most);
}

static bool start(sb_screen *s, const sb_screen_desc *desc, sb_error *error)
{
    if (!desc->headless) {
        sb_error cause;
        s->window = sb_window_create(desc->size, &cause);
        if (!s->window)
            return sb_fail(error, cause.status, "%s; try headless=True", cause.message);
        sb_x11_forgive_lost_windows();
    }
    if ((!instance.handle && !start_instance(error)) || !start_graph(s, error))
        return false;
    if (!s->window)
        return true;
    const sb_presenter_desc presenter = {s->gpu, s->runner.graph, &s->adapters, s->window,
                                         .wish = {sb_window_size(s->window), .vsync = true}};
    if (!sb_presenter_init(&s->presenter, &presenter, error))
        return false;
    sb_window_set_title(s->window, desc->title);
    sb_window_show(s->window);
    return true;
}

bool sb_screen_init(sb_screen *screen, const sb_screen_desc *desc, sb_error *error)
{
    *screen = (sb_screen){
        .size = desc->size, .camera.fov_degrees = SB_DEFAULT_FOV_DEGREES, .stale = true};
    pthread_mutex_lock(&globals);
    const bool ok = start(screen, desc, error);
    pthread_mutex_unlock(&globals);
    return ok;
}

void sb_screen_destroy(sb_screen *screen)
{
    sb_presenter_destroy(&screen->presenter);
    pthread_mutex_lock(&globals);
    sb_window_destroy(screen->window);
    pthread_mutex_unlock(&globals);
    sb_painter_destroy(&screen->painter);
    if (sb_runner_destroy(&screen->runner))
        sb_gpu_destroy(screen->gpu);
}

static void follow_input(sb_screen *s, const sb_input *input)
{
    s->closed |= input->closed;
    for (const sb_keystroke *key = input->keys; key < input->keys + input->key_count; key++) {
        s->closed |= strcmp(key->name, "esc") == 0;
        if (strcmp(key->name, "f11") == 0 && !key->repeated)
            sb_window_toggle_full_screen(s->window);
    }
    const bool moved =
        input->drag_right != 0 || input->drag_down != 0 || input->scroll_notches != 0;
    if (moved && s->painter.cube.image) {
        sb_camera_drag(&s->camera, input->drag_right, input->drag_down);
        sb_camera_zoom(&s->camera, input->scroll_notches);
        s->stale = true;
    }
}

void sb_screen_follow_user(sb_screen *screen)
{
    if (!screen->window)
        return;
    pthread_mutex_lock(&globals);
    follow_input(screen, sb_window_poll(screen->window, 0));
    const VkExtent2D size = sb_window_size(screen->window);
    pthread_mutex_unlock(&globals);
    screen->minimised = size.width == 0;
    if (!screen->minimised &&
        (size.width != screen->size.width || size.height != screen->size.height)) {
        screen->size = size;
        screen->stale = true;
    }
}

bool sb_screen_prepare(sb_screen *screen, bool *ready, sb_error *error)
{
    *ready = false;
    return screen->minimised ||
           sb_presenter_prepare(&screen->presenter,
                                (sb_swapchain_wish){screen->size, .vsync = true}, ready, error);
}

bool sb_screen_draw(sb_screen *screen, const sb_letter *letter, bool present, void *pixels,
                    sb_error *error)
{
    sb_painter *painter = &screen->painter;
    sb_graph *graph = painter->graph;
    if (!sb_graph_begin_frame(graph, error) ||
        (letter->number && !sb_painter_receive(painter, letter, error)) ||
        ((letter->number || screen->stale) &&
         !sb_painter_paint(painter, screen->size, &screen->camera, error)))
        return false;
    screen->stale = false;
    if (present)
        sb_presenter_declare(&screen->presenter, painter->picture);
    return (pixels ? sb_submit_and_read(graph, painter->picture, 0, 1, pixels, error)
                   : sb_graph_submit(graph, error)) &&
           sb_graph_finish(graph, error) &&
           (!present || sb_presenter_present(&screen->presenter, error));
}
