#include "image/unfinished.h"

#include <string.h>

#include "base/file.h"
#include "image/codec.h"
#include "image/texture.h"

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

// A sector that never reached the disk reads as zeros, which the standard Huffman tables make of no
// real picture. Zeros before the scan are padding in some other program's metadata.
static bool jpeg_is_unfinished(sb_blob file)
{
    const size_t end = find_last(file, "\xFF\xD9");
    for (size_t sector = end / sizeof zeros; sector-- > 0;)
        if (memcmp((const char *)file.data + sector * sizeof zeros, zeros, sizeof zeros) == 0)
            return find_last((sb_blob){file.data, end}, "\xFF\xDA") < sector * sizeof zeros;
    return end == 0;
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
