#include "tests/passes/light_reference.h"

#include <math.h>
#include <string.h>

#include "tests/passes/reference.h"
#include "tests/passes/rig.h"

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

lamps lamps_of(const sb_image *faces)
{
    sb_error error;
    lamps sky = {.count = (size_t)faces->width * faces->height};
    sky.lamps = sb_allocate(sky.count, sizeof *sky.lamps, &error);
    assert_ok(sky.lamps, &error);
    for (size_t texel = 0; texel < sky.count; texel++) {
        struct lamp *lamp = &sky.lamps[texel];
        lamp->solid_angle = texel_direction(faces->width, texel, lamp->direction);
        const double shown = faces->alpha == SB_ALPHA_STRAIGHT ? rig_get(faces, texel, 3) : 1;
        for (int c = 0; c < 3; c++) {
            const double value = rig_get(faces, texel, c);
            lamp->radiance[c] = shown * (faces->linear ? value : reference_srgb_to_linear(value));
        }
    }
    return sky;
}

double texel_direction(uint32_t size, size_t texel, double direction[3])
{
    const uint32_t i = (uint32_t)(texel % size), j = (uint32_t)(texel / size % size);
    const double s = 2 * (i + 0.5) / size - 1, t = 2 * (j + 0.5) / size - 1;
    const double faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    const double *d = faces[texel / size / size];
    for (int c = 0; c < 3; c++)
        direction[c] = d[c] / sqrt(dot(d, d));
    return reference_texel_solid_angle(size, i, j);
}

static double ggx(double n_h_squared, double alpha)
{
    const double root = n_h_squared * (alpha * alpha - 1) + 1;
    return alpha * alpha / (SB_PI * root * root);
}

double reference_weight(const struct lamp *lamp, const double normal[3], double roughness)
{
    // h lies halfway from n to l.
    const double n_l = dot(normal, lamp->direction);
    return n_l > 0 ? ggx((1 + n_l) / 2, roughness * roughness) * n_l * lamp->solid_angle : 0;
}

void reference_specular(const lamps *sky, const double normal[3], double roughness, double rgb[3])
{
    double sum[3] = {0}, total = 0;
    for (const struct lamp *lamp = sky->lamps; lamp < sky->lamps + sky->count; lamp++) {
        const double weight = reference_weight(lamp, normal, roughness);
        total += weight;
        sum[0] += weight * lamp->radiance[0];
        sum[1] += weight * lamp->radiance[1];
        sum[2] += weight * lamp->radiance[2];
    }
    for (int c = 0; c < 3; c++)
        rgb[c] = sum[c] / total;
}

void reference_harmonics(const lamps *sky, double coefficients[9][3])
{
    memset(coefficients, 0, 9 * sizeof *coefficients);
    const double band0 = sqrt(1 / (4 * SB_PI)), band1 = sqrt(3 / (4 * SB_PI)) * 2 / 3;
    const double band2 = sqrt(15 / (4 * SB_PI)) / 4;
    for (const struct lamp *lamp = sky->lamps; lamp < sky->lamps + sky->count; lamp++) {
        const double x = lamp->direction[0], y = lamp->direction[1], z = lamp->direction[2];
        const double basis[9] = {band0,
                                 band1 * y,
                                 band1 * z,
                                 band1 * x,
                                 band2 * x * y,
                                 band2 * y * z,
                                 band2 * (3 * z * z - 1) / sqrt(12),
                                 band2 * x * z,
                                 band2 * (x * x - y * y) / 2};
        for (int k = 0; k < 9; k++)
            for (int c = 0; c < 3; c++)
                coefficients[k][c] += basis[k] * lamp->radiance[c] * lamp->solid_angle;
    }
}

static double smith_lambda(double cosine, double alpha)
{
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

// A grid over the half vector, with tan(its tilt) = alpha tan(u), so that any lobe is well covered.
void reference_brdf(double n_v, double roughness, double scale_and_bias[2])
{
    const int rings = 1024, spokes = 128;
    const double alpha = roughness * roughness;
    scale_and_bias[0] = scale_and_bias[1] = 0;
    for (int ring = 0; ring < rings; ring++) {
        const double u = SB_PI / 2 * (ring + 0.5) / rings, tilt = atan(alpha * tan(u));
        const double d_tilt = alpha * pow(cos(tilt) / cos(u), 2) * SB_PI / 2 / rings;
        const double n_h = cos(tilt), aside = sin(tilt);
        const double facets = ggx(n_h * n_h, alpha) * aside * d_tilt * 2 * SB_PI / spokes;
        for (int spoke = 0; spoke < spokes; spoke++) {
            const double around = SB_PI * (spoke + 0.5) / spokes;
            const double v_h = sqrt(1 - n_v * n_v) * aside * cos(around) + n_v * n_h;
            const double n_l = 2 * v_h * n_h - n_v;
            if (n_l <= 0)
                continue;
            const double masking = 1 / (1 + smith_lambda(n_v, alpha) + smith_lambda(n_l, alpha));
            const double reflected = facets * masking * v_h / n_v, fresnel = pow(1 - v_h, 5);
            scale_and_bias[0] += reflected * (1 - fresnel);
            scale_and_bias[1] += reflected * fresnel;
        }
    }
}
