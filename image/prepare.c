#include "image/prepare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "image/pixel.h"

// How much of new pixel `index` the old pixel `old` covers, when `step` old ones make a new one.
static float share(uint32_t old, uint32_t index, double step)
{
    return (float)((SB_MIN(old + 1.0, (index + 1) * step) - SB_MAX(old, index * step)) / step);
}

static void add_row(float (*light)[4], uint32_t old_width, float weight, float (*sum)[4],
                    uint32_t width)
{
    const double step = (double)old_width / width;
    for (uint32_t x = 0; x < width; x++) {
        for (uint32_t old = (uint32_t)(x * step); old < (x + 1) * step && old < old_width; old++) {
            const float part = weight * share(old, x, step);
            for (int c = 0; c < 3; c++)
                sum[x][c] += part * light[old][c];
        }
    }
}

// A box filter. Each new row ends before the old rows that are still to be read begin, so the two
// images can share their memory.
static bool resample(const sb_image *from, const sb_image *to, float gain, sb_error *error)
{
    float(*light)[4] = sb_allocate((size_t)from->width + to->width, sizeof *light, error);
    if (!light)
        return false;
    float(*sum)[4] = light + from->width;
    const double step = (double)from->height / to->height;
    bool ok = true;
    for (uint32_t y = 0; y < to->height && (ok = sb_check_interrupt(error)); y++) {
        memset(sum, 0, to->width * sizeof *sum);
        for (uint32_t old = (uint32_t)(y * step); old < (y + 1) * step && old < from->height;
             old++) {
            sb_pixels_load(from, sb_image_row(from, old), from->width, light);
            add_row(light, from->width, gain * share(old, y, step), sum, to->width);
        }
        sb_pixels_store(to, sum, to->width, sb_image_row(to, y));
    }
    free(light);
    return ok;
}

bool sb_image_prepare(sb_image *image, uint32_t max_dimension, float *scale, sb_image_notes *notes,
                      sb_error *error)
{
    *scale = 1;
    while (notes->largest_value / *scale > SB_HALF_MAX)
        *scale *= 2;

    const bool deep = image->format != SB_PIXEL_RGBA8;
    sb_image prepared = {
        .width = image->width,
        .height = image->height,
        .format = deep ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA8,
        .linear = deep,
        .pixels = image->pixels,
    };
    const uint64_t longest = SB_MAX(image->width, image->height);
    if (longest > max_dimension) {
        prepared.width = (uint32_t)SB_MAX((uint64_t)image->width * max_dimension / longest, 1);
        prepared.height = (uint32_t)SB_MAX((uint64_t)image->height * max_dimension / longest, 1);
        sb_image_notes_add(notes, "shrunk from %ux%u to %ux%u to fit the device's limit of %u",
                           image->width, image->height, prepared.width, prepared.height,
                           max_dimension);
    } else if (image->format == prepared.format && image->alpha == SB_ALPHA_OPAQUE) {
        return true;
    }
    if (!resample(image, &prepared, 1 / *scale, error))
        return false;
    *image = prepared;
    return true;
}
