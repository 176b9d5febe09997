// What the viewer tells its user: messages, pictures and the summary of a run.
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "app/console.h"
#include "app/view/viewer.h"
#include "image/write.h"
#include "passes/transfer.h"

static const double message_seconds = 2.5, warning_seconds = 8;

void sb_viewer_tell(sb_viewer *viewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(viewer->message.text, sizeof viewer->message.text, format, arguments);
    va_end(arguments);
    viewer->message.is_warning = false;
    viewer->message.until_seconds = viewer->seconds + message_seconds;
}

void sb_viewer_alert(sb_viewer *viewer, const char *text)
{
    sb_viewer_tell(viewer, "%s", text);
    viewer->message.is_warning = true;
    viewer->message.until_seconds = viewer->seconds + warning_seconds;
}

void sb_viewer_warn(sb_viewer *viewer, const sb_error *warning)
{
    // The next frame meets these again, and they are reported then, once.
    if (warning->status == SB_ERROR_CUDA || warning->status == SB_ERROR_DEVICE_LOST ||
        warning->status == SB_ERROR_INTERRUPTED)
        return;
    sb_say("%s", warning->message);
    sb_viewer_alert(viewer, warning->message);
}

bool sb_viewer_save_picture(sb_viewer *viewer, const char *path, sb_error *error)
{
    if (!viewer->stage.drawn)
        return sb_fail(error, SB_ERROR_IO, "cannot write %s: no frame has been drawn", path);
    sb_file_format format;
    if (!sb_file_format_from_path(path, &format, error))
        return false;
    // A format for light gets the scene's, from before the exposure, the tone curve and the HUD.
    const sb_stage *stage = &viewer->stage;
    const bool linear = format == SB_FILE_EXR || format == SB_FILE_RADIANCE;
    sb_resource *shown = linear ? stage->scene : stage->picture;
    const float scale = linear && viewer->shot.view != SB_VIEW_DIFFERENCE ? stage->scale : 1;
    const sb_write_options how = {
        .format = scale > 1 && format == SB_FILE_EXR ? SB_STORED_RGBA32F : SB_STORED_AUTO,
        .exposure_stops = log2f(scale),
    };
    const VkExtent3D size = sb_resource_extent(shown, 0);
    sb_image image = {size.width, size.height, linear ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA8,
                      .linear = linear};
    image.pixels = sb_allocate(1, sb_image_bytes(&image), error);
    const bool ok = image.pixels && sb_graph_begin_frame(stage->graph, error) &&
                    sb_submit_and_read(stage->graph, shown, 0, 1, image.pixels, error) &&
                    sb_image_write(path, &image, &how, error);
    free(image.pixels);
    return ok;
}

static void add_pair(cJSON *object, const char *key, double first, double second)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray((double[]){first, second}, 2));
}

static void add_costs(cJSON *summary, const sb_stats *stats)
{
    cJSON *frames = cJSON_AddObjectToObject(summary, "frames_by_path");
    cJSON *costs = cJSON_AddObjectToObject(summary, "frame_us_by_path");
    for (int i = 0; i < SB_PATH_COUNT; i++) {
        const sb_path_costs *path = &stats->paths[i];
        cJSON_AddNumberToObject(frames, sb_path_names[i], (double)path->frames);
        if (path->timed_frames)
            cJSON_AddNumberToObject(costs, sb_path_names[i],
                                    path->total_us / (double)path->timed_frames);
    }
    cJSON *passes = cJSON_AddArrayToObject(summary, "passes");
    for (const sb_pass_costs *p = stats->passes; p < stats->passes + stats->pass_count; p++) {
        cJSON *pass = cJSON_CreateObject();
        cJSON_AddItemToArray(passes, pass);
        cJSON_AddStringToObject(pass, "name", p->name);
        cJSON_AddStringToObject(pass, "executor", p->executor == SB_CUDA ? "cuda" : "vulkan");
        cJSON_AddNumberToObject(pass, "frames", (double)p->frames);
        cJSON_AddNumberToObject(pass, "mean_us", p->total_us / (double)p->frames);
    }
}

static void add_settings(cJSON *summary, const sb_viewer *v)
{
    const sb_shot *shot = &v->shot;
    const VkExtent3D picture = sb_resource_extent(v->stage.picture, 0);
    sb_json_add_text(summary, "panorama", v->panorama.name);
    const bool is_cube = v->panorama.is_cube;
    cJSON_AddStringToObject(summary, "from", is_cube ? "cube" : "panorama");
    add_pair(summary, "panorama_size", v->panorama.image.width / (is_cube ? 3.0 : 1),
             v->panorama.image.height / (is_cube ? 2.0 : 1));
    add_pair(summary, "picture_size", picture.width, picture.height);
    cJSON_AddStringToObject(summary, "path", sb_path_names[shot->path]);
    cJSON_AddNumberToObject(summary, "cubes", v->cubes);
    cJSON_AddNumberToObject(summary, "face_size", v->stage.cube.size);
    cJSON_AddStringToObject(summary, "view", sb_view_names[shot->view]);
    add_pair(summary, "look", shot->camera.yaw_degrees, shot->camera.pitch_degrees);
    cJSON_AddNumberToObject(summary, "fov", shot->camera.fov_degrees);
    cJSON_AddNumberToObject(summary, "yaw", shot->rotation.yaw_degrees);
    cJSON_AddBoolToObject(summary, "auto_exposure", v->stage.hdr && shot->auto_exposure);
    cJSON_AddNumberToObject(summary, "exposure", shot->exposure_stops);
    cJSON_AddNumberToObject(summary, "applied_exposure", sb_stage_exposure_stops(&v->stage, shot));
    cJSON_AddStringToObject(summary, "tonemap",
                            sb_tone_curve_names[v->stage.hdr ? shot->curve : SB_TONE_NONE]);
    cJSON_AddBoolToObject(summary, "vsync", v->vsync);
}

cJSON *sb_viewer_summarise(const sb_viewer *viewer)
{
    cJSON *summary = cJSON_CreateObject();
    sb_json_add_text(summary, "gpu", viewer->engine->gpu->adapter.properties.deviceName);
    if (viewer->presenter.relay)
        sb_json_add_text(summary, "present_gpu", viewer->presenter.adapter->properties.deviceName);
    add_settings(summary, viewer);
    cJSON_AddNumberToObject(summary, "frames", viewer->frame);
    add_costs(summary, &viewer->stats);
    sb_viewer_summarise_video(viewer, summary);
    if (viewer->stage.most_difference_codes >= 0)
        cJSON_AddNumberToObject(summary, "difference_max", viewer->stage.most_difference_codes);
    return summary;
}
