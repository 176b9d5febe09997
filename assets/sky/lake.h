// All below the horizon: the lake, its boulders, and the stone compass on which the viewer stands.
// These are near, so they are measured in metres, and are lit by the finished upper half.
#pragma once

#include <stdint.h>

#include "assets/sky/vec.h"

enum {
    DIAL_SIZE = 2048
};

typedef struct lake_inputs {
    const vec *upper_half; // width by width / 4 pixels
    int width;
    const uint8_t *dial; // where the brass is: DIAL_SIZE squared, with north at the top
} lake_inputs;

// Keeps the pointers.
void lake_init(const lake_inputs *inputs);

// One sample of the light along a falling ray. The x and z of `tilt`, from -0.5 to 0.5, pick
// among the ripples that are too small to see.
vec lake_radiance(vec ray, vec tilt);
