#include "profile/gaps.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/process.h"

// A launch takes the host some microseconds. A delay beyond this has another cause.
static const int64_t longest_launch_ns = 100 * SB_MICROSECOND;

// Walks forward through time, gap by gap, so that the whole search takes linear time.
typedef struct walk {
    const sb_capture *capture;
    const sb_capture_gpu *gpu;
    size_t next_work, next_compute, next_call;
    const sb_event *last_by_kind[SB_LANE_COPY + 1]; // of work begun so far, the last to end
    const sb_event **last_calls;                    // likewise for each thread's calls
    const sb_event *last_call;                      // and for all of them
    uint8_t *call_kinds;                            // sb_call_kind, by name
} walk;

static const sb_event *later(const sb_event *a, const sb_event *b)
{
    return !a || (b && b->period.end_ns > a->period.end_ns) ? b : a;
}

static int64_t overlap_ns(const sb_event *event, sb_period period)
{
    return event ? sb_period_ns(sb_period_clip(event->period, period)) : 0;
}

static const sb_event *work_at(const walk *at, size_t index)
{
    return index < at->gpu->work.count ? &at->gpu->work.items[index] : NULL;
}

static sb_lane_kind kind_of(const walk *at, const sb_event *work)
{
    return sb_lane_of(at->capture, work)->kind;
}

static void advance(walk *at, int64_t time_ns)
{
    const sb_event *work;
    for (; (work = work_at(at, at->next_work)) && work->period.begin_ns <= time_ns; at->next_work++)
        at->last_by_kind[kind_of(at, work)] = later(at->last_by_kind[kind_of(at, work)], work);
    at->next_compute = SB_MAX(at->next_compute, at->next_work);
    while ((work = work_at(at, at->next_compute)) && kind_of(at, work) == SB_LANE_COPY)
        at->next_compute++;

    const sb_events *calls = &at->capture->calls;
    for (; at->next_call < calls->count && calls->items[at->next_call].period.begin_ns <= time_ns;
         at->next_call++) {
        const sb_event *call = &calls->items[at->next_call];
        at->last_calls[call->lane] = later(at->last_calls[call->lane], call);
        at->last_call = later(at->last_call, call);
    }
}

static void find_neighbours(const walk *at, sb_gap *gap)
{
    gap->before = later(at->last_by_kind[SB_LANE_COMPUTE], at->last_by_kind[SB_LANE_LABELS]);
    if (gap->state == SB_STATE_COPY) {
        gap->copy = at->last_by_kind[SB_LANE_COPY];
        gap->after = work_at(at, at->next_compute);
        return;
    }
    gap->before = later(gap->before, at->last_by_kind[SB_LANE_COPY]);
    size_t next = at->next_work;
    while (work_at(at, next) && work_at(at, next)->period.begin_ns < gap->period.end_ns)
        next++; // work of no length does not end a gap
    gap->after = work_at(at, next);
}

static bool is_label_in(const walk *at, const sb_event *label, const sb_event *work)
{
    return label && kind_of(at, label) == SB_LANE_LABELS && overlap_ns(label, work->period) &&
           sb_lane_of(at->capture, label)->api == sb_lane_of(at->capture, work)->api;
}

// A debug label says more than the submission around it.
static void prefer_labels(const walk *at, sb_gap *gap)
{
    const sb_event *label = at->last_by_kind[SB_LANE_LABELS];
    if (gap->before && is_label_in(at, label, gap->before))
        gap->before = label;
    if (!gap->after)
        return;
    label = work_at(at, (size_t)(gap->after - at->gpu->work.items) + 1);
    if (is_label_in(at, label, gap->after))
        gap->after_label = label;
}

// What the host did in a gap: the thread that enqueued the next work, if that is known.
typedef struct host_activity {
    const sb_event *longest, *wait;
    bool launches;
} host_activity;

static void note_call(const walk *at, const sb_event *call, sb_period period, host_activity *host)
{
    if (!call || !overlap_ns(call, period))
        return;
    if (overlap_ns(call, period) > overlap_ns(host->longest, period))
        host->longest = call;
    const sb_call_kind kind = at->call_kinds[call->name];
    host->launches |= kind == SB_CALL_LAUNCH;
    if ((kind == SB_CALL_WAIT || kind == SB_CALL_PRESENT) &&
        overlap_ns(call, period) > overlap_ns(host->wait, period))
        host->wait = call;
}

