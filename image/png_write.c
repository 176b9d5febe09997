// Compressing a PNG takes longer than all the rest of a conversion, and PNG libraries do it on one
// thread. Here bands of rows are deflated in parallel: a band that ends in a sync flush ends on a
// byte, so the bands join into one zlib stream.
#include <stdlib.h>
#include <zlib.h>

#include "base/thread.h"
#include "image/codec.h"

enum {
    BAND_BYTES = 1 << 19,
    BANDS_AT_ONCE = 64,
    FILTER_UP = 2,
};

typedef struct band {
    uint8_t *packed; // NULL after a failure
    size_t packed_bytes, raw_bytes;
    uLong adler;
    sb_error error;
} band;

typedef struct png_writer {
    const sb_encoding *encoding;
    size_t channel_count, channel_bytes;
    size_t line_bytes; // with the byte that names the filter
    uint32_t band_height;
    uint32_t top; // of bands[0]
    band bands[BANDS_AT_ONCE];
} png_writer;

static void put_word(uint8_t *bytes, uLong word)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> (24 - 8 * i));
}

static void write_chunk(FILE *stream, const char type[4], const void *data, size_t bytes)
{
    uint8_t length[4];
    uint8_t crc[4];
    put_word(length, (uLong)bytes);
    put_word(crc, crc32_z(crc32_z(0, (const uint8_t *)type, 4), data, bytes));
    fwrite(length, 1, 4, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, bytes, stream);
    fwrite(crc, 1, 4, stream);
}

// Each byte less the one above it, with 16-bit channels high byte first.
static void filter_line(const png_writer *writer, const void *row, const void *above, uint8_t *line)
{
    const size_t width = writer->encoding->image.width;
    const size_t channel_count = writer->channel_count;
    const bool wide = writer->channel_bytes == 2;
    *line++ = FILTER_UP;
    for (size_t x = 0; x < width; x++) {
        for (size_t at = 4 * x; at < 4 * x + channel_count; at++) {
            if (wide) {
                const uint16_t value = ((const uint16_t *)row)[at];
                const uint16_t previous = ((const uint16_t *)above)[at];
                *line++ = (uint8_t)((value >> 8) - (previous >> 8));
                *line++ = (uint8_t)(value - previous);
            } else {
                *line++ = (uint8_t)(((const uint8_t *)row)[at] - ((const uint8_t *)above)[at]);
            }
        }
    }
}

static bool filter_band(const png_writer *writer, uint32_t top, uint32_t height, uint8_t *lines,
                        sb_error *error)
{
    const sb_encoding *encoding = writer->encoding;
    const size_t row_bytes = encoding->image.width * sb_pixel_bytes(encoding->image.format);
    uint8_t *rows = sb_allocate(2, row_bytes, error);
    bool ok = rows && (top == 0 || sb_encoding_row(encoding, top - 1, rows + row_bytes, error));
    for (size_t y = 0; ok && y < height; y++) {
        uint8_t *row = rows + y % 2 * row_bytes;
        ok = sb_encoding_row(encoding, top + (uint32_t)y, row, error);
        filter_line(writer, row, rows + (y + 1) % 2 * row_bytes, lines + y * writer->line_bytes);
    }
    free(rows);
    return ok;
}

// A filtered photograph has few long matches, so looking only for runs is faster and no larger.
static void deflate_band(band *part, uint8_t *lines, bool last)
{
    z_stream zlib = {0};
    if (deflateInit2(&zlib, 1, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) != Z_OK) {
        sb_error_set(&part->error, SB_ERROR_OUT_OF_MEMORY, "out of memory");
        return;
    }
    const size_t flush_bytes = 16;
    const size_t capacity = deflateBound(&zlib, (uLong)part->raw_bytes) + flush_bytes;
    part->packed = sb_allocate(capacity, 1, &part->error);
    if (part->packed) {
        zlib.next_in = lines;
        zlib.avail_in = (uInt)part->raw_bytes;
        zlib.next_out = part->packed;
        zlib.avail_out = (uInt)capacity;
        deflate(&zlib, last ? Z_FINISH : Z_SYNC_FLUSH);
        part->packed_bytes = zlib.total_out;
        part->adler = adler32_z(1, lines, part->raw_bytes);
    }
    deflateEnd(&zlib);
}

static void pack_band(void *data, size_t index)
{
    png_writer *writer = data;
    band *part = &writer->bands[index];
    const uint32_t top = writer->top + (uint32_t)index * writer->band_height;
    const uint32_t rows_left = writer->encoding->image.height - top;
    const uint32_t height = SB_MIN(writer->band_height, rows_left);
    *part = (band){.raw_bytes = height * writer->line_bytes};
    uint8_t *lines = sb_allocate(part->raw_bytes, 1, &part->error);
    if (lines && filter_band(writer, top, height, lines, &part->error))
        deflate_band(part, lines, height == rows_left);
    free(lines);
}

static bool write_pixels(png_writer *writer, sb_error *error)
{
    const sb_encoding *encoding = writer->encoding;
    write_chunk(encoding->stream, "IDAT", "\x78\x01", 2); // zlib's header
    uLong adler = 1;
    bool ok = true;
    while (ok && writer->top < encoding->image.height) {
        const uint32_t rows_left = encoding->image.height - writer->top;
        const uint32_t count = SB_MIN(SB_DIVIDE_UP(rows_left, writer->band_height), BANDS_AT_ONCE);
        sb_parallel_for(count, encoding->thread_count, pack_band, writer);
        for (band *part = writer->bands; part < writer->bands + count; part++) {
            if (part->packed) {
                write_chunk(encoding->stream, "IDAT", part->packed, part->packed_bytes);
                adler = adler32_combine(adler, part->adler, (z_off_t)part->raw_bytes);
            } else {
                *error = part->error;
                ok = false;
            }
            free(part->packed);
        }
        writer->top += count * writer->band_height;
    }
    uint8_t checksum[4];
    put_word(checksum, adler);
    write_chunk(encoding->stream, "IDAT", checksum, sizeof checksum);
    return ok;
}

bool sb_png_encode(const sb_encoding *encoding, sb_error *error)
{
    enum {
        COLOUR_RGB = 2,
        COLOUR_RGBA = 6
    };
    const sb_image *image = &encoding->image;
    const bool opaque = image->alpha == SB_ALPHA_OPAQUE;
    png_writer writer = {
        .encoding = encoding,
        .channel_count = opaque ? 3 : 4,
        .channel_bytes = sb_pixel_bytes(image->format) / 4,
    };
    writer.line_bytes = 1 + image->width * writer.channel_count * writer.channel_bytes;
    writer.band_height = (uint32_t)SB_MAX(BAND_BYTES / writer.line_bytes, 8);

    uint8_t header[13] = {
        [8] = (uint8_t)(8 * writer.channel_bytes), [9] = opaque ? COLOUR_RGB : COLOUR_RGBA};
    put_word(header, image->width);
    put_word(header + 4, image->height);
    fputs("\x89PNG\r\n\x1A\n", encoding->stream);
    write_chunk(encoding->stream, "IHDR", header, sizeof header);
    const bool ok = write_pixels(&writer, error);
    write_chunk(encoding->stream, "IEND", "", 0);
    return ok;
}
