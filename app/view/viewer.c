// The viewer's start, its loop and its end.
#include "app/view/viewer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"

static const double headless_step_seconds = 1.0 / 60;
static const double longest_step_seconds = 0.25; // after a pause, the sky does not leap
static const double minimised_poll_seconds = 0.2;
static const double arrow_turn_seconds = 0.06;
static const double default_spin_degrees_a_second = 15;

static sb_swapchain_wish current_wish(const sb_viewer *v)
{
    return (sb_swapchain_wish){v->window ? sb_window_size(v->window) : v->options->window,
                               v->vsync};
}

static bool start_presenting(sb_viewer *v, sb_error *error)
{
    if (!v->window)
        return true;
    const sb_presenter_desc desc = {v->engine->gpu, v->engine->graph,        &v->engine->adapters,
                                    v->window,      v->options->present_gpu, current_wish(v)};
    if (!sb_presenter_init(&v->presenter, &desc, error))
        return false;
    if (v->presenter.refusal.status != SB_OK)
        sb_say("%s; showing its frames through %s", v->presenter.refusal.message,
               v->presenter.adapter->properties.deviceName);
    return true;
}

static bool start_stage(sb_viewer *v, sb_error *error)
{
    sb_stats_listen(&v->stats, v->engine->graph);
    return sb_stage_init(&v->stage, v->engine->graph, error) &&
           sb_stage_set_size(&v->stage, v->options->window, error);
}

static bool start_engine(sb_viewer *v, sb_error *error)
{
    sb_engine_desc desc = {v->options->engine, .all_paths = true, .trace = v->trace,
                           .check_cuda = true};
    if (v->window)
        desc.window_extensions = sb_window_extensions(&desc.window_extension_count);
    v->engine = sb_engine_create(&desc, error);
    if (!v->engine)
        return false;
    v->loader.max_dimension = sb_panorama_max_width(v->engine->graph, SB_PIXEL_RGBA16F);
    return start_stage(v, error);
}

static void choose_first_path(sb_viewer *v)
{
    const int asked = v->options->engine.path;
    v->shot.path = asked == SB_ANY_PATH ? SB_PATH_CUDA : (sb_path)asked;
    if (v->engine->paths[v->shot.path].state == SB_PATH_READY)
        return;
    sb_say("using glsl, as cuda is unavailable: %s",
           v->engine->paths[SB_PATH_CUDA].why_not.message);
    v->shot.path = SB_PATH_GLSL;
}

// The panorama is decoded while the window and the GPU start.
static bool start(sb_viewer *v, sb_error *error)
{
    const sb_view_options *o = v->options;
    if (o->engine.trace) {
        v->trace = sb_trace_create(o->engine.trace, error);
        if (!v->trace)
            return false;
    }
    sb_trace_name_thread(v->trace, "main");
    v->loader = (sb_loader){v->trace, SB_MAX_PANORAMA_WIDTH, o->input};
    if (!sb_loader_open(&v->loader, o->panorama, error) || !sb_viewer_check_outputs(v, error))
        return false;
    if (!o->headless) {
        sb_error cause;
        v->window = sb_window_create(o->window, &cause);
        if (!v->window)
            return sb_fail(error, cause.status, "%s; try --headless --screenshot sky.png",
                           cause.message);
        sb_viewer_guard_trace(v);
    }
    if (!start_engine(v, error) || !sb_viewer_show_first(v, error) || !start_presenting(v, error))
        return false;
    choose_first_path(v);
    sb_viewer_reset(v);
    if (v->window)
        sb_window_show(v->window);
    return true;
}

static void follow_window(sb_viewer *v)
{
    const bool minimised = sb_window_size(v->window).width == 0;
    const sb_input *input = sb_window_poll(v->window, minimised ? minimised_poll_seconds : 0);
    sb_key key;
    for (uint32_t i = 0; i < input->key_count; i++)
        if (sb_key_from_window(input->keys[i].name, input->keys[i].repeated, &key))
            sb_viewer_press(v, key);
    v->quit |= input->closed;
    if (!sb_viewer_scrub(v, input) && (input->drag_right != 0 || input->drag_down != 0))
        sb_camera_drag(&v->shot.camera, input->drag_right, input->drag_down);
    if (input->scroll_notches != 0)
        sb_camera_zoom(&v->shot.camera, input->scroll_notches);
    sb_error error;
    if (input->dropped && !sb_loader_open(&v->loader, input->dropped, &error))
        sb_viewer_warn(v, &error);

    char title[sizeof v->panorama.name + 32];
    snprintf(title, sizeof title, "%s - %s - Skybridge", v->panorama.name,
             sb_path_names[v->shot.path]);
    sb_text_make_printable(title);
    sb_window_set_title(v->window, title);

    // Not before the first frame is out, as compiling would compete with start-up.
    if (v->frame > 0)
        sb_engine_prepare_inline(v->engine);
}

