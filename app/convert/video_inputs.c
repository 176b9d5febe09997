// Whether a plan is for videos, and which. `{frame}` is plain text where there are none.
#include <string.h>

#include "app/convert/plan.h"
#include "base/path.h"
#include "base/stream.h"
#include "video/video.h"

// One that is missing is still reported as a video.
static bool is_video(const char *path)
{
    return sb_video_is_recognised(path) || (sb_video_has_extension(path) && !sb_path_exists(path));
}

// Adds the folder's videos, or the file whatever it is, and counts the videos.
static bool add(sb_convert_plan *plan, const char *path, size_t *video_count, sb_error *error)
{
    if (!sb_path_is_folder(path)) {
        *video_count += is_video(path);
        return sb_path_list_add(&plan->inputs, path, error);
    }
    sb_path_list files = {0};
    bool ok = sb_path_list_add_folder(&files, path, error);
    for (size_t i = 0; ok && i < files.count; i++) {
        if (!sb_stream_is_pipe(files.paths[i]) && is_video(files.paths[i])) {
            ok = sb_path_list_add(&plan->inputs, files.paths[i], error);
            ++*video_count;
        }
    }
    sb_path_list_free(&files);
    return ok;
}

static bool are_all_video_files(const sb_operands *operands)
{
    for (int i = 0; i < operands->count; i++)
        if (sb_stream_is_pipe(operands->words[i]) || !sb_video_is_recognised(operands->words[i]))
            return false;
    return operands->count > 0;
}

bool sb_convert_plan_videos(sb_convert_plan *plan, const sb_operands *operands, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    if (!options->output)
        return true;
    plan->writes_y4m =
        sb_convert_is_piped(options) || sb_path_has_extension(options->output, ".y4m");
    const bool takes_frames = plan->writes_y4m || strstr(options->output, "{frame}");
    if (!takes_frames && are_all_video_files(operands))
        return sb_fail(error, SB_ERROR_USAGE,
                       "a video needs {frame} in the output, or -o - to write Y4M");
    size_t video_count = 0;
    for (int i = 0; takes_frames && i < operands->count; i++)
        if (!add(plan, operands->words[i], &video_count, error))
            return false;
    plan->has_videos = video_count > 0;
    if (plan->has_videos)
        return plan->inputs.count == 1 || !sb_convert_is_piped(options) ||
               sb_fail(error, SB_ERROR_USAGE, "standard output takes one video, not %zu",
                       plan->inputs.count);
    if (operands->count)
        sb_path_list_free(&plan->inputs);
    return !(plan->writes_y4m || options->every) ||
           sb_fail(error, SB_ERROR_USAGE, "%s is for video%s", plan->writes_y4m ? "Y4M" : "--every",
                   takes_frames ? ", and no input is an MP4, MOV, MKV or WebM file"
                                : ", with {frame} in the output or -o -");
}
