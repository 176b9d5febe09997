// Rounded rectangles and glyphs, blended over a picture in one draw.
#pragma once

#include <skybridge/skybridge.h>

#include "base/error.h"

// As hud.vert reads it. Lengths are in pixels, from the top left.
typedef struct sb_hud_shape {
    float x, y, width, height;
    float radius;             // of the corners
    uint32_t color;           // 0xRRGGBBAA: sRGB values, straight alpha
    int32_t atlas_x, atlas_y; // a glyph's top left texel; atlas_x is -1 for a rectangle
} sb_hud_shape;

typedef struct sb_hud_job {
    sb_resource *shapes; // a buffer of them, from back to front
    uint32_t shape_count;
    sb_resource *atlas; // coverage, in red
    sb_resource *picture;
} sb_hud_job;

void sb_add_hud(sb_graph *graph, const sb_hud_job *job);
