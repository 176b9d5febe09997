// Written here, a row at a time, because the libraries want the whole picture as floats.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/codec.h"

enum {
    MIN_RUN = 4, // a shorter one would save nothing
    MAX_RUN = 127,
    MAX_STRETCH = 128
};

// Rounds to the shared exponent's step, since truncating would lose light.
static void to_rgbe(const float *colour, uint8_t *rgbe, size_t stride)
{
    const float ceiling = 0x1.FEp126F; // the largest that the format holds
    const float largest = SB_MIN(SB_MAX(colour[0], SB_MAX(colour[1], colour[2])), ceiling);
    int exponent;
    const float mantissa = frexpf(largest, &exponent);
    exponent += mantissa * 256 >= 255.5F;
    const bool black = largest < 1e-32F;
    const float steps_in_one = black ? 0 : ldexpf(1, 8 - exponent);
    for (size_t c = 0; c < 3; c++)
        rgbe[c * stride] = (uint8_t)(SB_CLAMP(colour[c], 0, ceiling) * steps_in_one + 0.5F);
    rgbe[3 * stride] = (uint8_t)(black ? 0 : exponent + 128);
}

static size_t run_length(const uint8_t *start, const uint8_t *end, size_t most)
{
    size_t length = 1;
    while (length < most && start + length < end && start[length] == *start)
        length++;
    return length;
}

// As runs of one byte and stretches of different ones. Returns the end of what it wrote.
static uint8_t *pack_plane(const uint8_t *next, const uint8_t *end, uint8_t *packed)
{
    while (next < end) {
        size_t count = run_length(next, end, MAX_RUN);
        if (count >= MIN_RUN) {
            *packed++ = (uint8_t)(128 + count);
            *packed++ = *next;
        } else {
            while (count < MAX_STRETCH && next + count < end &&
                   run_length(next + count, end, MIN_RUN) < MIN_RUN)
                count++;
            *packed++ = (uint8_t)count;
            packed = (uint8_t *)memcpy(packed, next, count) + count;
        }
        next += count;
    }
    return packed;
}

// `bytes` has room for the row's four planes, and then for twice as much.
static void write_row(float (*light)[4], size_t width, uint8_t *bytes, FILE *stream)
{
    const bool flat = width < 8 || width > INT16_MAX; // readers expect no runs in these
    for (size_t x = 0; x < width; x++)
        to_rgbe(light[x], bytes + (flat ? 4 * x : x), flat ? 1 : width);
    if (flat) {
        fwrite(bytes, 4, width, stream);
        return;
    }
    const uint8_t mark[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    uint8_t *packed = bytes + 4 * width, *end = packed;
    for (const uint8_t *plane = bytes; plane < packed; plane += width)
        end = pack_plane(plane, plane + width, end);
    fwrite(mark, 1, sizeof mark, stream);
    fwrite(packed, 1, (size_t)(end - packed), stream);
}

bool sb_radiance_encode(const sb_encoding *encoding, sb_error *error)
{
    const sb_image *image = &encoding->image;
    float(*light)[4] = sb_allocate(image->width, sizeof *light, error);
    uint8_t *bytes = sb_allocate(image->width, 12, error);
    fprintf(encoding->stream, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %u +X %u\n", image->height,
            image->width);
    bool ok = light && bytes;
    for (uint32_t y = 0; ok && y < image->height; y++)
        if ((ok = sb_encoding_row(encoding, y, light, error)))
            write_row(light, image->width, bytes, encoding->stream);
    free(bytes);
    free(light);
    return ok;
}
