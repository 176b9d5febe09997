#include "image/unfinished.h"

#include <string.h>

#include "base/file.h"
#include "image/codec.h"
#include "image/texture.h"

static bool has_at(sb_blob file, size_t offset, const char *text)
{
    const size_t length = strlen(text);
    return offset + length <= file.size && !memcmp((const char *)file.data + offset, text, length);
}

// From the back, where it is unless another program has added something after it.
static bool lacks(sb_blob file, const char *end_mark)
{
    for (size_t offset = file.size; offset-- > 0;)
        if (has_at(file, offset, end_mark))
            return false;
    return true;
}

static bool is_unfinished(sb_blob file)
{
    static const char zeros[8];
    if (file.size == 0 || memcmp(file.data, zeros, SB_MIN(file.size, sizeof zeros)) == 0)
        return true;
    if (has_at(file, 0, "\xFF\xD8"))
        return lacks(file, "\xFF\xD9");
    if (has_at(file, 0, "\x89PNG"))
        return lacks(file, "IEND\xAE\x42\x60\x82");
    if (has_at(file, 0, "{"))
        return lacks(file, "}");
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
