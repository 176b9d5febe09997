// One decoder, NVDEC or the CPU's. It gives the wanted frames, less those that damage has spoilt.
#pragma once

#include "video/nvdec.h"
#include "video/packets.h"
#include "video/video.h"

enum {
    SB_DECODER_MEMORY = 256 // more packets than any decoder's threads and reordering can hold
};

typedef struct sb_decoder {
    // To fill in. Otherwise zeroed, it is ready.
    const AVCodecParameters *codec;
    sb_nvdec *nvdec;      // or NULL; it stays the caller's
    uint32_t held_frames; // how many of NVDEC's surfaces the caller may hold
    sb_trace *trace;

    AVCodecContext *context;
    bool strict;
    bool refused; // NVDEC does not take this stream
    // A packet goes in with its number for a timestamp, which finds it here when its frame is out.
    sb_packet sent[SB_DECODER_MEMORY];
    int64_t sent_count, last_out;
    bool entered, draining;
    int64_t good_from_ns; // frames before this need some that were lost or never sent
    int64_t busy_ns;      // since the last frame
    sb_error trouble;     // for sb_decoder_receive to report
    int64_t trouble_ns;   // when its frame would have been shown
} sb_decoder;

void sb_decoder_destroy(sb_decoder *decoder);

// Tries the packet on NVDEC, and says why not if it is refused. Leaves the decoder reset.
bool sb_decoder_try_nvdec(sb_decoder *decoder, const sb_packet *packet, sb_error *why_not);

// With NULL, asks for the frames that it still holds. Then receive until there is no more.
void sb_decoder_send(sb_decoder *decoder, const sb_packet *packet);

// SB_VIDEO_NOT_YET means that there is no more. Fills in all of a frame but its planes, or for
// damage its begin_ns.
sb_video_result sb_decoder_receive(sb_decoder *decoder, sb_video_frame *frame, sb_error *error);

// Forgets all frames, and ignores packets until an entry.
void sb_decoder_reset(sb_decoder *decoder);
