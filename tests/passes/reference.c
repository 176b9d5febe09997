#include "tests/passes/reference.h"

#include <math.h>

#include "tests/passes/rig.h"

double reference_srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double linear_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

// Turns axis `from` towards axis `to`.
static void turn(double *from, double *to, double degrees)
{
    if (degrees == 0)
        return;
    const double c = cos(degrees * SB_PI / 180), s = sin(degrees * SB_PI / 180), a = *from, b = *to;
    *from = c * a - s * b;
    *to = s * a + c * b;
}

// In pixels, with the first one's centre at 0.
static void locate(const reference *r, int face, double s, double t, double *column, double *row)
{
    const double directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                     {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    double x = directions[face][0], y = directions[face][1], z = directions[face][2];
    turn(&y, &x, r->rotation.roll_degrees);
    turn(&z, &y, r->rotation.pitch_degrees);
    turn(&z, &x, r->rotation.yaw_degrees);
    const double level = sqrt(x * x + z * z);
    const double u = level < 1e-12 ? 0.5 : 0.5 + atan2(x, z) / (2 * SB_PI);
    *column = u * r->panorama->width - 0.5;
    *row = (0.5 - atan2(y, level) / SB_PI) * r->panorama->height - 0.5;
}

static bool in_linear_light(const reference *r)
{
    return r->filter == SB_FILTER_AREA && !r->panorama->linear;
}

static bool weighs_alpha(const reference *r)
{
    return r->panorama->alpha == SB_ALPHA_STRAIGHT && r->filter != SB_FILTER_NEAREST;
}

static void add_pixel(const reference *r, long column, long row, double weight, double sum[4])
{
    const int64_t width = r->panorama->width, height = r->panorama->height;
    const size_t pixel =
        (size_t)(SB_CLAMP(row, 0, height - 1) * width + (column + 2 * width) % width);
    const double alpha = rig_get(r->panorama, pixel, 3);
    for (int c = 0; c < 3; c++) {
        const double value = rig_get(r->panorama, pixel, c);
        sum[c] += (in_linear_light(r) ? reference_srgb_to_linear(value) : value) * weight *
                  (weighs_alpha(r) ? alpha : 1);
    }
    sum[3] += alpha * weight;
}

static double filter_weight(sb_filter filter, double distance)
{
    const double d = fabs(distance);
    if (filter != SB_FILTER_BICUBIC)
        return 1 - d;
    return d <= 1 ? (3 * d * d * d - 5 * d * d + 2) / 2 : (-d * d * d + 5 * d * d - 8 * d + 4) / 2;
}

static void add_blend(const reference *r, sb_filter filter, double x, double y, double weight,
                      double sum[4])
{
    const long reach = filter == SB_FILTER_BICUBIC ? 2 : 1;
    const long left = (long)floor(x), top = (long)floor(y);
    for (long row = top + 1 - reach; row <= top + reach; row++)
        for (long column = left + 1 - reach; column <= left + reach; column++)
            add_pixel(r, column, row,
                      weight * filter_weight(filter, x - (double)column) *
                          filter_weight(filter, y - (double)row),
                      sum);
}

// Catmull-Rom up to a contrast of 4 and bilinear from 8, and never below the darkest pixel.
static void set_hdr_bicubic(const reference *r, double x, double y, double sum[4])
{
    double least[4] = {INFINITY, INFINITY, INFINITY, INFINITY}, most[4] = {0};
    for (long k = 0; k < 16; k++) {
        double pixel[4] = {0};
        add_pixel(r, (long)floor(x) + k % 4 - 1, (long)floor(y) + k / 4 - 1, 1, pixel);
        for (int c = 0; c < 4; c++) {
            least[c] = fmin(least[c], pixel[c]);
            most[c] = fmax(most[c], pixel[c]);
        }
    }
    const double contrast = (most[0] + most[1] + most[2]) / (least[0] + least[1] + least[2]);
    const double softness = fmax(fmin((contrast - 4) / 4, 1), 0);
    add_blend(r, SB_FILTER_BICUBIC, x, y, 1 - softness, sum);
    add_blend(r, SB_FILTER_BILINEAR, x, y, softness, sum);
    for (int c = 0; c < 4; c++)
        sum[c] = fmax(sum[c], least[c]);
}

static void add_sample(const reference *r, int face, double s, double t, double weight,
                       double sum[4])
{
    double x, y;
    locate(r, face, s, t, &x, &y);
    if (r->filter == SB_FILTER_NEAREST) {
        add_pixel(r, (long)floor(x + 0.5), (long)floor(y + 0.5), weight, sum);
        return;
    }
    if (r->filter == SB_FILTER_BICUBIC && r->panorama->linear) {
        set_hdr_bicubic(r, x, y, sum);
    } else if (in_linear_light(
                   r)) { // area filtering of sRGB values first blurs them by a pixel in u
        add_blend(r, r->filter, x - 0.5, y, weight / 2, sum);
        add_blend(r, r->filter, x + 0.5, y, weight / 2, sum);
    } else {
        add_blend(r, r->filter, x, y, weight, sum);
    }
}

static double corner_solid_angle(uint32_t size, uint32_t i, uint32_t j)
{
    const double s = 2.0 * i / size - 1, t = 2.0 * j / size - 1;
    return atan2(s * t, sqrt(1 + s * s + t * t));
}

double reference_texel_solid_angle(uint32_t size, uint32_t i, uint32_t j)
{
    return corner_solid_angle(size, i + 1, j + 1) - corner_solid_angle(size, i, j + 1) -
           corner_solid_angle(size, i + 1, j) + corner_solid_angle(size, i, j);
}

void reference_texel(const reference *r, int face, uint32_t i, uint32_t j, double rgba[4])
{
    const uint32_t parts = r->filter == SB_FILTER_AREA ? 6 * r->panorama->width / r->size : 1;
    const uint32_t fine = r->size * parts;
    const double whole = parts > 1 ? reference_texel_solid_angle(r->size, i, j) : 1;
    double sum[4] = {0};
    for (uint32_t y = j * parts; y < (j + 1) * parts; y++)
        for (uint32_t x = i * parts; x < (i + 1) * parts; x++)
            add_sample(r, face, 2 * (x + 0.5) / fine - 1, 2 * (y + 0.5) / fine - 1,
                       parts > 1 ? reference_texel_solid_angle(fine, x, y) / whole : 1, sum);

    for (int c = 0; c < 4; c++) {
        double value = fmax(sum[c], 0);
        if (c < 3 && weighs_alpha(r))
            value = sum[3] > 0 ? value / sum[3] : 0;
        if (c < 3 && in_linear_light(r))
            value = linear_to_srgb(value);
        rgba[c] = c == 3 || !r->panorama->linear ? fmin(value, 1) : value;
    }
}
