// Automatic exposure: a histogram of the scene's luminance, and an exposure that follows it. No
// frame waits for the host to see either.
#pragma once

#include <skybridge/skybridge.h>

#include "base/error.h"
#include "shaders/histogram_bins.h"

typedef enum sb_histogram_method {
    SB_HISTOGRAM_SUBGROUPS,      // subgroups, then shared memory; without ballots, the next
    SB_HISTOGRAM_GLOBAL_ATOMICS, // one atomic a pixel, for comparison
    SB_HISTOGRAM_READ_ONLY,      // reads the same pixels and counts nothing: the floor
} sb_histogram_method;

typedef struct sb_histogram_job {
    sb_resource *scene; // linear light; sampled
    sb_resource *bins;  // a buffer of SB_HISTOGRAM_BINS uint32_t
    uint32_t step;      // counts every step-th pixel each way, from the first; 0 means 1
    sb_histogram_method method;
} sb_histogram_job;

// Adds the passes "clear bins" and "histogram".
void sb_add_histogram(sb_graph *graph, const sb_histogram_job *job);

typedef struct sb_adaptation_job {
    sb_resource *bins;
    sb_resource *exposure; // a buffer of one float, in stops, which is kept for the next frame
    float share;           // how much of the way to go; 1 the first time, when it holds nothing
    sb_resource *readback; // host-visible; gets a copy of that float
} sb_adaptation_job;

void sb_add_adaptation(sb_graph *graph, const sb_adaptation_job *job);
