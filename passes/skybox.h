#pragma once

#include "passes/cube.h"

// In the cube's frame, the ray through screen position (x, y), each from -1 to 1 with y up, is
// forward + x * right + y * up. The fourth components are padding.
typedef struct sb_view_rays {
    float right[4], up[4], forward[4];
} sb_view_rays;

typedef struct sb_skybox_job {
    sb_cube cube;
    bool use_mips;
    sb_view_rays rays;
    sb_resource *target; // gets linear light
} sb_skybox_job;

void sb_add_skybox(sb_graph *graph, const sb_skybox_job *job);
