// The cube in double precision, straight from its definition. Shares no code with the kernels.
#pragma once

#include "passes/cubemap.h"

typedef struct reference {
    const sb_image *panorama;
    sb_filter filter;
    uint32_t size;
    sb_rotation rotation;
} reference;

// The area filter is a dense integral, so keep its panoramas small.
void reference_texel(const reference *r, int face, uint32_t i, uint32_t j, double rgba[4]);

double reference_texel_solid_angle(uint32_t size, uint32_t i, uint32_t j);
double reference_srgb_to_linear(double value);
