// A video file, opened: FFmpeg's demuxer on a stream of ours, and the track to play.
#pragma once

#include <stdatomic.h>

#include "base/stream.h"
#include "video/ffmpeg.h"

typedef struct sb_container {
    sb_stream stream;
    sb_error read_error; // the operating system's, which FFmpeg would only pass on as a number
    atomic_bool closing; // any thread may set it, to end a wait on a pipe
    AVIOContext *io;
    AVFormatContext *format;
    AVStream *track;
    bool has_unknown_projection; // which FFmpeg takes for none
} sb_container;

// Takes a zeroed container, which must not move afterwards. Close it even if this fails.
bool sb_container_open(sb_container *container, const char *path, sb_error *error);
void sb_container_close(sb_container *container);

// For a file that gives no frame, and will not be read further. FFmpeg takes as much of a header as
// there is, so `error` may name only a symptom. This puts the cause in its place, if there is one.
void sb_container_explain(sb_container *container, sb_error *error);

static inline bool sb_container_can_seek(const sb_container *container)
{
    return container->stream.size_bytes >= 0;
}

// Whether the track is a video, as opposed to sound, data or a cover picture.
bool sb_track_is_video(const AVStream *track);
