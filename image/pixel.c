#include "image/pixel.h"

#include <float.h>
#include <half.h>
#include <math.h>
#include <string.h>
#include <threads.h>

enum {
    CODES = 65536,
    CHUNK_PIXELS = 256
};

// Tables, because a power for each channel would cost more than the rest of a conversion.
static float light_of_code[CODES];
static uint8_t byte_of_light[CODES];
static once_flag tables_once = ONCE_FLAG_INIT;

float sb_srgb_decode(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static float srgb_encode(float light)
{
    return light <= 0.0031308F ? 12.92F * light : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

static void fill_tables(void)
{
    for (int i = 0; i < CODES; i++) {
        const float x = (float)i / (CODES - 1);
        light_of_code[i] = sb_srgb_decode(x);
        byte_of_light[i] = (uint8_t)lroundf(srgb_encode(x) * UINT8_MAX);
    }
}

const uint8_t *sb_srgb_byte_table(void)
{
    call_once(&tables_once, fill_tables);
    return byte_of_light;
}

// The nearest of the codes up to `largest`, for a value from 0 to 1. lroundf would be a call.
static uint32_t quantise(float unit, uint32_t largest)
{
    return ((uint32_t)(unit * (float)(2 * largest)) + 1) / 2;
}

static float load_code(uint32_t code, bool srgb)
{
    return srgb ? light_of_code[code] : (float)code / (CODES - 1);
}

static inline float load_channel(sb_pixel_format format, bool srgb, const void *pixels, size_t at)
{
    switch (format) {
    case SB_PIXEL_RGBA8:
        return load_code(((const uint8_t *)pixels)[at] * 257U, srgb);
    case SB_PIXEL_RGBA16:
        return load_code(((const uint16_t *)pixels)[at], srgb);
    default: {
        const float value = format == SB_PIXEL_RGBA32F
                                ? ((const float *)pixels)[at]
                                : imath_half_to_float(((const uint16_t *)pixels)[at]);
        if (!(value > 0))
            return 0;
        if (!srgb)
            return value;
        return light_of_code[quantise(SB_MIN(value, 1), CODES - 1)];
    }
    }
}

void sb_pixels_load(const sb_image *like, const void *pixels, size_t count, float (*light)[4])
{
    call_once(&tables_once, fill_tables);
    const sb_image from = *like;
    for (size_t i = 0; i < count; i++) {
        const float alpha =
            from.alpha == SB_ALPHA_OPAQUE ? 1 : load_channel(from.format, false, pixels, 4 * i + 3);
        const float weight = from.alpha == SB_ALPHA_STRAIGHT ? alpha : 1;
        for (size_t c = 0; c < 3; c++)
            light[i][c] = weight * load_channel(from.format, !from.linear, pixels, 4 * i + c);
        light[i][3] = alpha;
    }
}

static inline void store_channel(sb_pixel_format format, bool srgb, float value, void *pixels,
                                 size_t at)
{
    const float unit = value > 0 ? SB_MIN(value, 1) : 0;
    if (format == SB_PIXEL_RGBA8) {
        ((uint8_t *)pixels)[at] =
            srgb ? byte_of_light[quantise(unit, CODES - 1)] : (uint8_t)quantise(unit, UINT8_MAX);
    } else if (format == SB_PIXEL_RGBA16) {
        ((uint16_t *)pixels)[at] = (uint16_t)quantise(srgb ? srgb_encode(unit) : unit, UINT16_MAX);
    } else {
        const float stored = srgb ? srgb_encode(unit) : value;
        if (format == SB_PIXEL_RGBA16F)
            ((uint16_t *)pixels)[at] = imath_float_to_half(SB_MIN(stored, SB_HALF_MAX));
        else
            ((float *)pixels)[at] = stored;
    }
}

void sb_pixels_store(const sb_image *like, float (*light)[4], size_t count, void *pixels)
{
    call_once(&tables_once, fill_tables);
    const sb_image to = *like;
    for (size_t i = 0; i < count; i++) {
        const float alpha = to.alpha == SB_ALPHA_OPAQUE ? 1 : light[i][3];
        const float weight = to.alpha == SB_ALPHA_STRAIGHT && alpha > 0 ? 1 / alpha : 1;
        for (size_t c = 0; c < 3; c++)
            store_channel(to.format, !to.linear, weight * light[i][c], pixels, 4 * i + c);
        store_channel(to.format, false, alpha, pixels, 4 * i + 3);
    }
}

// Khronos PBR Neutral: colours keep their hue, and only those near white are compressed.
static void tone_map(float colour[3])
{
    const float reflectance = 0.04F;
    const float knee = 0.8F - reflectance;
    const float desaturation = 0.15F;

    const float least = SB_MIN(colour[0], SB_MIN(colour[1], colour[2]));
    const float toe =
        least < 2 * reflectance ? least - least * least / (4 * reflectance) : reflectance;
    const float peak = SB_MAX(colour[0], SB_MAX(colour[1], colour[2])) - toe;
    float gain = 1;
    float white = 0;
    if (peak > knee) {
        const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
        const float kept = 1 / (desaturation * (peak - new_peak) + 1);
        gain = kept * new_peak / peak;
        white = (1 - kept) * new_peak;
    }
    for (int c = 0; c < 3; c++)
        colour[c] = (colour[c] - toe) * gain + white;
}

// The curve is for a surface's own colour, so coverage is taken out around it.
static void tone_map_premultiplied(float light[4])
{
    const float coverage = light[3] > 0 ? light[3] : 1;
    for (int c = 0; c < 3; c++)
        light[c] /= coverage;
    tone_map(light);
    for (int c = 0; c < 3; c++)
        light[c] *= coverage;
}

void sb_pixels_expose(const sb_image *from, const void *source, size_t count, float gain,
                      const sb_image *to, void *target)
{
    const size_t from_bytes = sb_pixel_bytes(from->format);
    const bool same_meaning = gain == 1 && from->linear == to->linear &&
                              (from->alpha == to->alpha || from->alpha == SB_ALPHA_OPAQUE);
    if (same_meaning && from->format == to->format) {
        memmove(target, source, count * from_bytes);
        return;
    }
    // Where only the format changes, the values need not go by way of premultiplied light.
    const sb_image loaded =
        same_meaning ? (sb_image){.format = from->format, SB_ALPHA_PREMULTIPLIED, true} : *from;
    const sb_image stored =
        same_meaning ? (sb_image){.format = to->format, SB_ALPHA_PREMULTIPLIED, true} : *to;
    for (size_t first = 0; first < count; first += CHUNK_PIXELS) {
        float light[CHUNK_PIXELS][4];
        const size_t length = SB_MIN(CHUNK_PIXELS, count - first);
        sb_pixels_load(&loaded, (const char *)source + first * from_bytes, length, light);
        for (size_t i = 0; gain != 1 && i < length; i++)
            for (size_t c = 0; c < 3; c++)
                light[i][c] = SB_MIN(light[i][c] * gain, FLT_MAX);
        for (size_t i = 0; from->linear && !to->linear && i < length; i++)
            tone_map_premultiplied(light[i]);
        sb_pixels_store(&stored, light, length,
                        (char *)target + first * sb_pixel_bytes(to->format));
    }
}

void sb_pixels_convert(const sb_image *from, const void *source, size_t count, const sb_image *to,
                       void *target)
{
    sb_pixels_expose(from, source, count, 1, to, target);
}

void sb_pixels_reverse(char *row, size_t count, size_t pixel_bytes)
{
    for (size_t x = 0; x < count / 2; x++) {
        char kept[16];
        char *mirror = row + (count - 1 - x) * pixel_bytes;
        memcpy(kept, mirror, pixel_bytes);
        memcpy(mirror, row + x * pixel_bytes, pixel_bytes);
        memcpy(row + x * pixel_bytes, kept, pixel_bytes);
    }
}
