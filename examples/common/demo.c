#include "examples/common/demo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "app/engine.h"
#include "base/clock.h"
#include "base/process.h"
#include "examples/common/sky.h"
#include "image/write.h"
#include "passes/transfer.h"
#include "window/presenter.h"

enum {
    FRAMES_FOR_A_PICTURE = 10
};

static const VkExtent2D first_size = {1280, 720};
static const double picture_step_seconds = 1.0 / 60, longest_step_seconds = 1.0 / 30;

typedef struct demo {
    const demo_desc *desc;
    const char *name;
    const char *panorama, *output; // optional
    demo_setup setup;              // whose size is 0 until the example has been created
    demo_frame frame;
    sb_camera camera;
    sb_window *window;
    sb_presenter presenter;
} demo;

static void release_example(demo *d)
{
    if (d->setup.size.width)
        d->desc->destroy();
    sb_resource_destroy(d->frame.tonemap.picture);
}

static bool fit(demo *d, VkExtent2D size, sb_error *error)
{
    if (size.width == d->setup.size.width && size.height == d->setup.size.height)
        return true;
    release_example(d);
    d->setup.size = (VkExtent3D){size.width, size.height, 1};
    const sb_resource_desc picture = {"picture", VK_FORMAT_R8G8B8A8_UNORM, size.width, size.height,
                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    d->frame.tonemap.picture = NULL;
    return d->desc->create(&d->setup, error) &&
           (d->frame.tonemap.picture = sb_resource_create(d->frame.graph, &picture, error));
}

static bool draw(demo *d, VkExtent2D size, double step_seconds, sb_error *error)
{
    sb_graph *graph = d->frame.graph;
    if (!fit(d, size, error) || !sb_graph_begin_frame(graph, error))
        return false;
    d->frame.skybox.rays = sb_camera_rays(&d->camera, d->setup.size);
    d->frame.step_seconds = (float)step_seconds;
    d->desc->declare(&d->frame);
    sb_graph_keep(graph, d->frame.tonemap.picture);
    sb_presenter_declare(&d->presenter, d->frame.tonemap.picture);
    return sb_graph_submit(graph, error) && sb_presenter_present(&d->presenter, error);
}

// The camera turns into its place, so that a frame that came late would show.
static bool save_picture(demo *d, sb_error *error)
{
    sb_image image = {first_size.width, first_size.height};
    bool ok = (image.pixels = sb_allocate(1, sb_image_bytes(&image), error));
    for (int frames_left = FRAMES_FOR_A_PICTURE - 1; ok && frames_left >= 0; frames_left--) {
        d->camera.yaw_degrees = d->desc->camera.yaw_degrees + 10.0 * frames_left;
        ok = draw(d, first_size, picture_step_seconds, error);
    }
    ok = ok && sb_graph_begin_frame(d->frame.graph, error) &&
         sb_submit_and_read(d->frame.graph, d->frame.tonemap.picture, 0, 1, image.pixels, error) &&
         sb_image_write(d->output, &image, NULL, error);
    free(image.pixels);
    return ok;
}

// False once the user has had enough.
static bool follow_input(demo *d)
{
    const bool minimised = sb_window_size(d->window).width == 0;
    const sb_input *input = sb_window_poll(d->window, minimised ? 0.1 : 0);
    sb_camera_drag(&d->camera, input->drag_right, input->drag_down);
    if (input->scroll_notches != 0)
        sb_camera_zoom(&d->camera, input->scroll_notches);
    for (uint32_t i = 0; i < input->key_count; i++)
        if (strcmp(input->keys[i].name, "esc") == 0)
            return false;
    return !input->closed && !sb_interrupted();
}

static bool show_in_window(demo *d, const sb_engine *engine, sb_error *error)
{
    const sb_presenter_desc presenter = {engine->gpu, engine->graph, &engine->adapters, d->window,
                                         .wish = {sb_window_size(d->window), .vsync = true}};
    bool ok = sb_presenter_init(&d->presenter, &presenter, error);
    if (ok) {
        sb_window_set_title(d->window, d->name);
        sb_window_show(d->window);
    }
    for (int64_t drawn_ns = sb_clock_ns(); ok && follow_input(d);) {
        const sb_swapchain_wish wish = {sb_window_size(d->window), .vsync = true};
        bool ready = false;
        ok = !wish.size.width || sb_presenter_prepare(&d->presenter, wish, &ready, error);
        if (!ok || !ready)
            continue;
        const int64_t now_ns = sb_clock_ns();
        const double step_seconds = (double)(now_ns - drawn_ns) / SB_SECOND;
        ok = draw(d, wish.size, fmin(step_seconds, longest_step_seconds), error);
        drawn_ns = now_ns;
    }
    sb_presenter_destroy(&d->presenter);
    return ok;
}

static bool run(demo *d, sb_engine_desc *desc, sb_error *error)
{
    if (!d->output) {
        d->window = sb_window_create(first_size, error);
        if (!d->window)
            return false;
        desc->window_extensions = sb_window_extensions(&desc->window_extension_count);
    }
    sb_engine *engine = sb_engine_create(desc, error);
    bool ok = engine;
    if (engine) {
        d->setup.graph = d->frame.graph = engine->graph;
        ok =
            demo_load_sky(engine->graph, d->panorama, &d->frame.skybox, &d->frame.tonemap, error) &&
            (d->window ? show_in_window(d, engine, error) : save_picture(d, error));
        release_example(d);
        sb_cube_destroy(&d->frame.skybox.cube);
    }
    ok = sb_engine_destroy(engine, ok, error);
    sb_window_destroy(d->window);
    return ok;
}

int demo_run(const demo_desc *desc, int argc, char **argv)
{
    sb_process_begin();
    sb_engine_desc engine = {{SB_ANY_PATH}, .all_paths = true};
    int runs_inline = false;
    const sb_option options[] = {
        {"path", .help = "where the kernels run (cuda)", .choice = &runs_inline,
         .choices = (const char *const[]){"cuda", "inline", NULL}},
        SB_OPTION_GPU(engine.options),
        SB_OPTION_VALIDATE(engine.options),
        {0},
    };
    char about[256];
    snprintf(about, sizeof about, "%s\nIt opens a window, or saves the PICTURE that you name.",
             desc->about);
    const sb_cli cli = {"[OPTIONS] [PANORAMA [PICTURE]]", about,
                        desc->either_path ? options : options + 1, .max_operands = 2,
                        .program = argv[0]};
    sb_operands operands;
    if (!sb_cli_parse(&cli, argc, argv, &operands))
        return operands.exit_status;

    demo d = {desc, argv[0], .camera = desc->camera};
    d.panorama = operands.count > 0 ? operands.words[0] : NULL;
    d.output = operands.count > 1 ? operands.words[1] : NULL;
    d.setup.executor = runs_inline ? SB_VULKAN : SB_CUDA;
    sb_error error;
    return run(&d, &engine, &error) ? SB_EXIT_DONE : sb_say_error(&error);
}
