// The threads that read and decode ahead. A dealer cuts the packets into stretches, each from an
// entry, and deals them in turn to lanes. Each lane decodes its stretches into a queue of frames.
// The caller takes from the lanes in the same turn, so frames come in order from any number.
#pragma once

#include "base/thread.h"
#include "video/decoder.h"

enum {
    SB_MAX_LANES = 7,           // as many NVDEC engines as an H100 has
    SB_AHEAD_OF_A_STRETCH = 32, // a queue with a whole stretch in it takes no more than this
};

// A lane turns packets into frames, and passes the other kinds on in their places.
typedef struct sb_item {
    enum sb_item_kind {
        SB_ITEM_PACKET,
        SB_ITEM_FRAME,
        SB_ITEM_NEXT_LANE, // the stretch is over
        SB_ITEM_DAMAGE,
        SB_ITEM_FAILURE,
        SB_ITEM_END,
    } kind;
    sb_packet packet;
    sb_video_frame frame; // of damage, only begin_ns, which says where it is
    sb_error error;
    struct sb_item *next;
} sb_item;

typedef struct sb_queue {
    sb_item *first, *last;
    uint32_t count, whole_stretches;
} sb_queue;

void sb_queue_push(sb_queue *queue, sb_item *item);
sb_item *sb_queue_pop(sb_queue *queue); // NULL if it is empty
void sb_queue_clear(sb_queue *queue);
void sb_item_free(sb_item *item);

typedef struct sb_lane {
    struct sb_lanes *all;
    sb_decoder decoder;
    sb_queue packets, frames;
    sb_thread *thread;
} sb_lane;

typedef struct sb_lanes {
    // To fill in, with each lane's decoder, while no thread runs.
    sb_monitor *monitor; // guards the queues, and what follows
    sb_packets *packets;
    sb_decoding_desc desc;
    int64_t from_ns; // frames that end by then are not wanted
    uint32_t count, frames_ahead;
    uint32_t restart_frames; // that a decoder could have done while it restarts for a new stretch

    sb_lane lanes[SB_MAX_LANES];
    sb_thread *dealer;
    uint32_t turn; // the caller's
    bool stopping;
    sb_error failure; // one that could not be queued
} sb_lanes;

// Stop them even if this fails.
bool sb_lanes_start(sb_lanes *lanes, sb_error *error);

// Waits for the threads, drops what is queued and resets the decoders.
void sb_lanes_stop(sb_lanes *lanes);

// As sb_video_next, but a frame has no planes yet, and errors name nothing. Damage is at
// frame->begin_ns.
sb_video_result sb_lanes_next(sb_lanes *lanes, int64_t timeout_ns, sb_video_frame *frame,
                              sb_error *error);

// For the threads. Each is false or NULL once they are to stop.

sb_item *sb_lanes_new_item(sb_lanes *lanes, enum sb_item_kind kind);

// Waits until the queue holds fewer than `limit`. Takes the item either way, and accepts NULL.
bool sb_lanes_put(sb_lanes *lanes, sb_queue *queue, uint32_t limit, sb_item *item);

// dealer.c: the dealer's thread.
void sb_lanes_deal(void *lanes);
