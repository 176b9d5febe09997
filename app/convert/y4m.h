// A video's results as YUV4MPEG2, for an encoder. They keep the video's own matrix, range, depth
// and transfer, which the format has no way to state but for the range and the depth.
#pragma once

#include "app/convert/plan.h"
#include "passes/yuv.h"
#include "video/video.h"

// Zeroed, it is ready.
typedef struct sb_y4m {
    sb_output output;
    sb_video_color color;
    size_t frame_bytes;
} sb_y4m;

// Refuses options that Y4M cannot follow.
bool sb_y4m_check(const sb_convert_options *options, sb_error *error);

// The nearest to a video's that Y4M can hold.
sb_video_color sb_y4m_color(sb_video_color source);

// Opens the output, and writes the header for frames like this job's.
bool sb_y4m_open(sb_y4m *y4m, const sb_convert_plan *plan, size_t input, const sb_video_info *info,
                 const sb_yuv_job *job, sb_error *error);

bool sb_y4m_write(sb_y4m *y4m, const void *planes, sb_error *error);

// Publishes the output if `ok`, and otherwise drops it. Returns whether all is still well.
bool sb_y4m_close(sb_y4m *y4m, bool ok, sb_error *error);
