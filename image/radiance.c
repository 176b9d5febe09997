#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

#include "image/codec.h"

// stb counts the bytes of its RGB floats in an int.
static bool check_size(const sb_image *image, sb_error *error)
{
    const size_t max_pixels = INT_MAX / (3 * sizeof(float));
    if ((size_t)image->width * image->height > max_pixels)
        return sb_fail(error, SB_ERROR_LIMIT,
                       "%ux%u is past the limit of %zu megapixels for Radiance; EXR has none",
                       image->width, image->height, max_pixels / 1000000);
    return true;
}

// stb does not report a file that ends early, so it reads through these.
typedef struct source {
    sb_blob file;
    size_t offset;
    bool ran_out;
} source;

static int read_bytes(void *data, char *bytes, int wanted)
{
    source *from = data;
    const size_t count = SB_MIN((size_t)wanted, from->file.size - from->offset);
    memcpy(bytes, (const char *)from->file.data + from->offset, count);
    from->offset += count;
    if (count > 0)
        return (int)count;
    // Zeros, which stb would supply, are runs of no length, and it would read them for ever.
    from->ran_out = true;
    memset(bytes, '\n', (size_t)wanted);
    return wanted;
}

static void skip_bytes(void *data, int count)
{
    source *from = data;
    from->offset = SB_MIN(from->offset + (size_t)count, from->file.size);
}

static int at_end(void *data)
{
    return ((const source *)data)->ran_out;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};

bool sb_radiance_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    int width;
    int height;
    source from = {.file = file};
    if (!stbi_info_from_callbacks(&callbacks, &from, &width, &height, NULL))
        return from.ran_out ? sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT)
                            : sb_fail(error, SB_ERROR_UNSUPPORTED,
                                      "its Radiance header is not for RGBE pixels in -Y +X order");

    const sb_stored stored = {.image = {.width = (uint32_t)width,
                                        .height = (uint32_t)height,
                                        .format = SB_PIXEL_RGBA32F,
                                        .linear = true}};
    void *pixels;
    if (!sb_decoding_start(decoding, &stored, &pixels, error) || !check_size(&stored.image, error))
        return false;
    // At best, a run packs 127 pixels into 8 bytes.
    const size_t count = (size_t)stored.image.width * stored.image.height;
    if (file.size < count / 16)
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    if (!pixels)
        return true;

    from = (source){.file = file};
    float *rgb = stbi_loadf_from_callbacks(&callbacks, &from, &width, &height, NULL, 3);
    const bool ok = rgb && !from.ran_out && (size_t)width * (size_t)height == count;
    float(*rgba)[4] = pixels;
    for (size_t i = 0; ok && i < count; i++) {
        memcpy(rgba[i], rgb + 3 * i, 3 * sizeof *rgb);
        rgba[i][3] = 1;
    }
    stbi_image_free(rgb);
    return ok || sb_fail(error, SB_ERROR_BAD_DATA, "%s",
                         from.ran_out ? SB_CUT_SHORT : stbi_failure_reason());
}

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
    if (!check_size(image, error))
        return false;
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