static void follow_script(sb_viewer *v)
{
    const sb_key_script *script = &v->options->keys;
    while (v->next_key < script->count && script->presses[v->next_key].frame <= v->frame)
        sb_viewer_press(v, script->presses[v->next_key++].key);
}

// Moves all that moves on to the coming frame, and returns the time since the last.
static double advance(sb_viewer *v)
{
    const int64_t now_ns = sb_clock_ns();
    const double real_seconds = fmin((double)(now_ns - v->clock_ns) / 1e9, longest_step_seconds);
    const double step = v->frame == 0 ? 0 : v->window ? real_seconds : headless_step_seconds;
    v->clock_ns = now_ns;
    v->seconds += step;

    const double spin = v->options->spin_degrees_a_second;
    if (v->spinning)
        v->shot.rotation.yaw_degrees += step * (spin != 0 ? spin : default_spin_degrees_a_second);

    const double share = v->window ? 1 - exp(-step / arrow_turn_seconds) : 1;
    sb_camera_turn(&v->shot.camera, share * v->owed_right_degrees, share * v->owed_up_degrees);
    v->owed_right_degrees *= 1 - share;
    v->owed_up_degrees *= 1 - share;
    return step;
}

// Earlier frames finish first, so that a capture holds whole frames and only those asked for.
static bool set_capturing(sb_viewer *v, bool on, sb_error *error)
{
    if (on == v->capturing || !v->engine->cuda)
        return true;
    if (!sb_graph_finish(v->engine->graph, error))
        return false;
    sb_cuda_set_profiling(v->engine->cuda, on);
    v->capturing = on;
    return true;
}

static bool fit_picture(sb_viewer *v, VkExtent2D size, sb_error *error)
{
    const VkExtent3D now = sb_resource_extent(v->stage.picture, 0);
    return (now.width == size.width && now.height == size.height) ||
           sb_stage_set_size(&v->stage, size, error);
}

static void prepare_view(sb_viewer *v)
{
    sb_error error;
    if (sb_stage_prepare(&v->stage, &v->shot, &error))
        return;
    sb_viewer_warn(v, &error);
    sb_viewer_set_view(v, SB_VIEW_SKY);
}

static void follow_workload(sb_viewer *v)
{
    const VkExtent3D picture = sb_resource_extent(v->stage.picture, 0);
    const sb_workload now = {
        .width = picture.width,
        .height = picture.height,
        .face_size = v->stage.cube.size,
        .cubes = v->cubes,
        .view = v->shot.view,
        .uses_mips = sb_stage_sky_uses_mips(&v->stage, &v->shot),
        .meters = v->stage.hdr && v->shot.auto_exposure,
        .shows_hud = v->shows_hud,
        .vsync = v->vsync,
    };
    if (memcmp(&now, &v->workload, sizeof now) != 0)
        sb_stats_change_workload(&v->stats);
    v->workload = now;
}

static void declare(sb_viewer *v, double step_seconds)
{
    follow_workload(v);
    sb_stage_collect_results(&v->stage);
    v->shot.covered_rows = sb_hud_covered_rows(v);
    sb_stage_declare(&v->stage, &v->shot, step_seconds);
    sb_hud_declare(v);
    sb_upload_declare(&v->upload, v->engine->graph);
    sb_presenter_declare(&v->presenter, v->stage.picture);
}

static bool draw(sb_viewer *v, sb_error *error)
{
    sb_graph *graph = v->engine->graph;
    const sb_swapchain_wish wish = current_wish(v);
    if (wish.size.width == 0) // minimised
        return true;
    bool ready;
    if (!sb_presenter_prepare(&v->presenter, wish, &ready, error))
        return false;
    if (!ready)
        return true;

    const struct sb_capture_frames capture = v->options->capture;
    const double step_seconds = advance(v);
    if (!sb_viewer_play(v, step_seconds, error))
        return false;
    prepare_view(v);
    if (!fit_picture(v, wish.size, error) || !sb_hud_prepare(v, error) ||
        !set_capturing(v, v->frame >= capture.first && v->frame - capture.first < capture.count,
                       error) ||
        !sb_graph_begin_frame(graph, error))
        return false;
    declare(v, step_seconds);
    if (!sb_graph_submit(graph, error))
        return false;
    sb_stats_note_frame(&v->stats, graph, v->shot.path, v->seconds);
    v->frame++;
    return sb_presenter_present(&v->presenter, error);
}

