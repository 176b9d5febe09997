// When each pass ran on the GPU. Times are read once their frame has finished, so they never stall
// one.
#pragma once

#include "graph/plan.h"
#include "graph/resource.h"

typedef enum sb_timing_level {
    SB_TIMING_OFF,
    SB_TIMING_BATCHES, // the two ends of each batch, which disturbs least
    SB_TIMING_PASSES,
} sb_timing_level;

// A pass, or a batch under the name of its first pass. It starts after any wait for the other API.
typedef struct sb_timed_pass {
    const char *name;
    sb_executor executor;
    bool is_copy;
    uint64_t wait_value;      // of its batch, if it comes first there; otherwise 0
    uint64_t signal_value;    // of its batch, if it comes last there; otherwise 0
    int64_t begin_ns, end_ns; // on the GPU's clock, which both APIs share
} sb_timed_pass;

typedef struct sb_frame_timing {
    uint64_t frame;
    int64_t host_begin_ns; // when sb_graph_begin_frame returned, by sb_clock_ns
    int64_t host_end_ns;   // when sb_graph_submit did
    sb_timed_pass passes[SB_MAX_PASSES];
    uint32_t pass_count;
} sb_frame_timing;

typedef void sb_timing_listener(void *data, const sb_frame_timing *timing);

// Times the frames that are submitted from now on. `listener` hears of each in order, from within
// the graph's calls that wait, and may be NULL. With a trace, the level is always SB_TIMING_PASSES.
void sb_graph_set_timing(sb_graph *graph, sb_timing_level level, sb_timing_listener *listener,
                         void *data);

// Finishes every frame, then finds what to add to a GPU time to get sb_clock_ns's. The result is
// late by the shortest time that the host took to see a timestamp, some microseconds.
bool sb_graph_match_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error);
