#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/stream.h"
#include "image/read.h"
#include "video/video.h"

bool sb_video_has_extension(const char *path)
{
    // The last three are cameras' own, and get a message that says so.
    static const char *const extensions[] = {".mp4",  ".m4v",  ".mov", ".mkv",
                                             ".webm", ".insv", ".360", ".osv"};
    for (size_t i = 0; i < SB_COUNT(extensions); i++)
        if (sb_path_has_extension(path, extensions[i]))
            return true;
    return false;
}

static bool begins_as_video(sb_blob file)
{
    // These brands of the same container are still pictures.
    static const char pictures[][4] = {"heic", "heix", "mif1", "avif", "crx "};
    const char *bytes = file.data;
    if (file.size < 12)
        return false;
    for (size_t i = 0; i < SB_COUNT(pictures); i++)
        if (memcmp(bytes + 8, pictures[i], 4) == 0)
            return false;
    return memcmp(bytes + 4, "ftyp", 4) == 0 || memcmp(bytes, "\x1A\x45\xDF\xA3", 4) == 0;
}

bool sb_video_is_recognised(const char *path)
{
    if (sb_stream_is_pipe(path))
        return true;
    sb_blob file;
    sb_error ignored;
    if (!sb_file_map(path, &file, &ignored))
        return false;
    const bool video =
        begins_as_video(file) || (sb_video_has_extension(path) && !sb_image_is_recognised(file));
    sb_file_unmap(&file);
    return video;
}
