// Reads 360-degree video from MP4, MOV, MKV and WebM, through FFmpeg's libraries, which are loaded
// when the first one is opened. Threads of its own read and decode ahead.
//
//     video = sb_video_open(path, &input_options, &error);
//     sb_video_start(video, &(sb_decoding_desc){0}, &error);
//     result = sb_video_next(video, timeout_ns, &frame, &error);     // again and again
//     sb_video_frame_release(&frame);
//
// One thread at a time may use a video. Errors name the file.
#pragma once

#include "image/input.h"
#include "image/notes.h"
#include "profile/trace.h"
#include "video/planes.h"

typedef struct sb_video sb_video;

// By its name, by how it begins, or because it is a pipe. Needs no FFmpeg.
bool sb_video_is_recognised(const char *path);
bool sb_video_has_extension(const char *path);

typedef struct sb_video_info {
    const char *codec;
    uint32_t width, height;                    // as the file's header has them, with both eyes
    uint32_t rate_numerator, rate_denominator; // frames a second, on average
    int64_t duration_ns, frame_count;          // 0 if the file does not say; good for estimates
    bool can_seek;
    sb_coverage coverage;
    sb_image_notes notes; // with its pose; the first frame may add a warning

    // Once it has been started.
    bool nvdec;
    sb_error why_not_nvdec;
    uint32_t decoder_count;
} sb_video_info;

// `path` is a local file or a pipe, or "-" for standard input. Nothing else is ever opened.
sb_video *sb_video_open(const char *path, const sb_input_options *options, sb_error *error);

// Release its frames first. Accepts NULL.
void sb_video_close(sb_video *video);

const sb_video_info *sb_video_describe(const sb_video *video);

enum {
    SB_MAX_HELD_FRAMES = 5 // that the caller may have at once
};

typedef struct sb_decoding_desc {
    void *cuda_context; // a CUcontext, for NVDEC. With none, or if NVDEC refuses, the CPU decodes
    // Several decoders take stretches of the file in turn, which costs memory and delays the first
    // frame. 0 is one on the CPU, and on NVDEC as many as repay their start and have room.
    uint32_t decoder_count;
    // Optional, and called on another thread. Frames that no wanted one needs are not decoded.
    bool (*wants)(void *data, int64_t index);
    void *data;
    sb_trace *trace;
} sb_decoding_desc;

bool sb_video_start(sb_video *video, const sb_decoding_desc *desc, sb_error *error);

// Gives up the decoders, and with them the CUDA context. Release its frames first. To go on, start
// it again and seek.
void sb_video_stop(sb_video *video);

typedef struct sb_video_frame {
    sb_planes planes;         // of one eye; the decoder has finished writing them
    int64_t index;            // in the order of display, from 0. It means nothing after a seek
    int64_t begin_ns, end_ns; // when it is on show, counting from the first frame
    int64_t decode_ns;        // how long its decoder took
    struct AVFrame *owner;
} sb_video_frame;

typedef enum sb_video_result {
    SB_VIDEO_FRAME,
    SB_VIDEO_NOT_YET,
    SB_VIDEO_DAMAGED, // frames are missing here, as the error says. There may be more after them
    SB_VIDEO_END,
    SB_VIDEO_FAILED,
} sb_video_result;

// Gives the wanted frames in the order of display. After the end or a failure, it gives the end.
sb_video_result sb_video_next(sb_video *video, int64_t timeout_ns, sb_video_frame *frame,
                              sb_error *error);

// Does nothing to a zeroed frame, and leaves one.
void sb_video_frame_release(sb_video_frame *frame);

// The next frame will be the one that is on show at that time, or the last. Does not wait for it.
bool sb_video_seek(sb_video *video, int64_t time_ns, sb_error *error);
