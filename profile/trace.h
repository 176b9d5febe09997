// Records what the host's threads and the GPU did, and writes it as Chrome trace events.
// Any thread may call these, and all accept a NULL trace, which records nothing.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct sb_trace sb_trace;

// Fails if `path` cannot be written, so that this is known before the work.
sb_trace *sb_trace_create(const char *path, sb_error *error);

// Writes the file. Ranges that are still open end now.
bool sb_trace_write(sb_trace *trace, sb_error *error);

// Leaves no file behind unless sb_trace_write succeeded.
void sb_trace_destroy(sb_trace *trace);

// These three also speak to Nsight through NVTX, with or without a trace. Names are copied.
void sb_trace_name_thread(sb_trace *trace, const char *name);
void sb_range_begin(sb_trace *trace, const char *name);
void sb_range_end(sb_trace *trace);

// A Vulkan or CUDA call that the calling thread made, from `begin_ns` (sb_clock_ns) until now.
void sb_trace_add_call(sb_trace *trace, const char *name, int64_t begin_ns);

typedef enum sb_trace_lane {
    SB_LANE_VULKAN,
    SB_LANE_CUDA,
} sb_trace_lane;

typedef struct sb_trace_pass {
    const char *name;
    sb_trace_lane lane;
    bool is_copy; // moves bytes and computes nothing
    uint64_t frame;
    int64_t begin_ns, end_ns; // on the GPU's clock
} sb_trace_pass;

void sb_trace_add_pass(sb_trace *trace, const sb_trace_pass *pass);

// An arrow from a signal to the wait for it, in the other lane.
typedef struct sb_trace_handoff {
    sb_trace_lane from;
    uint64_t value;
    int64_t signal_ns; // the end of the last pass before the signal, on the GPU's clock
    int64_t wait_ns;   // the start of the first pass after the wait
} sb_trace_handoff;

void sb_trace_add_handoff(sb_trace *trace, const sb_trace_handoff *handoff);

// States that the GPU's clock read `gpu_ns` when the host's read `host_ns`. GPU times are mapped
// along the line through the first and the last such pair, which takes out the clocks' drift.
void sb_trace_match_clocks(sb_trace *trace, int64_t gpu_ns, int64_t host_ns);
