// What FFmpeg knows of a track and of its frames, in our terms.
#pragma once

#include "video/packets.h"
#include "video/video.h"

typedef struct sb_metadata {
    sb_video_info info;
    bool is_tagged; // as equirectangular
    struct sb_eye_crop {
        bool side_by_side, over_under;
        bool second; // the right or the lower half
    } eye;
} sb_metadata;

// Refuses a video that is known not to be equirectangular.
bool sb_metadata_read(sb_metadata *metadata, const sb_packets *packets, const char *path,
                      const sb_input_options *options, sb_error *error);

// frames.c
bool sb_metadata_describe_planes(const sb_metadata *metadata, const AVFrame *frame,
                                 sb_planes *planes, sb_error *error);
