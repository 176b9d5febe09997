// A window of a capture cut into columns, with a row for each lane that has events in it.
#pragma once

#include "profile/capture.h"

typedef struct sb_timeline_cell {
    int64_t covered_ns;    // by the union of the row's events
    const sb_event *event; // the one that covers most of the column, or NULL
} sb_timeline_cell;

typedef struct sb_timeline_row {
    uint32_t lane;
    uint32_t depth; // of a thread's ranges; SB_RANGE_DEPTHS for its calls, and on the GPU
    sb_timeline_cell *cells;
    int64_t covered_ns, covered_until_ns;
} sb_timeline_row;

typedef struct sb_timeline {
    sb_period window;
    size_t column_count;
    SB_ARRAY(sb_timeline_row) rows; // the GPU's lanes, and then the host's
    size_t rows_left_out;           // when there are too many to read
} sb_timeline;

// Call sb_timeline_free whether or not this succeeds.
bool sb_timeline_make(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                      size_t column_count, sb_timeline *timeline, sb_error *error);
void sb_timeline_free(sb_timeline *timeline);

sb_period sb_timeline_column(const sb_timeline *timeline, size_t column);
