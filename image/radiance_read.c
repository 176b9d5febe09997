#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "image/codec.h"
#include "image/pixel.h"

#define COPIED_AS_TEXT "it was copied as text, which damaged its pixels"

// Read here, because the libraries take one spelling of the header and one coding of the rows.
typedef struct header {
    sb_stored stored;
    sb_blob pixels;
    double exposure; // by which the values have been multiplied
    bool xyz, crlf;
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

// Photoshop writes zeros, which stand for none.
static void parse_primaries(const char *text, sb_primaries *primaries)
{
    float values[8];
    for (size_t i = 0; i < SB_COUNT(values); i++) {
        char *end;
        values[i] = strtof(text, &end);
        text = end;
    }
    memcpy(primaries, values, sizeof values);
}

static bool parse_variable(const char *line, header *out, sb_error *error)
{
    const char *sign = strchr(line, '=');
    if (strncmp(line, "FORMAT=", 7) == 0) {
        out->xyz = strstr(line, "32-bit_rle_xyze");
        if (!out->xyz && !strstr(line, "32-bit_rle_rgbe"))
            return sb_fail(error, SB_ERROR_UNSUPPORTED,
                           "its Radiance FORMAT is neither RGBE nor XYZE");
    } else if (strncmp(line, "EXPOSURE=", 9) == 0) {
        out->exposure *= strtod(sign + 1, NULL);
    } else if (strncmp(line, "PRIMARIES=", 10) == 0) {
        parse_primaries(sign + 1, &out->stored.colour.primaries);
    }
    return true;
}

static bool read_header(sb_blob file, header *out, sb_error *error)
{
    *out = (header){{.image = {.format = SB_PIXEL_RGBA32F, .linear = true}}, file, .exposure = 1};
    if (!memchr(file.data, '\n', file.size) && memchr(file.data, '\r', file.size))
        return sb_fail(error, SB_ERROR_BAD_DATA, COPIED_AS_TEXT);
    char line[256];
    while (take_line(&out->pixels, line, sizeof line) && *line)
        if (!parse_variable(line, out, error))
            return false;
    if (out->xyz)
        out->stored.colour.primaries = sb_xyz_primaries;
    if (!take_line(&out->pixels, line, sizeof line))
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    out->crlf = ((const char *)out->pixels.data)[-2] == '\r';
    return parse_resolution(line, &out->stored) ||
           sb_fail(error, SB_ERROR_BAD_DATA,
                   "its Radiance header does not end in a size, such as -Y 512 +X 1024");
}

static bool check_pixel_bytes(const header *in, sb_error *error)
{
    const sb_image *image = &in->stored.image;
    if (in->pixels.size < (size_t)4 * image->height)
        return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
    // Runs show damage by not adding up, but flat pixels would only shift.
    const bool flat = memcmp(in->pixels.data, "\2\2", 2) != 0;
    if (in->crlf && flat && in->pixels.size > (size_t)4 * image->width * image->height)
        return sb_fail(error, SB_ERROR_BAD_DATA, COPIED_AS_TEXT);
    return true;
}

#define BAD_RUN "a run of its pixels does not fit its row"

// A row is unpacked as four planes of `width` bytes: three mantissas, and their exponent.
typedef struct rows {
    const uint8_t *next, *end;
    size_t width;
    uint8_t *planes;
} rows;

// Each plane in turn, as runs of one byte and stretches of different ones.
static bool unpack_planes(rows *in, sb_error *error)
{
    for (size_t at = 0; at < 4 * in->width;) {
        if (in->next == in->end)
            return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
        const uint8_t code = *in->next++;
        const bool run = code > 128;
        const size_t count = run ? code - 128U : code, bytes = run ? 1 : count;
        if (count == 0 || at % in->width + count > in->width)
            return sb_fail(error, SB_ERROR_BAD_DATA, BAD_RUN);
        if (bytes > (size_t)(in->end - in->next))
            return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
        if (run)
            memset(in->planes + at, *in->next, count);
        else
            memcpy(in->planes + at, in->next, count);
        in->next += bytes;
        at += count;
    }
    return true;
}

// Whole pixels. In the older coding, (1, 1, 1, n) repeats the last pixel n times, and each such
// code straight after another counts 256 times as much.
static bool unpack_pixels(rows *in, sb_error *error)
{
    uint64_t unit = 1;
    for (size_t x = 0; x < in->width; in->next += 4) {
        if (in->end - in->next < 4)
            return sb_fail(error, SB_ERROR_BAD_DATA, SB_CUT_SHORT);
        if (memcmp(in->next, "\1\1\1", 3) != 0) {
            for (size_t c = 0; c < 4; c++)
                in->planes[c * in->width + x] = in->next[c];
            x++;
            unit = 1;
            continue;
        }
        const uint64_t count = in->next[3] * unit;
        if (count > in->width - x || unit > in->width)
            return sb_fail(error, SB_ERROR_BAD_DATA, BAD_RUN);
        const size_t last = (x > 0 ? x : in->width) - 1; // the row before is still there
        for (uint8_t *plane = in->planes; plane < in->planes + 4 * in->width; plane += in->width)
            memset(plane + x, plane[last], count);
        x += count;
        unit *= 256;
    }
    return true;
}

// Each row says how it is coded. No pixel begins with this mark, since its largest mantissa is at
// least 128.
static bool unpack_row(rows *in, sb_error *error)
{
    const uint8_t *mark = in->next;
    if (in->end - mark < 4 || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128)
        return unpack_pixels(in, error);
    if (((size_t)mark[2] << 8 | mark[3]) != in->width)
        return sb_fail(error, SB_ERROR_BAD_DATA, "a row is not as long as its header says");
    in->next += 4;
    return unpack_planes(in, error);
}

static bool read_pixels(sb_blob bytes, const sb_image *image, sb_error *error)
{
    float steps[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        steps[exponent] = ldexpf(1, exponent - 136);
    const size_t width = image->width;
    rows in = {bytes.data, (const uint8_t *)bytes.data + bytes.size, width,
               sb_allocate(width, 4, error)};
    bool ok = in.planes;
    for (uint32_t y = 0; ok && y < image->height; y++) {
        ok = sb_check_interrupt(error) && unpack_row(&in, error);
        float(*row)[4] = sb_image_row(image, y);
        for (size_t x = 0; ok && x < width; x++) {
            const float step = steps[in.planes[3 * width + x]];
            for (size_t c = 0; c < 3; c++)
                row[x][c] = step * (float)in.planes[c * width + x];
            row[x][3] = 1;
        }
    }
    free(in.planes);
    return ok;
}

bool sb_radiance_decode(sb_blob file, sb_decoding *decoding, sb_error *error)
{
    header in;
    if (!read_header(file, &in, error))
        return false;
    sb_image image = in.stored.image;
    if (!sb_decoding_start(decoding, &in.stored, &image.pixels, error) ||
        !check_pixel_bytes(&in, error))
        return false;
    // Most programs leave the values as they are, and pictures are made to look right so.
    const double stops = -log2(in.exposure);
    if (isfinite(stops) && fabs(stops) >= 0.01)
        sb_image_notes_add(decoding->notes,
                           "kept its values as stored, under EXPOSURE=%.4g; --exposure %.4g gives "
                           "the light that it records",
                           in.exposure, stops);
    return !image.pixels || read_pixels(in.pixels, &image, error);
}

bool sb_radiance_check_end(sb_blob file, sb_error *error)
{
    header in;
    if (!read_header(file, &in, error))
        return false;
    const sb_image *image = &in.stored.image;
    if (image->width == 0 || image->width > 6 * SB_MAX_FACE_SIZE)
        return sb_fail(error, SB_ERROR_LIMIT, "its rows are %u long", image->width);
    rows all = {in.pixels.data, (const uint8_t *)in.pixels.data + in.pixels.size, image->width,
                sb_allocate(image->width, 4, error)};
    bool ok = all.planes;
    for (uint32_t y = 0; ok && y < image->height; y++)
        ok = sb_check_interrupt(error) && unpack_row(&all, error);
    free(all.planes);
    return ok;
}
