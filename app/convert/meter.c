// shaders/histogram.glsl and shaders/adapt.comp, for pictures that have left the GPU.
#include "app/convert/meter.h"

#include <math.h>
#include <string.h>

#include "image/pixel.h"
#include "shaders/histogram_bins.h"

enum {
    METERED_PIXELS = 1 << 17
};

static int bin_of(const float light[4])
{
    const float luminance = (light[0] * 54 + light[1] * 183 + light[2] * 19) / 256;
    int32_t bits;
    memcpy(&bits, &luminance, sizeof bits);
    return SB_CLAMP((bits >> SB_HISTOGRAM_SHIFT) - SB_HISTOGRAM_FIRST, 0, SB_HISTOGRAM_BINS - 1);
}

static double middle_of(int bin)
{
    const int32_t bits = (2 * (bin + SB_HISTOGRAM_FIRST) + 1) << (SB_HISTOGRAM_SHIFT - 1);
    float luminance;
    memcpy(&luminance, &bits, sizeof luminance);
    return luminance;
}

static double weight_of(const sb_image *image, uint32_t x, uint32_t y, sb_surface surface)
{
    const double s = (2.0 * x + 1) / image->width - 1, t = (2.0 * y + 1) / image->height - 1;
    return surface == SB_SURFACE_CUBE       ? pow(1 + s * s + t * t, -1.5)
           : surface == SB_SURFACE_PANORAMA ? cos(t * SB_PI / 2)
                                            : 1;
}

static void add_picture(const sb_image *image, uint32_t step, sb_surface surface, double *bins)
{
    for (uint32_t y = 0; y < image->height; y += step) {
        const char *row = sb_image_row(image, y);
        for (uint32_t x = 0; x < image->width; x += step) {
            float light[1][4];
            sb_pixels_load(image, row + x * sb_pixel_bytes(image->format), 1, light);
            bins[bin_of(light[0])] += weight_of(image, x, y, surface);
        }
    }
}

double sb_meter_stops(const sb_image *first, uint32_t count, sb_surface surface)
{
    const double pixels = (double)first->width * first->height * count;
    const uint32_t step = (uint32_t)ceil(sqrt(pixels / METERED_PIXELS));
    double bins[SB_HISTOGRAM_BINS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        sb_image image = *first;
        image.pixels = (char *)first->pixels + i * sb_image_bytes(first);
        add_picture(&image, step, surface, bins);
    }

    double total = 0;
    for (int bin = 1; bin < SB_HISTOGRAM_BINS; bin++)
        total += bins[bin];
    const double low = total * SB_METER_DARKEST_SHARE;
    const double high = total * (1 - SB_METER_BRIGHTEST_SHARE);
    double darker = 0, weighted = 0;
    for (int bin = 1; bin < SB_HISTOGRAM_BINS; bin++) {
        const double metered =
            SB_CLAMP(darker + bins[bin], low, high) - SB_CLAMP(darker, low, high);
        weighted += metered * log2(middle_of(bin));
        darker += bins[bin];
    }
    return total > 0 ? log2(SB_METER_MIDDLE_TONE) - weighted / (high - low) : 0;
}
