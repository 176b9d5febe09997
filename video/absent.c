// Stands in for the rest of this folder in a build without FFmpeg's headers. No video opens, so
// nothing else can be called with one.
#include "video/video.h"

static bool refuse(sb_error *error)
{
    return sb_fail(error, SB_ERROR_UNSUPPORTED, "this program was built without video");
}

sb_video *sb_video_open(const char *path, const sb_input_options *options, sb_error *error)
{
    (void)options;
    refuse(error);
    sb_error_prefix(error, "%s", path);
    return NULL;
}

void sb_video_close(sb_video *video)
{
    (void)video;
}

const sb_video_info *sb_video_describe(const sb_video *video)
{
    (void)video;
    return NULL;
}

bool sb_video_start(sb_video *video, const sb_decoding_desc *desc, sb_error *error)
{
    (void)video, (void)desc;
    return refuse(error);
}

void sb_video_stop(sb_video *video)
{
    (void)video;
}

sb_video_result sb_video_next(sb_video *video, int64_t timeout_ns, sb_video_frame *frame,
                              sb_error *error)
{
    (void)video, (void)timeout_ns, (void)frame;
    refuse(error);
    return SB_VIDEO_FAILED;
}

void sb_video_frame_release(sb_video_frame *frame)
{
    (void)frame;
}

bool sb_video_seek(sb_video *video, int64_t time_ns, sb_error *error)
{
    (void)video, (void)time_ns;
    return refuse(error);
}
