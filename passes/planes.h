// From a video's planes to a cube or a panorama, by any of the three paths. The cuda path reads
// NVDEC's planes where they are. Otherwise a frame is first copied, once, into a buffer: on the GPU
// if it is there, and else through pinned memory.
#pragma once

#include "passes/cubemap.h"
#include "video/planes.h"

// Zeroed, it is ready.
typedef struct sb_planes_feed {
    sb_planes planes;
    sb_coverage coverage;
    const uint8_t *base; // on the device, what the offsets count from
    size_t offsets[3], size_bytes;
    sb_resource *buffer, *staging;
    bool buffered; // `buffer` holds these planes
} sb_planes_feed;

// Makes these the planes that passes read. They must last until those passes have finished.
bool sb_planes_feed_set(sb_planes_feed *feed, sb_graph *graph, const sb_planes *planes,
                        sb_coverage coverage, sb_error *error);
void sb_planes_feed_destroy(sb_planes_feed *feed);

// Bilinear. An RGBA8 cube gets R'G'B', and an RGBA16F one linear light with sRGB's primaries. Adds
// a pass for each further mip, as sb_add_cubemap does.
void sb_add_planes_to_cube(sb_graph *graph, sb_planes_feed *feed, sb_path path, const sb_cube *cube,
                           sb_rotation rotation);

// The whole sphere, with a pixel for each of the planes'. RGBA8 and RGBA16 get R'G'B', and RGBA16F
// linear light.
sb_image sb_planes_panorama(const sb_planes *planes, sb_coverage coverage, sb_pixel_format format);
void sb_add_planes_to_panorama(sb_graph *graph, sb_planes_feed *feed, sb_path path,
                               sb_resource *panorama);
