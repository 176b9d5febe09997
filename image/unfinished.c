#include "image/unfinished.h"

#include <string.h>

#include "base/file.h"
#include "image/codec.h"
#include "image/texture.h"

enum {
    HUFFMAN_TABLES = 0xC4,
    START_OF_SCAN = 0xDA,
    STANDARD_HUFFMAN_BYTES = 416,
};

static const char zeros[512]; // the smallest sector

static bool has_at(sb_blob file, size_t offset, const char *text)
{
    const size_t length = strlen(text);
    return offset + length <= file.size && !memcmp((const char *)file.data + offset, text, length);
}

// Where the mark last begins, or 0. An end mark is found at once, unless another program has added
// something after it.
static size_t find_last(sb_blob file, const char *mark)
{
    size_t offset = file.size - 1;
    while (offset > 0 && !has_at(file, offset, mark))
        offset--;
    return offset;
}

// Where the first scan begins, or 0 if the segments do not lead to one.
static size_t find_scan(sb_blob file, size_t *huffman_bytes)
{
    const uint8_t *bytes = file.data;
    for (size_t at = 2; at + 4 <= file.size && bytes[at] == 0xFF;) {
        const size_t length = (size_t)bytes[at + 2] << 8 | bytes[at + 3];
        if (bytes[at + 1] == START_OF_SCAN)
            return at;
        if (bytes[at + 1] == HUFFMAN_TABLES)
            *huffman_bytes += length - 2;
        at += bytes[at + 1] == 0xFF ? 1 : 2 + length;
    }
    return 0;
}

// A sector that never reached the disk reads as zeros. The standard Huffman tables, which we write,
// make that of no real picture; tables that were fitted to a flat picture do.
static bool jpeg_is_unfinished(sb_blob file)
{
    size_t huffman_bytes = 0;
    const size_t scan = find_scan(file, &huffman_bytes), end = find_last(file, "\xFF\xD9");
    if (scan == 0 || end < scan)
        return true;
    if (huffman_bytes < STANDARD_HUFFMAN_BYTES)
        return false;
    for (size_t sector = scan / sizeof zeros + 1; sector < end / sizeof zeros; sector++)
        if (memcmp((const char *)file.data + sector * sizeof zeros, zeros, sizeof zeros) == 0)
            return true;
    return false;
}

static bool is_unfinished(sb_blob file)
{
    if (file.size == 0 || memcmp(file.data, zeros, SB_MIN(file.size, 8)) == 0)
        return true;
    if (has_at(file, 0, "\xFF\xD8"))
        return jpeg_is_unfinished(file);
    if (has_at(file, 0, "\x89PNG"))
        return find_last(file, "IEND\xAE\x42\x60\x82") == 0;
    if (has_at(file, 0, "{"))
        return find_last(file, "}") == 0;
    sb_host_cube cube;
    sb_error error;
    const bool ok = has_at(file, 0, "#?")        ? sb_radiance_check_end(file, &error)
                    : has_at(file, 0, "v/1\x01") ? sb_exr_check_end(file, &error)
                                                 : !sb_texture_is_recognised(file) ||
                                                       sb_texture_inspect(file, &cube, &error);
    return !ok && strcmp(error.message, SB_CUT_SHORT) == 0;
}

bool sb_file_is_unfinished(const char *path)
{
    sb_blob file;
    sb_error ignored;
    const bool unfinished = sb_file_map(path, &file, &ignored) && is_unfinished(file) &&
                            sb_file_check_unchanged(path, file, &ignored);
    sb_file_unmap(&file);
    return unfinished;
}
