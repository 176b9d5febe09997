// skybridge view: its command line.
#include <stdlib.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/view/viewer.h"
#include "image/write.h"

enum {
    MAX_WINDOW_SIZE = 16384,
    HEADLESS_FRAMES = 8, // enough for the HUD to have times to show
};

sb_view_options sb_view_default_options(void)
{
    return (sb_view_options){
        .engine.path = SB_ANY_PATH,
        .shot = {.camera.fov_degrees = SB_DEFAULT_FOV_DEGREES, .auto_exposure = true},
        .cubes = 2,
        .window = {SB_DEFAULT_VIEW_WIDTH, SB_DEFAULT_VIEW_HEIGHT},
    };
}

static bool parse_look(const char *text, void *target, sb_error *error)
{
    sb_camera *camera = target;
    return sb_parse_look(text, &camera->yaw_degrees, &camera->pitch_degrees, error);
}

static bool parse_window(const char *text, void *target, sb_error *error)
{
    VkExtent2D *size = target;
    return sb_parse_size(text, MAX_WINDOW_SIZE, &size->width, &size->height, error);
}

static bool parse_exposure(const char *text, void *target, sb_error *error)
{
    sb_shot *shot = target;
    sb_exposure exposure;
    const bool ok = sb_parse_exposure(text, &exposure, error);
    shot->auto_exposure = exposure.automatic;
    shot->exposure_stops = exposure.stops;
    return ok;
}

static bool parse_capture(const char *text, void *target, sb_error *error)
{
    struct sb_capture_frames *capture = target;
    sb_pair pair;
    return sb_parse_pair(text, ':', "FIRST:COUNT", &pair, error) &&
           sb_parse_count(pair.first, 0, INT32_MAX, &capture->first, error) &&
           sb_parse_count(pair.second, 1, INT32_MAX, &capture->count, error);
}

static bool parse_keys(const char *text, void *script, sb_error *error)
{
    return sb_key_script_add(script, text, error);
}

static bool parse_screenshot(const char *text, void *target, sb_error *error)
{
    *(const char **)target = text;
    sb_file_format format;
    return sb_file_format_from_path(text, &format, error) &&
           (!sb_file_format_is_texture(format) ||
            sb_fail(error, SB_ERROR_USAGE, "%s is a format for cubes; try .png", text));
}

static bool parse(int argc, char **argv, sb_view_options *o, sb_operands *operands)
{
    int curve = (int)o->shot.curve, view = (int)o->shot.view;
    // clang-format off
    const sb_option options[] = {
        SB_OPTION_PATH(o->engine),
        SB_OPTION_CUBES(*o),
        {"size", .value = "N", .help = "of a face (to suit the input)", .count = &o->face_size, .min = 1, .max = SB_MAX_FACE_SIZE},
        SB_OPTIONS_INPUT(o->input),
        SB_OPTIONS_ROTATION(o->shot.rotation),
        {"spin", .value = "DEGREES", .help = "turn the panorama by this much a second", .number = &o->spin_degrees_a_second, .min = -1e6, .max = 1e6},
        SB_OPTION_VIEW(view),
        {"look", .value = "YAW,PITCH", .help = "turn the camera right and up from +Z", .parse = parse_look, .target = &o->shot.camera},
        {"fov", .value = "DEGREES", .help = "the horizontal field of view (90)", .number = &o->shot.camera.fov_degrees, .min = SB_MIN_FOV_DEGREES, .max = SB_MAX_FOV_DEGREES},
        {"exposure", .value = "EV|auto", .help = "stops to brighten by (auto for HDR, else 0)", .parse = parse_exposure, .target = &o->shot},
        {"tonemap", .help = "the tone curve for HDR (neutral)", .choice = &curve, .choices = sb_tone_curve_names},
        {"window", .value = "WxH", .help = "the size of the window or the picture (1280x720)", .parse = parse_window, .target = &o->window},
        {"scale", .value = "FACTOR", .help = "the size of the HUD (the display's scale)", .number = &o->scale, .min = 0.5, .max = 4},
        {"no-hud", .help = "start with the HUD hidden", .flag = &o->no_hud},
        {"no-vsync", .help = "do not wait for the display", .flag = &o->no_vsync},
        SB_OPTION_GPU(o->engine),
        {"present-gpu", .value = "INDEX|NAME", .help = "show the frames through this GPU", .text = &o->present_gpu},
        {"headless", .help = "render with no window, 1/60 s a frame", .flag = &o->headless},
        {"frames", .value = "N", .help = "quit after this many", .count = &o->frames, .min = 1, .max = UINT32_MAX},
        {"keys", .value = "FRAME:KEY,...", .help = "press keys before these frames, from 0", .parse = parse_keys, .target = &o->keys},
        {"screenshot", .value = "FILE", .help = "save the last frame", .parse = parse_screenshot, .target = &o->screenshot},
        {"capture", .value = "FIRST:COUNT", .help = "start and stop a CUDA profiler around these frames", .parse = parse_capture, .target = &o->capture},
        SB_OPTION_TRACE(o->engine),
        SB_OPTION_VALIDATE(o->engine),
        {"json", .help = "print a summary of the run", .flag = &o->json},
        {0},
    };
    // clang-format on
    const sb_cli cli = {
        .usage = "view [PANORAMA|VIDEO|FOLDER] [OPTIONS]",
        .about =
            "Turns a panorama into a cube every frame, and shows it as a skybox. Drag to look,\n"
            "scroll to zoom, press Tab for the next path and F1 for the other keys.",
        .options = options,
        .max_operands = 1,
    };
    if (!sb_cli_parse(&cli, argc, argv, operands))
        return false;
    o->shot.curve = (sb_tone_curve)curve;
    o->shot.view = (sb_view)view;
    o->panorama = operands->count ? operands->words[0] : NULL;
    return true;
}

// With no window to close, a run ends once it has done all that was asked.
static uint32_t frames_needed(const sb_view_options *o)
{
    const uint32_t last_key = o->keys.count ? o->keys.presses[o->keys.count - 1].frame : 0;
    return SB_MAX(last_key + HEADLESS_FRAMES, o->capture.first + o->capture.count);
}

int sb_command_view(int argc, char **argv)
{
    sb_view_options options = sb_view_default_options();
    sb_operands operands;
    if (parse(argc, argv, &options, &operands)) {
        if (options.headless && !options.frames)
            options.frames = frames_needed(&options);
        sb_error error;
        operands.exit_status =
            sb_viewer_run(&options, &error) ? SB_EXIT_DONE : sb_say_error(&error);
    }
    free(options.keys.presses);
    return operands.exit_status;
}