static bool is_over(const sb_viewer *v)
{
    const sb_view_options *o = v->options;
    // A screenshot needs a frame, and the last one may have been lost with CUDA.
    if (o->screenshot && !v->stage.drawn && current_wish(v).size.width)
        return false;
    return v->quit || (o->frames && v->frame >= o->frames);
}

static bool run_frames(sb_viewer *v, sb_error *error)
{
    while (!is_over(v)) {
        if (v->window)
            follow_window(v);
        follow_script(v);
        sb_viewer_poll_loader(v);
        if (!sb_check_interrupt(error) || (!is_over(v) && !draw(v, error)))
            return false;
    }
    return sb_graph_finish(v->engine->graph, error) && set_capturing(v, false, error);
}

// What was shared with CUDA holds nothing of use now, and the swapchain may wait for a frame that
// never came. So all of it is made again.
static bool go_on_without_cuda(sb_viewer *v, sb_error *error)
{
    const sb_error cause = *error;
    if (cause.status != SB_ERROR_CUDA || !v->engine->cuda ||
        v->options->engine.path == SB_PATH_CUDA)
        return false;
    if (v->shot.path == SB_PATH_CUDA || v->options->engine.path != SB_PATH_INLINE)
        v->shot.path = SB_PATH_GLSL;
    sb_error warning;
    sb_error_set(&warning, SB_OK, "%s; going on with %s", cause.message,
                 sb_path_names[v->shot.path]);
    sb_viewer_warn(v, &warning);

    if (v->player.video && sb_graph_come_to_rest(v->engine->graph))
        sb_player_suspend(&v->player);
    sb_upload_destroy(&v->upload); // it starts again
    sb_stage_destroy(&v->stage);
    sb_presenter_destroy(&v->presenter);
    v->capturing = false;
    sb_stats_change_workload(&v->stats);
    if (!sb_engine_drop_cuda(v->engine, &cause, error) || !start_stage(v, error) ||
        !(v->player.video
              ? sb_viewer_resume_video(v, error)
              : sb_stage_set_panorama(&v->stage, &v->panorama, sb_viewer_face_size(v, &v->panorama),
                                      v->cubes, error)) ||
        !start_presenting(v, error) || !sb_engine_require_path(v->engine, (int)v->shot.path, error))
        return false;
    sb_viewer_set_view(v, v->shot.view);
    return true;
}

static bool run(sb_viewer *v, sb_error *error)
{
    while (!run_frames(v, error))
        if (!go_on_without_cuda(v, error))
            return false;
    sb_stage_collect_results(&v->stage);
    return !v->options->screenshot || sb_viewer_save_picture(v, v->options->screenshot, error);
}

static bool stop(sb_viewer *v, bool ok, sb_error *error)
{
    sb_viewer_stop_video(v);
    sb_upload_destroy(&v->upload);
    sb_stage_destroy(&v->stage);
    sb_presenter_destroy(&v->presenter);
    ok = sb_engine_destroy(v->engine, ok, error);
    sb_hud_destroy(&v->hud);
    sb_window_destroy(v->window);
    sb_loader_destroy(&v->loader);
    free(v->panorama.image.pixels);
    free(v->incoming.image.pixels);

    // A run that failed, or that Ctrl-C ended, keeps its trace and its own error.
    sb_error unwritten;
    if (ok || v->frame)
        ok = sb_trace_write(v->trace, ok ? error : &unwritten) && ok;
    sb_trace_destroy(v->trace);
    return ok;
}

bool sb_viewer_run(const sb_view_options *options, sb_error *error)
{
    sb_viewer viewer = {
        .options = options,
        .cubes = options->cubes,
        .face_size = options->face_size,
        .vsync = !options->no_vsync && !options->headless,
        .shows_hud = !options->no_hud,
    };
    const bool ran = start(&viewer, error) && run(&viewer, error);
    cJSON *summary = ran && options->json ? sb_viewer_summarise(&viewer) : NULL;
    const bool ok = stop(&viewer, ran, error);
    if (ok && summary)
        sb_json_print(summary);
    else
        cJSON_Delete(summary);
    if (!ok || viewer.video_fault.status == SB_OK)
        return ok;
    *error = viewer.video_fault;
    return false;
}
