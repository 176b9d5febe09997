// A bridge and a frame graph, wired to the program's trace and to Ctrl-C.
#pragma once

#include <skybridge/skybridge.h>

#include "profile/trace.h"

typedef struct sb_runner {
    sb_bridge *bridge;
    sb_graph *graph;
    sb_trace *trace;
    int64_t interrupted_ns; // when a wait first saw Ctrl-C
    // For the trace's arrows: the latest signals of each executor, by value.
    sb_trace_handoff signals[2][4 * SB_FRAME_SLOTS];
} sb_runner;

// `runner` must not move afterwards, and `trace` may be NULL. Destroy the runner even if this
// fails. The graph's waits give up two seconds after Ctrl-C, and have no other time limit.
bool sb_runner_init(sb_runner *runner, const sb_bridge_desc *desc, VkQueue queue, sb_trace *trace,
                    sb_error *error);

// Destroy the graph's resources first. Returns false if Ctrl-C cut the wait for its frames short,
// in which case the device is still busy and must be left to the operating system.
bool sb_runner_destroy(sb_runner *runner);

// With a trace, runs a few frames to tell it how the GPU's clock relates to the host's.
bool sb_runner_match_clocks(sb_runner *runner, sb_error *error);
