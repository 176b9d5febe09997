// How two cubes of one size and format differ. The unit is the code: one step of an 8-bit value, or
// from one half float to the next. A texel's difference is that of its worst colour channel.
#pragma once

#include "passes/skybox.h"
#include "shaders/difference_colors.h"

typedef struct sb_difference_job {
    sb_cube cubes[2]; // RGBA8 or RGBA16F
    sb_view_rays rays;
    sb_resource *target;   // storage; gets the sky in dim grey, and each difference in a colour
    sb_resource *largest;  // a buffer of one uint32_t, for the maximum over every texel
    sb_resource *readback; // a host-visible one, which gets a copy of it
} sb_difference_job;

void sb_add_difference(sb_graph *graph, const sb_difference_job *job);
