// Turns a decoded picture upright and puts it on the sphere. Private to image/.
#pragma once

#include <skybridge/base.h>

#include "image/image.h"

// Where a picture lies in the full panorama. It may run off the right edge and in at the left.
typedef struct sb_placement {
    uint32_t full_width, full_height;
    uint32_t left, top;
    // Only for a picture on a cylinder, which has no `top`. Both are in rows of the picture, and
    // the horizon is counted down from its upper edge.
    double radius, horizon;
} sb_placement;

typedef struct sb_region {
    uint32_t left, top, width, height;
} sb_region;

// For a cylinder with square pixels.
sb_placement sb_cylinder_placement(uint32_t full_width, uint32_t left, double horizon);

// Whether turning upright swaps width and height.
bool sb_orientation_is_sideways(uint32_t orientation);

bool sb_image_turn_upright(sb_image *image, uint32_t orientation, sb_error *error);

void sb_image_crop(sb_image *image, sb_region region);

// Grows `picture` in place, on transparent black. Its memory must hold the full panorama.
void sb_image_place(sb_image *picture, const sb_placement *placement);

// Resamples `picture` into the memory of `panorama`, which must be other memory, and have alpha.
bool sb_image_place_cylinder(const sb_image *picture, const sb_placement *placement,
                             const sb_image *panorama, sb_error *error);
