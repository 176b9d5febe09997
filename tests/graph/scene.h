// A turning panorama, a cube and a skybox, with every frame's picture read back and checked. The
// panorama's colour gives its longitude, so a picture says which frame's cube it was drawn from.
#pragma once

#include "passes/cubemap.h"

// What a frame in flight should show.
typedef struct scene_promise {
    uint64_t frame; // 0 once it has been checked
    double yaw_degrees;
    double blue;
    bool backwards;
} scene_promise;

typedef struct scene {
    sb_graph *graph;
    sb_resource *panorama, *picture, *readback;
    sb_cube cube;
    double blue; // differs from one panorama to the next
    scene_promise promises[SB_FRAME_SLOTS];

    uint32_t drawn, checked, wrong; // frames
    uint32_t queued_behind;         // frames submitted before the last one had finished
    double largest_error;           // in any channel, of 1
} scene;

typedef struct scene_desc {
    uint32_t panorama_width;
    sb_cube_desc cube; // RGBA8 or RGBA16F, as the panorama will be
} scene_desc;

// Keeps as many frames in flight as the graph can. Destroy the scene even if this fails.
bool scene_init(scene *s, sb_graph *graph, const scene_desc *desc, sb_error *error);
void scene_destroy(scene *s);

// Each replaces the last. Before the next frame, the two must have the same format.
bool scene_set_panorama(scene *s, uint32_t width, sb_pixel_format format, sb_error *error);
bool scene_set_cube(scene *s, const sb_cube_desc *desc, sb_error *error);

// Only adds the passes, to a frame that has begun.
scene_promise scene_declare(const scene *s, sb_path path);

// Submits `count` frames, checking those that finish meanwhile.
bool scene_draw(scene *s, sb_path path, uint32_t count, sb_error *error);

// Waits for the rest, and checks them.
bool scene_finish(scene *s, sb_error *error);
