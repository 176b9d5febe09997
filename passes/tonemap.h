#pragma once

#include <skybridge/skybridge.h>

#include "base/error.h"

typedef enum sb_tone_curve {
    SB_TONE_NEUTRAL, // Khronos PBR Neutral
    SB_TONE_NONE,    // clips at white
    SB_TONE_CURVE_COUNT,
} sb_tone_curve;

// By sb_tone_curve, and ending with NULL.
extern const char *const sb_tone_curve_names[SB_TONE_CURVE_COUNT + 1];

typedef struct sb_tonemap_job {
    sb_resource *scene;    // linear light; sampled
    sb_resource *picture;  // RGBA8 storage of the same size; gets sRGB values
    sb_resource *exposure; // optional: what sb_add_adaptation wrote
    float stops;           // brightens, on top of that
    sb_tone_curve curve;
    bool dither;
} sb_tonemap_job;

void sb_add_tonemap(sb_graph *graph, const sb_tonemap_job *job);
