// What the viewer's frames cost, from GPU timestamps.
//
// A frame's cost is the time for which it had the GPU to itself, hand-offs included: from its first
// pass, or from the end of the frame before if it was already queued by then, to its last. Copies,
// which only get the picture to a window, are left out, and so is any time between two passes in
// which the host had yet to submit the second. So neither vsync nor the host's speed counts.
#pragma once

#include "passes/cubemap.h"

enum {
    SB_RECENT_FRAMES = 8,
    SB_COST_SAMPLES = 60, // a whole number of turns of any ring
    SB_PLOT_POINTS = 150,
    SB_PASS_KINDS = 24,
};

typedef struct sb_frame_note {
    uint64_t frame; // the graph's number
    sb_path path;
    bool queued;    // it was submitted before the one before it had finished
    double seconds; // the viewer's time
    uint32_t workload;
} sb_frame_note;

typedef struct sb_path_costs {
    float frame_us[SB_COST_SAMPLES], fill_us[SB_COST_SAMPLES];
    uint32_t count; // since this path was last taken up
    uint32_t workload;
    uint64_t frames, timed_frames; // in the whole run
    double total_us;
} sb_path_costs;

// All passes of a frame with one name and one executor.
typedef struct sb_pass_costs {
    const char *name;
    sb_executor executor;
    double recent_us, total_us;
    uint64_t frames, last_frame;
    uint32_t streak; // of frames, under one path and workload
} sb_pass_costs;

typedef struct sb_plot_point {
    float frame_us;
    sb_path path;
} sb_plot_point;

// Zeroed, it is ready. The arrays of frames and points are rings.
typedef struct sb_stats {
    sb_frame_note notes[SB_RECENT_FRAMES], last_timed;
    uint32_t workload;
    sb_frame_timing recent[SB_RECENT_FRAMES];
    sb_timed_pass recent_passes[SB_RECENT_FRAMES][SB_MAX_PASSES];
    int64_t ends_ns[SB_COST_SAMPLES + 1];
    int64_t seen_ns[SB_COST_SAMPLES + 1]; // when the host heard of each of those, on its own clock
    uint64_t timed_frames;
    sb_path_costs paths[SB_PATH_COUNT];
    sb_pass_costs passes[SB_PASS_KINDS];
    uint32_t pass_count;
    sb_plot_point plot[SB_PLOT_POINTS];
    uint64_t plot_count;
    double plotted_seconds;
} sb_stats;

// Has the graph report to `stats`, which must not move afterwards.
void sb_stats_listen(sb_stats *stats, sb_graph *graph);

// Call this as soon as a frame has been submitted. Other frames, such as uploads, are not counted.
void sb_stats_note_frame(sb_stats *stats, sb_graph *graph, sb_path path, double seconds);

// What the graph calls, once that frame has finished. `now_ns` is sb_clock_ns's.
void sb_stats_add_timing(sb_stats *stats, const sb_frame_timing *timing, int64_t now_ns);

// Frames have more or less to do from now on, so the costs so far no longer compare with theirs.
void sb_stats_change_workload(sb_stats *stats);

// The mean of a path's newest `limit` samples, from one of its two arrays.
double sb_path_costs_mean(const sb_path_costs *costs, const float *samples_us, uint32_t limit);

// The rate at which frames have lately finished, idle time included. 0 until two have.
double sb_stats_frames_a_second(const sb_stats *stats);

// 0 is the newest. NULL if there has been no such frame.
const sb_frame_timing *sb_stats_recent(const sb_stats *stats, uint32_t age);

// NULL if no such pass has run.
const sb_pass_costs *sb_stats_find_pass(const sb_stats *stats, const sb_timed_pass *pass);

// The recent pass whose signal this one waited for, or NULL.
const sb_timed_pass *sb_stats_find_signal(const sb_stats *stats, const sb_timed_pass *pass);
