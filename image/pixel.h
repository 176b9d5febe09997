// Converts pixels between formats, transfer functions and kinds of alpha.
#pragma once

#include "image/image.h"

#define SB_HALF_MAX 65504.0F

// The light of an sRGB value.
float sb_srgb_decode(float value);

// The nearest 8-bit sRGB value, for each 65535th of light from 0 to 1.
const uint8_t *sb_srgb_byte_table(void);

// Loads `count` pixels, stored as `like` describes, as linear light with premultiplied alpha.
void sb_pixels_load(const sb_image *like, const void *pixels, size_t count, float (*light)[4]);

// The reverse, clamping to the format's range. An opaque format gets the light over black.
void sb_pixels_store(const sb_image *like, float (*light)[4], size_t count, void *pixels);

// Both at once; `target` may be `source` if its pixels are no larger. Linear light that goes into
// sRGB values is tone mapped with Khronos PBR Neutral.
void sb_pixels_convert(const sb_image *from, const void *source, size_t count, const sb_image *to,
                       void *target);

// The same, multiplying the light by `gain` on the way.
void sb_pixels_expose(const sb_image *from, const void *source, size_t count, float gain,
                      const sb_image *to, void *target);

// Mirrors a row in place.
void sb_pixels_reverse(char *row, size_t count, size_t pixel_bytes);

static inline void *sb_image_row(const sb_image *image, uint32_t y)
{
    return (char *)image->pixels + (size_t)y * image->width * sb_pixel_bytes(image->format);
}
