// Seeing what a graph does: when its passes ran, and what it derived for them. What a callback is
// given lasts until it returns. The host's clock is CLOCK_MONOTONIC.
#pragma once

#include "graph.h"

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
    uint64_t reserved[2];
} sb_timed_pass;

typedef struct sb_frame_timing {
    uint64_t frame;
    int64_t host_begin_ns; // when sb_graph_begin_frame returned
    int64_t host_end_ns;   // when sb_graph_submit did
    const sb_timed_pass *passes;
    uint32_t pass_count;
} sb_frame_timing;

typedef void sb_timing_listener(void *user, const sb_frame_timing *timing);

// Times the frames that are submitted from now on. `listener`, which may be NULL, hears of each in
// order, from within the call that finds it finished. So reading the times never stalls a frame.
SB_API void sb_graph_set_timing(sb_graph *graph, sb_timing_level level,
                                sb_timing_listener *listener, void *user);

// Finds what to add to a GPU time to get the host's, by running some empty frames and waiting for
// them. The result is late by the shortest time that the host took to see one, some microseconds.
SB_API bool sb_graph_match_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error);

// Later versions may add kinds, here and below. Skip those that you do not know.
typedef enum sb_trace_kind {
    SB_TRACE_BEGIN, // the host starts on a frame or a pass; these nest
    SB_TRACE_END,
    SB_TRACE_CALL,  // a call to Vulkan or CUDA has just returned
    SB_TRACE_FRAME, // a timed frame has finished
} sb_trace_kind;

struct sb_trace_event {
    sb_trace_kind kind;
    const char *name;              // of what begins, or of the call
    int64_t begin_ns;              // of the call, on the host's clock
    const sb_frame_timing *timing; // of the frame
};

// One side of a barrier.
typedef struct sb_scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
} sb_scope;

typedef enum sb_plan_kind {
    SB_PLAN_BATCH,   // a submission, or a stretch of the stream, begins by waiting for `value`
    SB_PLAN_SIGNAL,  // and ends by signalling `value`
    SB_PLAN_ACQUIRE, // a barrier from VK_QUEUE_FAMILY_EXTERNAL
    SB_PLAN_RELEASE, // a barrier to it
    SB_PLAN_BARRIER,
    SB_PLAN_PASS,
    SB_PLAN_CULLED, // a pass that does not run; these come last
    SB_PLAN_USE,    // of the pass before it
} sb_plan_kind;

typedef struct sb_plan_item {
    sb_plan_kind kind;
    sb_executor executor;
    uint64_t value;   // a batch waits on the other executor's timeline, unless this is 0
    const char *name; // of the pass or the resource

    // For uses and barriers:
    bool is_buffer;
    bool all_mips;
    uint32_t first_mip, mip_count;
    // For uses:
    const char *access; // in words, such as "samples"
    bool reads, writes;
    // For barriers:
    sb_scope before, after;
} sb_plan_item;

// Visits the plan of the frame that has just been submitted, in the order in which it runs. Visits
// nothing once another frame has begun.
SB_API void sb_graph_explain(const sb_graph *graph,
                             void (*visit)(void *user, const sb_plan_item *item), void *user);
