// Changing the panorama.
#include <math.h>
#include <stdlib.h>

#include "app/view/viewer.h"

// The longer side of the largest panorama of this shape that the device takes.
static uint32_t max_dimension(const sb_viewer *v, const sb_image *image)
{
    const double longer = SB_MAX(image->width, image->height);
    // The driver adds padding of its own.
    const double max_bytes = 0.95 * (double)v->engine->gpu->adapter.max_allocation_bytes;
    return (uint32_t)fmin(sb_panorama_max_width(v->engine->graph, image->format),
                          longer * sqrt(max_bytes / (double)sb_image_bytes(image)));
}

uint32_t sb_viewer_face_size(const sb_viewer *viewer, const sb_panorama *panorama)
{
    return viewer->face_size ? viewer->face_size
                             : sb_natural_face_size(panorama->image.width, panorama->is_cube);
}

static bool fit(const sb_viewer *v, sb_panorama *panorama, sb_error *error)
{
    return sb_panorama_fit(panorama, max_dimension(v, &panorama->image), error);
}

static void drop_incoming(sb_viewer *v)
{
    sb_upload_destroy(&v->upload);
    free(v->incoming.image.pixels);
    v->incoming = (sb_panorama){0};
}

// The stage has the incoming panorama now.
static void accept_incoming(sb_viewer *v)
{
    if (v->stage.panorama)
        sb_viewer_stop_video(v);
    free(v->panorama.image.pixels);
    v->panorama = v->incoming;
    v->incoming.image.pixels = NULL;
    drop_incoming(v);
    sb_stats_change_workload(&v->stats);
    for (uint32_t i = 0; i < v->panorama.notes.warning_count; i++) {
        sb_error warning;
        sb_error_set(&warning, SB_OK, "%s: %s", v->panorama.name, v->panorama.notes.warnings[i]);
        sb_viewer_warn(v, &warning);
    }
}

static bool refuse_incoming(sb_viewer *v, sb_error *error)
{
    sb_error_prefix(error, "%s", v->incoming.name);
    drop_incoming(v);
    return false;
}

// Shows the panorama at once, and takes its pixels. If it fails, the old one stays.
static bool show(sb_viewer *viewer, const sb_panorama *panorama, sb_error *error)
{
    sb_panorama *incoming = &viewer->incoming;
    *incoming = *panorama;
    if (incoming->video) {
        const bool started = sb_viewer_start_video(viewer, incoming, error);
        (started ? accept_incoming : drop_incoming)(viewer);
        return started;
    }
    sb_range_begin(viewer->trace, "upload panorama");
    const bool ok =
        fit(viewer, incoming, error) &&
        sb_stage_set_panorama(&viewer->stage, incoming, sb_viewer_face_size(viewer, incoming),
                              viewer->cubes, error);
    sb_range_end(viewer->trace);
    if (!ok)
        return refuse_incoming(viewer, error);
    accept_incoming(viewer);
    return true;
}

// A size that the device refuses need not wait for the panorama to be decoded.
static bool check_face_size(const sb_viewer *v, sb_error *error)
{
    sb_cube_desc desc = {v->face_size, .mips = true};
    if (!v->face_size || !sb_loader_peek_format(&v->loader, &desc.format))
        return true;
    sb_cube cube;
    const bool ok = sb_cube_init(&cube, v->engine->graph, &desc, error);
    sb_cube_destroy(&cube);
    if (!ok)
        sb_error_prefix(error, "%s", sb_loader_pending(&v->loader));
    return ok;
}

bool sb_viewer_show_first(sb_viewer *viewer, sb_error *error)
{
    if (sb_loader_pending(&viewer->loader) && !check_face_size(viewer, error))
        return false;
    sb_panorama panorama;
    while (sb_loader_poll(&viewer->loader, true, &panorama, error) != SB_LOAD_DONE) {
        if (!sb_loader_pending(&viewer->loader))
            return false;
        sb_viewer_warn(viewer, error);
    }
    return show(viewer, &panorama, error);
}

// Starts the incoming panorama's upload, or ends it once frames have taken all its bands.
static bool tend_upload(sb_viewer *v, sb_error *error)
{
    if (!v->upload.panorama)
        return fit(v, &v->incoming, error) &&
               sb_upload_init(&v->upload, v->engine->graph, &v->incoming.image, error);
    if (!sb_upload_is_whole(&v->upload))
        return true;
    sb_resource *uploaded = v->upload.panorama;
    v->upload.panorama = NULL;
    if (!sb_stage_adopt_panorama(&v->stage, &v->incoming, uploaded,
                                 sb_viewer_face_size(v, &v->incoming), v->cubes, error))
        return false;
    accept_incoming(v);
    return true;
}

static bool follow_loader(sb_viewer *v, sb_error *error)
{
    sb_panorama panorama;
    const bool waits = v->options->headless;
    const sb_load_result result = sb_loader_poll(&v->loader, waits, &panorama, error);
    if (result == SB_LOAD_FAILED)
        return false;
    if (result == SB_LOAD_DONE) {
        drop_incoming(v);
        if (waits || panorama.video)
            return show(v, &panorama, error);
        v->incoming = panorama;
    }
    return !v->incoming.image.pixels || tend_upload(v, error) || refuse_incoming(v, error);
}

void sb_viewer_poll_loader(sb_viewer *viewer)
{
    sb_error error;
    if (!follow_loader(viewer, &error))
        sb_viewer_warn(viewer, &error);
}

const char *sb_viewer_loading(const sb_viewer *viewer)
{
    const char *decoding = sb_loader_pending(&viewer->loader);
    return !decoding && viewer->incoming.image.pixels ? viewer->incoming.name : decoding;
}
