// The stretches in which a GPU computed nothing, each with its likely cause.
#pragma once

#include "profile/capture.h"

typedef enum sb_pattern {
    SB_PATTERN_HANDOFF,      // the next work was enqueued, but belongs to the other API
    SB_PATTERN_QUEUED,       // the next work was enqueued, and belongs to the same API
    SB_PATTERN_HOST_WAIT,    // the host waited for the GPU before it enqueued more
    SB_PATTERN_PRESENT,      // the host waited for the display
    SB_PATTERN_SLOW_CALL,    // the host was in one long call of another kind
    SB_PATTERN_LAUNCH_BOUND, // the host was enqueueing, more slowly than the GPU ran
    SB_PATTERN_HOST_BUSY,    // the host was in its own code
    SB_PATTERN_TURNS,        // a copy ran with no compute beside it at any point
    SB_PATTERN_COPY_BOUND,   // a copy outlasted the compute beside it, or there is none to hide it
    SB_PATTERN_UNKNOWN,
    SB_PATTERN_COUNT
} sb_pattern;

// Any of the events may be NULL.
typedef struct sb_gap {
    sb_period period;
    sb_state state; // idle, copy or unknown
    sb_pattern pattern;
    const sb_event *before, *after; // around a copy-only gap, the nearest compute
    const sb_event *after_label;    // the debug label that `after` begins with
    const sb_event *copy;           // the one that ran in a copy-only gap
    const sb_event *call;           // the host's wait, or else its longest call in the gap
    const sb_event *range;          // the innermost that the host was in
} sb_gap;

typedef struct sb_gap_total {
    size_t count;
    int64_t total_ns;
} sb_gap_total;

typedef struct sb_pattern_report {
    sb_pattern pattern;
    sb_gap_total all;
    sb_gap_total between[SB_API_COUNT][SB_API_COUNT]; // hand-offs, from and to
    int64_t pageable_ns; // of copy-only time, that of copies with unpinned memory
    sb_gap longest;
} sb_pattern_report;

enum {
    SB_GAP_STATES = SB_STATE_COPY + 1,
    SB_RANKED_GAPS = 100
};

typedef struct sb_gaps {
    sb_pattern_report patterns[SB_PATTERN_COUNT]; // those that occur, the costliest first
    size_t pattern_count;
    struct sb_gap_ranking {
        sb_gap gaps[SB_RANKED_GAPS]; // the longest first
        size_t count;
        sb_gap_total all;
    } by_state[SB_GAP_STATES];
} sb_gaps;

// Release with free. The result points into the capture.
sb_gaps *sb_find_gaps(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                      sb_error *error);
