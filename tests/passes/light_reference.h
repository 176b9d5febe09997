// Lighting in double precision: plain sums over every texel of a cube, straight from the
// definitions. Shares no code with the kernels.
#pragma once

#include "image/image.h"

// Each texel as a lamp at its centre.
typedef struct lamps {
    size_t count;
    struct lamp {
        double direction[3], solid_angle, radiance[3];
    } * lamps; // release with free
} lamps;

// `faces` are one above the other.
lamps lamps_of(const sb_image *faces);

// The unit direction of a texel's centre. Returns the texel's solid angle.
double texel_direction(uint32_t size, size_t texel, double direction[3]);

// GGX with n = v = r, weighted by n.l: one lamp's weight, and the weighted mean of all.
double reference_weight(const struct lamp *lamp, const double normal[3], double roughness);
void reference_specular(const lamps *sky, const double normal[3], double roughness, double rgb[3]);

// Of E / pi.
void reference_harmonics(const lamps *sky, double coefficients[9][3]);

// The factor of F0, and the term without it.
void reference_brdf(double n_v, double roughness, double scale_and_bias[2]);
