#include <ctype.h>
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

// stb takes one spelling of the header, so the header is read here.
typedef struct header {
    sb_stored stored;
    sb_blob pixels;
    bool crlf;
} header;

// Takes a line, or its start if it is long, without the spaces at its end.
static bool take_line(sb_blob *rest, char *line, size_t line_bytes)
{
    const char *start = rest->data, *end = memchr(start, '\n', rest->size);
    if (!end)
        return false;
    *rest = (sb_blob){end + 1, rest->size - (size_t)(end + 1 - start)};
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    snprintf(line, line_bytes, "%.*s", (int)SB_MIN((size_t)(end - start), line_bytes - 1), start);
    return true;
}

// Such as "-Y 512 +X 1024": the axis and count of the rows, then of the pixels in each.
static bool parse_resolution(const char *line, sb_stored *stored)
{
    static const char *const by_orientation[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                                 "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    char axes[5], rows[10], columns[10];
    int length = 0;
    if (sscanf(line, " %2c %9[0-9] %2c %9[0-9]%n", axes, rows, axes + 2, columns, &length) != 4 ||
        line[length])
        return false;
    stored->image.height = (uint32_t)strtoul(rows, NULL, 10);
    stored->image.width = (uint32_t)strtoul(columns, NULL, 10);
    for (uint32_t i = 0; i < SB_COUNT(by_orientation); i++)
        if (memcmp(axes, by_orientation[i], 4) == 0)
            stored->orientation = i + 1;
    return stored->orientation != 0;
}

static bool read_header(sb_blob file, header *out, sb_error *error)
{
    *out = (header){{.image = {.format = SB_PIXEL_RGBA32F, .linear = true}}, file};
    char line[64];
    while (take_line(&out->pixels, line, sizeof line) && *line)
        if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return sb_fail(error, SB_ERROR_UNSUPPORTED, "its Radiance FORMAT is not RGBE");
    if (!take_line(&out->pixels, line, sizeof line))
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    out->crlf = ((const char *)out->pixels.data)[-2] == '\r';
    return parse_resolution(line, &out->stored) ||
           sb_fail(error, SB_ERROR_BAD_DATA,
                   "its Radiance header does not end in a size, such as -Y 512 +X 1024");
}

static bool check_pixel_bytes(const header *in, sb_error *error)
{
    const size_t count = (size_t)in->stored.image.width * in->stored.image.height;
    // At best, a run packs 127 pixels into 8 bytes.
    if (in->pixels.size < SB_MAX(count / 16, 4))
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    // Runs show damage by not adding up, but flat pixels would only shift.
    const bool flat = memcmp(in->pixels.data, "\2\2", 2) != 0;
    if (in->crlf && flat && in->pixels.size > 4 * count)
        return sb_fail(error, SB_ERROR_BAD_DATA, "it was copied as text, which damaged its pixels");
    return true;
}

// stb reads a header in its own spelling, and then the pixels. It would not report an early end.
typedef struct source {
    sb_blob rest, next;
    bool ran_out;
} source;

static int read_bytes(void *data, char *bytes, int wanted)
{
    source *from = data;
    if (from->rest.size == 0 && from->next.size > 0)
        *from = (source){from->next};
    const size_t count = SB_MIN((size_t)wanted, from->rest.size);
    memcpy(bytes, from->rest.data, count);
    from->rest = (sb_blob){(const char *)from->rest.data + count, from->rest.size - count};
    if (count > 0)
        return (int)count;
    // Zeros, which stb would supply, are runs of no length, and it would read them for ever.
    from->ran_out = true;
    memset(bytes, '\n', (size_t)wanted);
    return wanted;
}

static void skip_bytes(void *data, int count)
{
    for (char byte; count > 0; count--)
        read_bytes(data, &byte, 1);
}

static int at_end(void *data)
{
    return ((const source *)data)->ran_out;
}

static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};

bool sb_radiance_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    header in;
    void *pixels;
    const sb_image *image = &in.stored.image;
    if (!read_header(file, &in, error) ||
        !sb_decoding_start(decoding, &in.stored, &pixels, error) || !check_size(image, error) ||
        !check_pixel_bytes(&in, error))
        return false;
    if (!pixels)
        return true;

    // stb rewinds within its first read, so that holds the whole of this.
    char plain[96];
    snprintf(plain, sizeof plain, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %u +X %u\n",
             image->height, image->width);
    source from = {{plain, strlen(plain)}, in.pixels};
    int width, height;
    float *rgb = stbi_loadf_from_callbacks(&callbacks, &from, &width, &height, NULL, 3);
    const size_t count = (size_t)image->width * image->height;
    const bool ok = rgb && !from.ran_out;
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
