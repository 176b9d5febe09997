// What each key does.
#include "app/view/viewer.h"

static const double exposure_step_stops = 0.5;
static const double arrow_steps_across = 18;

static const char *on_or_off(bool on)
{
    return on ? "on" : "off";
}

// A key that needs the inline path waits for it, at most once.
static bool is_ready(sb_viewer *v, sb_path path)
{
    if (path == SB_PATH_INLINE)
        sb_engine_check_inline(v->engine);
    return v->engine->paths[path].state == SB_PATH_READY;
}

// The same path again, if no other works.
static sb_path next_path(sb_viewer *v, sb_path path)
{
    do
        path = (path + 1) % SB_PATH_COUNT;
    while (!is_ready(v, path));
    return path;
}

// The other two run the same kernel, so each is compared with glsl.
static void choose_other_path(sb_viewer *v)
{
    if (v->shot.view != SB_VIEW_DIFFERENCE)
        return;
    if (v->shot.path != SB_PATH_GLSL)
        v->shot.other_path = SB_PATH_GLSL;
    else
        v->shot.other_path = is_ready(v, SB_PATH_CUDA) ? SB_PATH_CUDA : next_path(v, SB_PATH_GLSL);
}

static void set_path(sb_viewer *v, sb_path path)
{
    if (is_ready(v, path)) {
        v->shot.path = path;
        choose_other_path(v);
        return;
    }
    sb_error warning;
    sb_error_set(&warning, SB_ERROR_UNSUPPORTED, "the %s path is unavailable: %s",
                 sb_path_names[path], v->engine->paths[path].why_not.message);
    sb_viewer_warn(v, &warning);
}

static void step_path(sb_viewer *v)
{
    const sb_path next = next_path(v, v->shot.path);
    if (next == v->shot.path)
        sb_viewer_tell(v, "%s is the only path on this GPU", sb_path_names[next]);
    set_path(v, next);
}

void sb_viewer_set_view(sb_viewer *viewer, sb_view view)
{
    viewer->shot.view = view;
    choose_other_path(viewer);
}

static void toggle_view(sb_viewer *v, sb_view view)
{
    sb_viewer_set_view(v, v->shot.view == view ? SB_VIEW_SKY : view);
}

static bool set_cube(sb_viewer *v, uint32_t face_size, uint32_t cubes)
{
    sb_error error;
    if (!sb_stage_set_cube(&v->stage, face_size, cubes, &error)) {
        sb_viewer_warn(v, &error);
        return false;
    }
    v->cubes = cubes;
    sb_viewer_tell(v, "%u %s with faces of %u", cubes, cubes == 1 ? "cube" : "cubes", face_size);
    return true;
}

static void resize_cube(sb_viewer *v, uint32_t face_size)
{
    const uint32_t largest = sb_cube_max_size(v->engine->graph, v->stage.cube.format);
    if (face_size < 1 || face_size > largest)
        sb_viewer_tell(v, "faces go from 1 to %u", largest);
    else if (set_cube(v, face_size, v->cubes))
        v->face_size = face_size;
}

static void look(sb_viewer *v, int right, int up)
{
    const double step_degrees = v->shot.camera.fov_degrees / arrow_steps_across;
    v->owed_right_degrees += right * step_degrees;
    v->owed_up_degrees += up * step_degrees;
}

static void expose(sb_viewer *v, double stops)
{
    v->shot.exposure_stops =
        SB_CLAMP(v->shot.exposure_stops + stops, -SB_MAX_EXPOSURE_STOPS, SB_MAX_EXPOSURE_STOPS);
    sb_viewer_tell(v, "exposure %+.1f EV", v->shot.exposure_stops);
}

static bool has_hdr(sb_viewer *v)
{
    if (!v->stage.hdr)
        sb_viewer_tell(v, "this panorama is not HDR, so it is shown as it is");
    return v->stage.hdr;
}

static void toggle_auto_exposure(sb_viewer *v)
{
    if (!has_hdr(v))
        return;
    v->shot.auto_exposure = !v->shot.auto_exposure;
    sb_viewer_tell(v, "automatic exposure %s", on_or_off(v->shot.auto_exposure));
}

static void step_tone_curve(sb_viewer *v)
{
    if (!has_hdr(v))
        return;
    v->shot.curve = (v->shot.curve + 1) % SB_TONE_CURVE_COUNT;
    sb_viewer_tell(v, "tone map: %s", sb_tone_curve_names[v->shot.curve]);
}

