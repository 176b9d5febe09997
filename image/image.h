// Pixels in host memory.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum {
    SB_MAX_PANORAMA_WIDTH = 32768,
    SB_MAX_PANORAMA_HEIGHT = 16384,
    SB_MAX_FACE_SIZE = 16384,
};

typedef enum sb_pixel_format {
    SB_PIXEL_RGBA8,
    SB_PIXEL_RGBA16, // unsigned and normalised, in the host's byte order
    SB_PIXEL_RGBA16F,
    SB_PIXEL_RGBA32F,
} sb_pixel_format;

typedef enum sb_alpha {
    SB_ALPHA_OPAQUE, // 1 everywhere
    SB_ALPHA_STRAIGHT,
    SB_ALPHA_PREMULTIPLIED,
} sb_alpha;

// Row 0 is on top, and rows are packed.
typedef struct sb_image {
    uint32_t width, height;
    sb_pixel_format format;
    sb_alpha alpha;
    bool linear; // linear light, as opposed to sRGB values
    void *pixels;
} sb_image;

static inline size_t sb_pixel_bytes(sb_pixel_format format)
{
    return format == SB_PIXEL_RGBA8 ? 4 : format == SB_PIXEL_RGBA32F ? 16 : 8;
}

static inline size_t sb_image_bytes(const sb_image *image)
{
    return (size_t)image->width * image->height * sb_pixel_bytes(image->format);
}