static uint32_t launching_thread(const sb_gap *gap)
{
    const sb_event *work = gap->copy ? gap->copy : gap->after;
    return work && work->has_launch ? work->launch_lane : SB_NONE;
}

static host_activity find_host_activity(const walk *at, const sb_gap *gap)
{
    const uint32_t thread = launching_thread(gap);
    const sb_events *calls = &at->capture->calls;
    host_activity host = {0};
    note_call(at, thread == SB_NONE ? at->last_call : at->last_calls[thread], gap->period, &host);
    for (size_t i = at->next_call;
         i < calls->count && calls->items[i].period.begin_ns < gap->period.end_ns; i++)
        if (thread == SB_NONE || calls->items[i].lane == thread)
            note_call(at, &calls->items[i], gap->period, &host);
    return host;
}

static sb_pattern explain_copy(const sb_gap *gap)
{
    const bool overlaps =
        overlap_ns(gap->before, gap->copy->period) || overlap_ns(gap->after, gap->copy->period);
    return overlaps || (!gap->before && !gap->after) ? SB_PATTERN_COPY_BOUND : SB_PATTERN_TURNS;
}

// The GPU had nothing to run. Why had the host not enqueued it?
static sb_pattern explain_late_host(const walk *at, sb_gap *gap, const host_activity *host)
{
    const int64_t length_ns = sb_period_ns(gap->period),
                  call_ns = overlap_ns(host->longest, gap->period);
    if (host->longest != host->wait && call_ns > longest_launch_ns && call_ns >= length_ns / 2)
        return SB_PATTERN_SLOW_CALL;
    if (host->wait && at->call_kinds[host->wait->name] == SB_CALL_PRESENT) {
        if (overlap_ns(host->wait, gap->period) >= length_ns / 2)
            return SB_PATTERN_PRESENT;
    } else if (host->wait && (length_ns <= longest_launch_ns ||
                              sb_period_ns(host->wait->period) >= length_ns / 10)) {
        // Without the wait the host would be ahead by its length, so a short one explains little.
        gap->call = host->wait;
        return SB_PATTERN_HOST_WAIT;
    }
    const bool launches = host->launches || (gap->after && gap->after->has_launch);
    return launches && length_ns <= longest_launch_ns ? SB_PATTERN_LAUNCH_BOUND
                                                      : SB_PATTERN_HOST_BUSY;
}

static sb_pattern explain_idle(const walk *at, sb_gap *gap, const host_activity *host)
{
    const sb_event *before = gap->before, *after = gap->after;
    if (!before || !after)
        return explain_late_host(at, gap, host);

    // How far into the gap the next work was enqueued. Failing a record of that, a gap is taken to
    // be the host's doing if it launched anything meanwhile.
    const int64_t late_ns = after->has_launch ? after->launch_ns - gap->period.begin_ns : 0;
    if (sb_lane_of(at->capture, before)->api != sb_lane_of(at->capture, after)->api &&
        late_ns <= sb_period_ns(gap->period) / 2)
        return SB_PATTERN_HANDOFF;
    if (after->has_launch ? late_ns <= 0 : !host->launches)
        return SB_PATTERN_QUEUED;
    return explain_late_host(at, gap, host);
}

static sb_gap describe_gap(walk *at, sb_period period, sb_state state)
{
    sb_gap gap = {.period = period, .state = state, .pattern = SB_PATTERN_UNKNOWN};
    advance(at, period.begin_ns);
    find_neighbours(at, &gap);
    const host_activity host = find_host_activity(at, &gap);
    gap.call = host.longest;
    if (gap.copy)
        gap.pattern = explain_copy(&gap);
    else if (state == SB_STATE_IDLE)
        gap.pattern = explain_idle(at, &gap, &host);
    prefer_labels(at, &gap);
    return gap;
}

static void add_to_total(sb_gap_total *total, const sb_gap *gap)
{
    total->count++;
    total->total_ns += sb_period_ns(gap->period);
}

