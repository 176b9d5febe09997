// From a panorama or a cube to a cube, a panorama or a flat view, of any size, by any path.
#pragma once

#include "passes/cubemap.h"

typedef struct sb_projection_desc {
    sb_image source; // without pixels; its alpha is each job's to say
    bool from_cube;  // the source holds six faces, as px nx py above ny pz nz
    sb_surface surface;
    uint32_t width, height; // of a face, or of the picture
    sb_pixel_format format; // RGBA8, RGBA16F or RGBA32F; it holds the source's kind of values
    sb_filter filter;
    bool mips;          // for a cube
    double fov_degrees; // across a view
} sb_projection_desc;

typedef struct sb_projection {
    sb_projection_desc desc;
    sb_cube cube;         // the result is this,
    sb_resource *picture; // or this
    sb_resource *shrunk;  // a smaller source, if the area filter would otherwise take many taps
} sb_projection;

// Bilinear, or area where that would skip pixels or weigh a sun unevenly. Ignores desc->filter.
sb_filter sb_projection_choose_filter(const sb_projection_desc *desc);

// Destroy the projection even if this fails.
bool sb_projection_init(sb_projection *projection, sb_graph *graph, const sb_projection_desc *desc,
                        sb_error *error);
void sb_projection_destroy(sb_projection *projection);

typedef struct sb_projection_job {
    sb_path path;
    sb_resource *source;
    sb_alpha alpha;
    sb_rotation rotation;
    float rim;        // as in sb_sampling_desc
    sb_rotation look; // of a view's camera
    bool same_source; // it holds what it did in this projection's last job
} sb_projection_job;

void sb_add_projection(sb_graph *graph, const sb_projection *projection,
                       const sb_projection_job *job);
