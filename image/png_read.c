#include <math.h>
#include <spng.h>
#include <string.h>

#include "base/process.h"
#include "image/codec.h"
#include "image/exif.h"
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

#define XMP_KEYWORD "XML:com.adobe.xmp"

// What follows `start`, a chunk's type and first bytes, in the first chunk that begins so.
static sb_blob find_chunk(sb_blob file, const char *start, size_t start_bytes)
{
    const size_t signature_bytes = 8, frame_bytes = 12;
    for (size_t at = signature_bytes; at + frame_bytes <= file.size;) {
        const uint8_t *chunk = (const uint8_t *)file.data + at;
        const size_t length =
            (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        at += frame_bytes + length;
        if (at <= file.size && 4 + length > start_bytes &&
            memcmp(chunk + 4, start, start_bytes) == 0)
            return (sb_blob){chunk + 4 + start_bytes, 4 + length - start_bytes};
    }
    return (sb_blob){0};
}

// The packet may follow the pixels, where libspng would find it only after decoding them.
static sb_blob find_xmp(spng_ctx *png, sb_blob file)
{
    static const char start[] = "iTXt" XMP_KEYWORD "\0\0\0\0"; // not compressed, and in no language
    const sb_blob plain = find_chunk(file, start, sizeof start);
    if (plain.size)
        return plain;
    struct spng_text texts[64];
    uint32_t count = SB_COUNT(texts);
    uint32_t present = 0;
    if (spng_get_text(png, NULL, &present) == SPNG_OK &&
        spng_get_text(png, texts, &count) == SPNG_OK)
        for (uint32_t i = 0; i < present; i++)
            if (strcmp(texts[i].keyword, XMP_KEYWORD) == 0)
                return (sb_blob){texts[i].text, strlen(texts[i].text)};
    return (sb_blob){0};
}

// In the order of precedence that the PNG specification gives the chunks.
static sb_colour_space find_colour(spng_ctx *png, sb_blob file, sb_image_notes *notes)
{
    const sb_blob cicp = find_chunk(file, "cICP", 4);
    const uint8_t *codes = cicp.data;
    if (cicp.size == 4)
        return sb_colour_space_from_codes(codes[0], codes[1], notes);
    struct spng_iccp icc;
    if (spng_get_iccp(png, &icc) == SPNG_OK)
        return (sb_colour_space){.icc = {icc.profile, icc.profile_len}};
    sb_colour_space space = {0};
    if (spng_get_srgb(png, &(uint8_t){0}) == SPNG_OK)
        return space;

    struct spng_chrm c;
    if (spng_get_chrm(png, &c) == SPNG_OK)
        space.primaries = (sb_primaries){{(float)c.red_x, (float)c.red_y},
                                         {(float)c.green_x, (float)c.green_y},
                                         {(float)c.blue_x, (float)c.blue_y},
                                         {(float)c.white_point_x, (float)c.white_point_y}};
    // 1/2.2 is how this chunk says sRGB, and many programs write it with no sRGB chunk.
    double exponent;
    if (spng_get_gama(png, &exponent) == SPNG_OK && exponent > 0 &&
        fabs(exponent - 1 / 2.2) > 0.005) {
        space.curve = SB_CURVE_GAMMA;
        space.gamma = 1 / exponent;
    }
    return space;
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
        .xmp = find_xmp(png, file),
        .colour = find_colour(png, file, decoding->notes),
    };
    if (sb_colour_space_is_hdr(&stored.colour))
        stored.image.format = SB_PIXEL_RGBA16;
    struct spng_exif exif;
    if (spng_get_exif(png, &exif) == SPNG_OK)
        stored.orientation = sb_exif_read((sb_blob){exif.data, exif.length}).orientation;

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