static void record_gap(const sb_capture *capture, sb_gaps *gaps, const sb_gap *gap)
{
    const int64_t length_ns = sb_period_ns(gap->period);
    sb_pattern_report *report = &gaps->patterns[gap->pattern];
    report->pattern = gap->pattern;
    add_to_total(&report->all, gap);
    if (gap->pattern == SB_PATTERN_HANDOFF)
        add_to_total(&report->between[sb_lane_of(capture, gap->before)->api]
                                     [sb_lane_of(capture, gap->after)->api],
                     gap);
    if (gap->copy && gap->copy->is_pageable)
        report->pageable_ns += length_ns;
    if (length_ns > sb_period_ns(report->longest.period))
        report->longest = *gap;

    struct sb_gap_ranking *ranking = &gaps->by_state[gap->state];
    add_to_total(&ranking->all, gap);
    size_t rank = ranking->count;
    while (rank > 0 && length_ns > sb_period_ns(ranking->gaps[rank - 1].period))
        rank--;
    if (rank == SB_RANKED_GAPS)
        return;
    ranking->count = SB_MIN(ranking->count + 1, SB_RANKED_GAPS);
    memmove(&ranking->gaps[rank + 1], &ranking->gaps[rank],
            (ranking->count - rank - 1) * sizeof *gap);
    ranking->gaps[rank] = *gap;
}

// Of the ranges around the middle of the gap, the last to begin is the innermost.
static void find_range(const sb_capture *capture, sb_gap *gap)
{
    const uint32_t thread = launching_thread(gap);
    const int64_t middle_ns = gap->period.begin_ns + sb_period_ns(gap->period) / 2;
    for (size_t i = sb_events_from(&capture->ranges, middle_ns + 1); !gap->range && i-- > 0;) {
        const sb_event *range = &capture->ranges.items[i];
        if (range->period.end_ns > middle_ns && (thread == SB_NONE || range->lane == thread))
            gap->range = range;
    }
}

static int compare_patterns(const void *left, const void *right)
{
    const sb_pattern_report *a = left, *b = right;
    return (a->all.total_ns < b->all.total_ns) - (a->all.total_ns > b->all.total_ns);
}

static void finish(const sb_capture *capture, sb_gaps *gaps)
{
    qsort(gaps->patterns, SB_PATTERN_COUNT, sizeof *gaps->patterns, compare_patterns);
    while (gaps->pattern_count < SB_PATTERN_COUNT && gaps->patterns[gaps->pattern_count].all.count)
        find_range(capture, &gaps->patterns[gaps->pattern_count++].longest);
    for (size_t state = 0; state < SB_GAP_STATES; state++)
        for (size_t i = 0; i < gaps->by_state[state].count; i++)
            find_range(capture, &gaps->by_state[state].gaps[i]);
}

static void walk_window(walk *at, sb_period window, sb_gaps *gaps)
{
    const sb_capture_gpu *gpu = at->gpu;
    for (sb_name name = 0; name < at->capture->names.texts.count; name++)
        at->call_kinds[name] = (uint8_t)sb_call_kind_of(sb_capture_text(at->capture, name));
    for (size_t i = sb_stretch_at(gpu, window.begin_ns);
         gpu->stretches.items[i].begin_ns < window.end_ns && !sb_interrupted(); i++) {
        const sb_state state = gpu->stretches.items[i].state;
        if (state == SB_STATE_COMPUTE || state == SB_STATE_BOTH)
            continue;
        const sb_gap gap =
            describe_gap(at, sb_period_clip(sb_stretch_period(gpu, i), window), state);
        record_gap(at->capture, gaps, &gap);
    }
    finish(at->capture, gaps);
}

sb_gaps *sb_find_gaps(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                      sb_error *error)
{
    sb_gaps *gaps = sb_allocate(1, sizeof *gaps, error);
    walk at = {
        .capture = capture,
        .gpu = gpu,
        .last_calls = sb_allocate(capture->lanes.count, sizeof(const sb_event *), error),
        .call_kinds = sb_allocate(capture->names.texts.count, 1, error),
    };
    const bool allocated = gaps && at.last_calls && at.call_kinds;
    if (allocated)
        walk_window(&at, window, gaps);
    free(at.last_calls);
    free(at.call_kinds);
    if (allocated && sb_check_interrupt(error))
        return gaps;
    free(gaps);
    return NULL;
}
