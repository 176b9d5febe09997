#include <spng.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "image/codec.h"
#include "image/pixel.h"
#include "image/place.h"

enum {
    MAX_METADATA_BYTES = 64 << 20
};

static bool check(int result, sb_error *error)
{
    if (result == SPNG_OK || result == SPNG_EOI)
        return true;
    if (result == SPNG_IO_EOF)
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    return sb_fail(error, result == SPNG_EMEM ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_BAD_DATA,
                   "libspng: %s", spng_strerror(result));
}

static sb_blob find_xmp(spng_ctx *png)
{
    struct spng_text texts[64];
    uint32_t count = SB_COUNT(texts);
    uint32_t present = 0;
    if (spng_get_text(png, NULL, &present) == SPNG_OK &&
        spng_get_text(png, texts, &count) == SPNG_OK)
        for (uint32_t i = 0; i < present; i++)
            if (strcmp(texts[i].keyword, "XML:com.adobe.xmp") == 0)
                return (sb_blob){texts[i].text, strlen(texts[i].text)};
    return (sb_blob){0};
}

static bool decode_rows(spng_ctx *png, const sb_image *image, sb_error *error)
{
    const int format = image->format == SB_PIXEL_RGBA16 ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    int result =
        spng_decode_image(png, NULL, 0, format, SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info row;
    while (result == SPNG_OK && (result = spng_get_row_info(png, &row)) == SPNG_OK) {
        if (!sb_check_interrupt(error))
            return false;
        result = spng_decode_row(png, sb_image_row(image, row.row_num),
                                 image->width * sb_pixel_bytes(image->format));
    }
    return check(result, error);
}

static bool decode(spng_ctx *png, sb_blob file, sb_decoding *decoding, sb_error *error)
{
    struct spng_ihdr header;
    if (!check(spng_set_chunk_limits(png, MAX_METADATA_BYTES, MAX_METADATA_BYTES), error) ||
        !check(spng_set_png_buffer(png, file.data, file.size), error) ||
        !check(spng_get_ihdr(png, &header), error))
        return false;

    // The first question about a chunk reads all those before the pixels.
    struct spng_trns colour_key;
    const int keyed = spng_get_trns(png, &colour_key);
    if (keyed != SPNG_ECHUNKAVAIL && !check(keyed, error))
        return false;
    const bool has_alpha = keyed == SPNG_OK ||
                           header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ||
                           header.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;
    sb_stored stored = {
        .image = {.width = header.width,
                  .height = header.height,
                  .format = header.bit_depth == 16 ? SB_PIXEL_RGBA16 : SB_PIXEL_RGBA8,
                  .alpha = has_alpha ? SB_ALPHA_STRAIGHT : SB_ALPHA_OPAQUE},
        .xmp = find_xmp(png),
    };
    struct spng_exif exif;
    if (spng_get_exif(png, &exif) == SPNG_OK)
        stored.orientation = sb_exif_orientation((sb_blob){exif.data, exif.length});

    sb_image image = stored.image;
    return sb_decoding_start(decoding, &stored, &image.pixels, error) &&
           (!image.pixels || decode_rows(png, &image, error));
}

bool sb_png_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    spng_ctx *png = spng_ctx_new(0);
    const bool ok = png ? decode(png, file, decoding, error) : check(SPNG_EMEM, error);
    spng_ctx_free(png);
    return ok;
}

static void drop_alpha(const sb_image *image, void *row)
{
    uint8_t *bytes = row;
    uint16_t *words = row;
    for (size_t x = 0; x < image->width; x++) {
        if (image->format == SB_PIXEL_RGBA8)
            memmove(bytes + 3 * x, bytes + 4 * x, 4 * sizeof *bytes);
        else
            memmove(words + 3 * x, words + 4 * x, 4 * sizeof *words);
    }
}

static bool encode(spng_ctx *png, const sb_encoding *encoding, void *row, sb_error *error)
{
    const sb_image *image = &encoding->image;
    const bool opaque = image->alpha == SB_ALPHA_OPAQUE;
    struct spng_ihdr header = {
        .width = image->width,
        .height = image->height,
        .bit_depth = image->format == SB_PIXEL_RGBA16 ? 16 : 8,
        .color_type = opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA,
    };
    // A photograph gains little from trying every filter, or from a long search for matches.
    if (!check(spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP), error) ||
        !check(spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 2), error) ||
        !check(spng_set_png_file(png, encoding->stream), error) ||
        !check(spng_set_ihdr(png, &header), error) ||
        !check(spng_encode_image(png, NULL, 0, SPNG_FMT_PNG,
                                 SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE),
               error))
        return false;

    const size_t row_bytes = (size_t)image->width * (opaque ? 3 : 4) * header.bit_depth / 8;
    for (uint32_t y = 0; y < image->height; y++) {
        if (!sb_encoding_row(encoding, y, row, error))
            return false;
        if (opaque)
            drop_alpha(image, row);
        if (!check(spng_encode_row(png, row, row_bytes), error))
            return false;
    }
    return true;
}

bool sb_png_encode(const sb_encoding *encoding, sb_error *error)
{
    void *row = sb_allocate(encoding->image.width, sb_pixel_bytes(encoding->image.format), error);
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    const bool ok = png && row ? encode(png, encoding, row, error) : check(SPNG_EMEM, error);
    spng_ctx_free(png);
    free(row);
    return ok;
}
