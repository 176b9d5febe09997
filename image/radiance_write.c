#include <math.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "image/codec.h"

// stb truncates to the shared exponent's step, which would lose light. This rounds instead.
static void round_to_rgbe(const float *colour, float *rounded)
{
    int exponent;
    const float mantissa = frexpf(SB_MAX(colour[0], SB_MAX(colour[1], colour[2])), &exponent);
    const float step = ldexpf(1, SB_MAX(exponent, -100) - (mantissa * 256 < 255.5F ? 8 : 7));
    for (int c = 0; c < 3; c++) // a quarter of a step up keeps stb's own rounding errors harmless
        rounded[c] = ((float)(int)(colour[c] / step + 0.5F) + 0.25F) * step;
}

static void write_bytes(void *stream, void *bytes, int count)
{
    fwrite(bytes, 1, (size_t)count, stream);
}

bool sb_radiance_encode(const sb_encoding *encoding, sb_error *error)
{
    const sb_image *image = &encoding->image;
    float(*row)[4] = sb_allocate(image->width, sizeof *row, error);
    float(*rgb)[3] = sb_allocate((size_t)image->width * image->height, sizeof *rgb, error);
    bool ok = row && rgb;
    for (uint32_t y = 0; ok && y < image->height; y++) {
        ok = sb_encoding_row(encoding, y, row, error);
        for (size_t x = 0; x < image->width; x++)
            round_to_rgbe(row[x], rgb[(size_t)y * image->width + x]);
    }
    if (ok)
        stbi_write_hdr_to_func(write_bytes, encoding->stream, (int)image->width, (int)image->height,
                               3, *rgb);
    free(rgb);
    free(row);
    return ok;
}
