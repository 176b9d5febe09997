// FFmpeg's libraries, loaded by the first video. They print nothing.
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
#include <libavutil/spherical.h>

#include "base/library.h"

#define SB_AV_FUNCTIONS(X)              \
    X(av_buffer_ref)                    \
    X(av_buffer_unref)                  \
    X(av_color_space_name)              \
    X(av_d2q)                           \
    X(av_find_input_format)             \
    X(av_frame_alloc)                   \
    X(av_frame_copy_props)              \
    X(av_frame_free)                    \
    X(av_free)                          \
    X(av_hwdevice_ctx_alloc)            \
    X(av_hwdevice_ctx_init)             \
    X(av_hwframe_ctx_alloc)             \
    X(av_hwframe_ctx_init)              \
    X(av_hwframe_get_buffer)            \
    X(av_hwframe_transfer_data)         \
    X(av_log_set_callback)              \
    X(av_malloc)                        \
    X(av_packet_alloc)                  \
    X(av_packet_clone)                  \
    X(av_packet_free)                   \
    X(av_packet_get_side_data)          \
    X(av_packet_new_side_data)          \
    X(av_pix_fmt_desc_get)              \
    X(av_probe_input_buffer2)           \
    X(av_read_frame)                    \
    X(av_rescale_q)                     \
    X(av_seek_frame)                    \
    X(av_spherical_projection_name)     \
    X(av_strerror)                      \
    X(avcodec_alloc_context3)           \
    X(avcodec_find_decoder)             \
    X(avcodec_find_decoder_by_name)     \
    X(avcodec_flush_buffers)            \
    X(avcodec_free_context)             \
    X(avcodec_get_hw_config)            \
    X(avcodec_get_name)                 \
    X(avcodec_open2)                    \
    X(avcodec_parameters_to_context)    \
    X(avcodec_receive_frame)            \
    X(avcodec_send_packet)              \
    X(avformat_alloc_context)           \
    X(avformat_close_input)             \
    X(avformat_index_get_entries_count) \
    X(avformat_index_get_entry)         \
    X(avformat_open_input)              \
    X(avio_alloc_context)               \
    X(avio_context_free)

// Filled in once sb_av_load has succeeded.
extern struct sb_av_functions {
    SB_AV_FUNCTIONS(SB_LIBRARY_MEMBER)
} av;

bool sb_av_load(sb_error *error);

// Many a fault is only logged, and the rest are explained there. From now on, the first error that
// is logged on this thread by `speaker`, or with NULL by anyone, is kept as the complaint.
void sb_av_listen(const void *speaker);
const char *sb_av_complaint(void); // empty if there is none

// Fails with "WHAT: " and the complaint, or else the meaning of FFmpeg's `result`.
bool sb_av_fail(sb_error *error, int result, const char *what);

// Fails if one of FFmpeg's allocators returned NULL.
static inline bool sb_av_allocated(const void *memory, sb_error *error)
{
    return memory || sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory in FFmpeg");
}
