// The viewer's start, its loop and its end.
#include "app/view/viewer.h"

#include <stdlib.h>

#include "app/console.h"
#include "base/process.h"
#include "image/write.h"
#include "passes/transfer.h"

static bool start(sb_viewer *v, sb_error *error)
{
    const sb_view_options *o = v->options;
    if (!o->headless)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "there is no window yet; try --headless");
    if (o->engine.trace && !(v->trace = sb_trace_create(o->engine.trace, error)))
        return false;
    sb_trace_name_thread(v->trace, "main");
    v->loader = (sb_loader){v->trace, SB_MAX_PANORAMA_WIDTH};
    if (!sb_loader_open(&v->loader, o->panorama, error))
        return false;
    v->engine = sb_engine_create(&(sb_engine_desc){o->engine, true, v->trace}, error);
    if (!v->engine || sb_loader_poll(&v->loader, true, &v->panorama, error) != SB_LOAD_DONE)
        return false;
    v->shot.path = o->engine.path == SB_ANY_PATH ? SB_PATH_CUDA : (sb_path)o->engine.path;
    if (v->engine->paths[v->shot.path].state != SB_PATH_READY) {
        sb_say("using glsl, as cuda is unavailable: %s",
               v->engine->paths[SB_PATH_CUDA].why_not.message);
        v->shot.path = SB_PATH_GLSL;
    }
    const uint32_t size = v->face_size ? v->face_size : SB_MAX(v->panorama.image.width / 4, 1);
    return sb_stage_init(&v->stage, v->engine->graph, error) &&
           sb_stage_set_panorama(&v->stage, &v->panorama, size, v->cubes, error) &&
           sb_stage_set_size(&v->stage, o->window, error);
}

static bool set_capturing(sb_viewer *v, bool on, sb_error *error)
{
    if (on == v->capturing || !v->engine->cuda)
        return true;
    const bool ok = sb_graph_finish(v->engine->graph, error);
    sb_cuda_set_profiling(v->engine->cuda, on);
    v->capturing = on;
    return ok;
}

static bool draw(sb_viewer *v, sb_error *error)
{
    const sb_view_options *o = v->options;
    for (; v->next_key < o->keys.count && o->keys.presses[v->next_key].frame <= v->frame;
         v->next_key++)
        sb_viewer_press(v, o->keys.presses[v->next_key].key);
    if (!sb_check_interrupt(error) ||
        !set_capturing(v, v->frame - o->capture.first < o->capture.count, error) ||
        !sb_graph_begin_frame(v->engine->graph, error))
        return false;
    if (v->spinning && v->frame)
        v->shot.rotation.yaw_degrees += o->spin_degrees_a_second / 60;
    sb_stage_declare(&v->stage, &v->shot, 1.0 / 60);
    v->frame++;
    return sb_graph_submit(v->engine->graph, error);
}

static bool save_picture(sb_viewer *v, const char *path, sb_error *error)
{
    const VkExtent3D size = sb_resource_extent(v->stage.picture, 0);
    sb_image image = {size.width, size.height};
    image.pixels = sb_allocate(1, sb_image_bytes(&image), error);
    const bool ok =
        image.pixels && sb_graph_begin_frame(v->engine->graph, error) &&
        sb_submit_and_read(v->engine->graph, v->stage.picture, 0, 1, image.pixels, error) &&
        sb_image_write(path, &image, NULL, error);
    free(image.pixels);
    return ok;
}

bool sb_viewer_run(const sb_view_options *options, sb_error *error)
{
    sb_viewer v = {options, .shot = options->shot, .cubes = options->cubes,
                   .face_size = options->face_size, .spinning = true};
    bool ok = start(&v, error);
    while (ok && !v.quit && v.frame < options->frames)
        ok = draw(&v, error);
    ok = ok && set_capturing(&v, false, error) &&
         (!options->screenshot || save_picture(&v, options->screenshot, error));
    sb_loader_destroy(&v.loader);
    sb_stage_destroy(&v.stage);
    free(v.panorama.image.pixels);
    ok = sb_engine_destroy(v.engine, ok, error) && sb_trace_write(v.trace, error);
    sb_trace_destroy(v.trace);
    return ok;
}
