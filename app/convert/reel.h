// A ring of a video's frames on their way out: on the GPU, then written by workers, then retired.
// It is all the memory that the frames take, however long the video is. For the GPU's thread.
#pragma once

#include "app/convert/job.h"
#include "app/convert/y4m.h"
#include "base/thread.h"

enum {
    SB_REEL_MAX_SLOTS = 24,
    SB_REEL_MAX_WORKERS = 64
};

typedef struct sb_reel_slot {
    sb_convert_job job;   // its memory is `results`
    sb_resource *results; // host-visible, and made at the slot's first use
    sb_video_frame frame; // held while the GPU reads it
    uint64_t graph_frame;
    uint32_t parts_begun, parts_done;
} sb_reel_slot;

typedef struct sb_reel {
    sb_graph *graph;
    sb_trace *trace;
    sb_y4m *y4m; // NULL for pictures
    size_t results_bytes;
    uint32_t part_count, slot_count, worker_count;
    sb_reel_slot slots[SB_REEL_MAX_SLOTS];
    sb_thread *workers[SB_REEL_MAX_WORKERS];

    sb_monitor *monitor;
    // Counts of frames, each at most the one before it.
    uint64_t submitted, collected, retired;
    bool stopping;
    sb_error failure; // the first of a worker's
} sb_reel;

// Takes a reel with its first five fields filled in. Destroy it even if this fails.
bool sb_reel_init(sb_reel *reel, sb_error *error);
void sb_reel_destroy(sb_reel *reel);

// Waits for a slot to be free. Fill it in, submit its passes, and count it in `submitted`.
sb_reel_slot *sb_reel_claim(sb_reel *reel, sb_error *error);

// Gives the workers the frames that the GPU has finished, waiting until it has at most so many.
bool sb_reel_collect(sb_reel *reel, uint32_t most_on_gpu, sb_error *error);

// Waits until all frames are written.
bool sb_reel_finish(sb_reel *reel, sb_error *error);
