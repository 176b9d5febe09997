// A capture in memory: what each GPU ran, and what the host did meanwhile, whichever tool
// recorded it. Times are in nanoseconds on the capture's own clock.
#pragma once

#include "profile/map.h"
#include "profile/names.h"

// No time lies further from zero than this, so any two can be subtracted.
#define SB_TIME_LIMIT_NS (INT64_C(1) << 61)

typedef struct sb_period {
    int64_t begin_ns, end_ns;
} sb_period;

typedef SB_ARRAY(sb_period) sb_periods;

static inline int64_t sb_period_ns(sb_period period)
{
    return SB_MAX(period.end_ns - period.begin_ns, 0);
}

static inline sb_period sb_period_clip(sb_period period, sb_period to)
{
    return (sb_period){SB_MAX(period.begin_ns, to.begin_ns), SB_MIN(period.end_ns, to.end_ns)};
}

static inline sb_period sb_period_join(sb_period a, sb_period b)
{
    return (sb_period){SB_MIN(a.begin_ns, b.begin_ns), SB_MAX(a.end_ns, b.end_ns)};
}

typedef enum sb_lane_kind {
    SB_LANE_THREAD,  // a host thread's calls and ranges
    SB_LANE_COMPUTE, // a stream's kernels, or a queue's work
    SB_LANE_LABELS,  // the debug labels inside a queue's work
    SB_LANE_COPY,
} sb_lane_kind;

typedef enum sb_api {
    SB_API_CUDA,
    SB_API_VULKAN,
    SB_API_OPENGL,
    SB_API_D3D12,
    SB_API_COUNT
} sb_api;

typedef struct sb_lane {
    sb_name name;
    sb_lane_kind kind;
    sb_api api;     // of a GPU's lane
    uint32_t queue; // pairs a graphics queue's work with its labels; less than the number of lanes
} sb_lane;

enum {
    SB_RANGE_DEPTHS = 4 // a range nested deeper is given this depth
};

// A piece of GPU work, an API call or a range.
typedef struct sb_event {
    sb_period period;
    sb_name name;
    uint32_t lane;
    uint8_t depth; // of a range, among its thread's

    // The rest describes GPU work, as far as the capture tells.
    bool is_pageable; // a copy from or to memory that is not pinned
    bool has_launch;
    uint32_t launch_lane; // the thread whose call enqueued it
    int64_t launch_ns;    // when that call returned
    float waves;          // a kernel's blocks, over the number that the GPU holds at once
} sb_event;

// In order of beginning, the longer first.
typedef SB_ARRAY(sb_event) sb_events;

typedef enum sb_state {
    SB_STATE_IDLE,
    SB_STATE_UNKNOWN, // no work is recorded, but some was submitted whose time is missing
    SB_STATE_COPY,    // copying, and computing nothing
    SB_STATE_COMPUTE,
    SB_STATE_BOTH,
    SB_STATE_COUNT
} sb_state;

// A GPU is in `state` from `begin_ns` until the next stretch begins.
typedef struct sb_stretch {
    int64_t begin_ns;
    sb_state state;
} sb_stretch;

// The work of every API together.
typedef struct sb_capture_gpu {
    uint32_t id;
    sb_name name;
    sb_events work;
    sb_periods unaccounted;         // when work that has no recorded time may have run
    SB_ARRAY(sb_stretch) stretches; // cover all time; the last only marks the end
} sb_capture_gpu;

typedef enum sb_call_kind {
    SB_CALL_OTHER,
    SB_CALL_LAUNCH, // enqueues GPU work
    SB_CALL_WAIT,   // blocks until the GPU has finished something
    SB_CALL_PRESENT,
} sb_call_kind;

typedef struct sb_capture {
    sb_names names;
    SB_ARRAY(sb_lane) lanes;
    SB_ARRAY(sb_capture_gpu) gpus; // those that have work, by id
    sb_events calls, ranges;
    sb_period work_period;      // from the first GPU work to the last
    size_t untimed_submissions; // to Vulkan's queues, for which the profiler has no GPU time
} sb_capture;

#define SB_UNTIMED_ADVICE                                                                          \
    "when nothing is presented, nsys collects Vulkan's times only every few hundred submissions, " \
    "so capture more frames"

// Reads a trace of ours, an Nsight Systems SQLite export, or a .nsys-rep through `nsys export`.
// A capture with no GPU work is an error. Stops at Ctrl-C.
sb_capture *sb_capture_read(const char *path, sb_error *error);
void sb_capture_destroy(sb_capture *capture);

// The first range of that name, or NULL.
const sb_event *sb_capture_find_range(const sb_capture *capture, const char *name);

// The index of the first event that begins at or after `time_ns`, or else their count.
size_t sb_events_from(const sb_events *events, int64_t time_ns);

// The index of the stretch that holds `time_ns`.
size_t sb_stretch_at(const sb_capture_gpu *gpu, int64_t time_ns);

static inline sb_period sb_stretch_period(const sb_capture_gpu *gpu, size_t index)
{
    return (sb_period){gpu->stretches.items[index].begin_ns,
                       gpu->stretches.items[index + 1].begin_ns};
}

sb_call_kind sb_call_kind_of(const char *function);

static inline const char *sb_capture_text(const sb_capture *capture, sb_name name)
{
    return sb_names_text(&capture->names, name);
}

static inline const sb_lane *sb_lane_of(const sb_capture *capture, const sb_event *event)
{
    return &capture->lanes.items[event->lane];
}