static void step_file(sb_viewer *v, bool forwards)
{
    if (!sb_loader_step(&v->loader, forwards))
        sb_viewer_tell(v, "there is no other panorama; drop a folder on the window");
}

// It starts and stops whatever moves.
static void press_space(sb_viewer *v)
{
    if (v->player.video)
        sb_viewer_press_for_video(v, SB_KEY_PAUSE);
    else
        v->spinning = !v->spinning;
}

static void take_screenshot(sb_viewer *v)
{
    char path[32];
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "skybridge-%03u.png", ++number);
    while (sb_path_exists(path));
    sb_error error;
    if (sb_viewer_save_picture(v, path, &error))
        sb_viewer_tell(v, "saved %s", path);
    else
        sb_viewer_warn(v, &error);
}

void sb_viewer_reset(sb_viewer *viewer)
{
    const sb_shot was = viewer->shot;
    viewer->shot = viewer->options->shot;
    viewer->shot.path = was.path;
    viewer->shot.view = was.view;
    viewer->owed_right_degrees = viewer->owed_up_degrees = 0;
    viewer->spinning = viewer->options->spin_degrees_a_second != 0;
    sb_viewer_set_view(viewer, viewer->options->shot.view);
}

void sb_viewer_press(sb_viewer *viewer, sb_key key)
{
    sb_viewer *v = viewer;
    // clang-format off
    switch (key) {
    case SB_KEY_NEXT_PATH:     step_path(v); break;
    case SB_KEY_CUDA:          set_path(v, SB_PATH_CUDA); break;
    case SB_KEY_GLSL:          set_path(v, SB_PATH_GLSL); break;
    case SB_KEY_INLINE:        set_path(v, SB_PATH_INLINE); break;
    case SB_KEY_CUBES:         set_cube(v, v->stage.cube.size, v->cubes % SB_MAX_CUBES + 1); break;
    case SB_KEY_SMALLER:       resize_cube(v, v->stage.cube.size / 2); break;
    case SB_KEY_LARGER:        resize_cube(v, v->stage.cube.size * 2); break;
    case SB_KEY_SPIN:          press_space(v); break;
    case SB_KEY_LEFT:          look(v, -1, 0); break;
    case SB_KEY_RIGHT:         look(v, 1, 0); break;
    case SB_KEY_UP:            look(v, 0, 1); break;
    case SB_KEY_DOWN:          look(v, 0, -1); break;
    case SB_KEY_BALL:          toggle_view(v, SB_VIEW_BALL); break;
    case SB_KEY_MATERIALS:     toggle_view(v, SB_VIEW_MATERIALS); break;
    case SB_KEY_CROSS:         toggle_view(v, SB_VIEW_CROSS); break;
    case SB_KEY_DIFFERENCE:    toggle_view(v, SB_VIEW_DIFFERENCE); break;
    case SB_KEY_DARKER:        expose(v, -exposure_step_stops); break;
    case SB_KEY_BRIGHTER:      expose(v, exposure_step_stops); break;
    case SB_KEY_AUTO_EXPOSURE: toggle_auto_exposure(v); break;
    case SB_KEY_TONE_CURVE:    step_tone_curve(v); break;
    case SB_KEY_PREVIOUS_FILE: step_file(v, false); break;
    case SB_KEY_NEXT_FILE:     step_file(v, true); break;
    case SB_KEY_PAUSE:
    case SB_KEY_PREVIOUS_FRAME:
    case SB_KEY_NEXT_FRAME:
    case SB_KEY_BACK:
    case SB_KEY_FORWARD:
    case SB_KEY_BEGINNING:
    case SB_KEY_LOOP:          sb_viewer_press_for_video(v, key); break;
    case SB_KEY_VSYNC:         v->vsync = !v->vsync; sb_viewer_tell(v, "vsync %s", on_or_off(v->vsync)); break;
    case SB_KEY_FULL_SCREEN:   if (v->window) sb_window_toggle_full_screen(v->window); break;
    case SB_KEY_SCREENSHOT:    take_screenshot(v); break;
    case SB_KEY_HUD:           v->shows_hud = !v->shows_hud; break;
    case SB_KEY_HELP:          v->shows_help = !v->shows_help; break;
    case SB_KEY_RESET:         sb_viewer_reset(v); break;
    case SB_KEY_QUIT:          v->quit = true; break;
    case SB_KEY_COUNT:         break;
    }
    // clang-format on
}
