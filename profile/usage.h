// Where a GPU's time went, in a window and in each named range. Events are clipped to the window.
#pragma once

#include "profile/gaps.h"
#include "profile/tally.h"

typedef struct sb_usage {
    int64_t window_ns;
    int64_t busy_ns;        // computing, copying or both
    int64_t compute_ns;     // the union of kernels and Vulkan work
    int64_t copy_ns;        // the union of copies and memsets
    int64_t copy_hidden_ns; // in both
    int64_t idle_ns, largest_idle_ns;
    int64_t unknown_ns;
    int64_t floor_ns; // the window's length if copies and compute overlapped wholly, with no gap
} sb_usage;

// `periods` are in order and do not overlap.
sb_usage sb_measure_usage(const sb_capture_gpu *gpu, const sb_period *periods, size_t count);

typedef struct sb_report {
    sb_usage usage;
    sb_tallies work, calls;
    size_t call_count;
} sb_report;

// All the ranges of one name, taken together.
typedef struct sb_range_report {
    const sb_event *first;
    size_t count;
    sb_report report;
} sb_range_report;

enum {
    SB_SUMMARY_RANGES = 32
};

typedef struct sb_summary {
    sb_report whole;
    sb_gaps *gaps;
    sb_range_report ranges[SB_SUMMARY_RANGES]; // the longest, in order of first appearance
    size_t range_count, ranges_left_out;
} sb_summary;

// A nested range that has the name of some GPU work is not listed: `whole.work` tells of that.
// With `clip_ranges`, ranges are cut to the window; without, each is measured whole, wherever it
// lies. Call sb_summary_free whether or not this succeeds.
bool sb_summarise(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                  bool clip_ranges, sb_summary *summary, sb_error *error);
void sb_summary_free(sb_summary *summary);
