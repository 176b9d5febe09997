#include "image/formats.h"

#include <string.h>

#include "base/path.h"
#include "image/codec.h"

static const sb_format formats[] = {
    {"JPEG", sb_jpeg_decode, false, {".jpg", ".jpeg"}, {"\xFF\xD8\xFF"}},
    {"PNG", sb_png_decode, false, {".png"}, {"\x89PNG"}},
    {"TIFF", sb_tiff_decode, false, {".tif", ".tiff"}, {"II*_", "MM_*", "II+_", "MM_+"}},
    {"WebP", sb_webp_decode, false, {".webp"}, {"RIFF....WEBP"}},
    {"AVIF", sb_heif_decode, false, {".avif"}, {"....ftypavif", "....ftypavis"}},
    {"HEIC", sb_heif_decode, false, {".heic", ".heif", ".hif"}, {"....ftyphei.", "....ftypmif."}},
    {"Radiance", sb_radiance_decode, false, {".hdr"}, {"#?"}},
    {"EXR", sb_exr_decode, true, {".exr"}, {"v/1\x01"}},
};

static bool begins_with(sb_blob file, const char *mark)
{
    const char *bytes = file.data;
    for (size_t i = 0; mark[i]; i++)
        if (i == file.size || (mark[i] != '.' && bytes[i] != (mark[i] == '_' ? '\0' : mark[i])))
            return false;
    return true;
}

const sb_format *sb_format_of(sb_blob file, sb_error *error)
{
    char names[128] = "";
    for (size_t i = 0; i < SB_COUNT(formats); i++) {
        for (size_t j = 0; j < SB_COUNT(formats[i].marks) && formats[i].marks[j]; j++)
            if (begins_with(file, formats[i].marks[j]))
                return &formats[i];
        const char *separator = i + 1 < SB_COUNT(formats) ? ", " : " or ";
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? separator : "", formats[i].name);
    }
    if (file.size == 0)
        sb_error_set(error, SB_ERROR_BAD_DATA, "the file is empty");
    else
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "not a %s file", names);
    return NULL;
}

bool sb_format_has_extension(const char *path)
{
    for (size_t i = 0; i < SB_COUNT(formats); i++)
        for (size_t j = 0; j < SB_COUNT(formats[i].extensions) && formats[i].extensions[j]; j++)
            if (sb_path_has_extension(path, formats[i].extensions[j]))
                return true;
    return false;
}
