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
    return viewer->face_size ? viewer->face_size : SB_MAX(panorama->image.width / 4, 1);
}

bool sb_viewer_show(sb_viewer *viewer, sb_panorama *panorama, sb_error *error)
{
    sb_range_begin(viewer->trace, "upload panorama");
    const bool ok =
        sb_panorama_fit(panorama, max_dimension(viewer, &panorama->image), error) &&
        sb_stage_set_panorama(&viewer->stage, panorama, sb_viewer_face_size(viewer, panorama),
                              viewer->cubes, error);
    sb_range_end(viewer->trace);
    if (!ok) {
        sb_error_prefix(error, "%s", panorama->name);
        free(panorama->image.pixels);
        return false;
    }
    free(viewer->panorama.image.pixels);
    viewer->panorama = *panorama;
    sb_stats_change_workload(&viewer->stats);
    for (uint32_t i = 0; i < panorama->notes.warning_count; i++) {
        sb_error warning;
        sb_error_set(&warning, SB_OK, "%s: %s", panorama->name, panorama->notes.warnings[i]);
        sb_viewer_warn(viewer, &warning);
    }
    return true;
}

void sb_viewer_poll_loader(sb_viewer *viewer)
{
    sb_panorama panorama;
    sb_error error;
    const sb_load_result result =
        sb_loader_poll(&viewer->loader, viewer->options->headless, &panorama, &error);
    if (result == SB_LOAD_FAILED ||
        (result == SB_LOAD_DONE && !sb_viewer_show(viewer, &panorama, &error)))
        sb_viewer_warn(viewer, &error);
}
