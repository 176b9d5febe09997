#include "profile/usage.h"

#include <stdlib.h>

sb_usage sb_measure_usage(const sb_capture_gpu *gpu, const sb_period *periods, size_t count)
{
    sb_usage usage = {0};
    int64_t state_ns[SB_STATE_COUNT] = {0};
    for (const sb_period *period = periods; period < periods + count; period++) {
        usage.window_ns += sb_period_ns(*period);
        for (size_t i = sb_stretch_at(gpu, period->begin_ns);
             gpu->stretches.items[i].begin_ns < period->end_ns; i++) {
            const int64_t length_ns =
                sb_period_ns(sb_period_clip(sb_stretch_period(gpu, i), *period));
            state_ns[gpu->stretches.items[i].state] += length_ns;
            if (gpu->stretches.items[i].state == SB_STATE_IDLE)
                usage.largest_idle_ns = SB_MAX(usage.largest_idle_ns, length_ns);
        }
    }
    usage.copy_hidden_ns = state_ns[SB_STATE_BOTH];
    usage.compute_ns = state_ns[SB_STATE_COMPUTE] + usage.copy_hidden_ns;
    usage.copy_ns = state_ns[SB_STATE_COPY] + usage.copy_hidden_ns;
    usage.busy_ns = usage.compute_ns + state_ns[SB_STATE_COPY];
    usage.idle_ns = state_ns[SB_STATE_IDLE];
    usage.unknown_ns = state_ns[SB_STATE_UNKNOWN];
    usage.floor_ns = SB_MAX(usage.compute_ns, usage.copy_ns);
    return usage;
}

static bool make_report(const sb_capture *capture, const sb_capture_gpu *gpu,
                        const sb_periods *periods, sb_report *report, sb_error *error)
{
    report->usage = sb_measure_usage(gpu, periods->items, periods->count);
    if (!sb_tally_events(capture, &gpu->work, periods, &report->work, error) ||
        !sb_tally_events(capture, &capture->calls, periods, &report->calls, error))
        return false;
    for (size_t i = 0; i < report->calls.count; i++)
        report->call_count += report->calls.items[i].count;
    return true;
}

// Gathers the union of the ranges called `name`, cut to `bounds`.
static bool gather_ranges(const sb_events *ranges, sb_name name, sb_period bounds,
                          sb_range_report *report, sb_periods *periods, sb_error *error)
{
    periods->count = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        const sb_period period = sb_period_clip(ranges->items[i].period, bounds);
        if (ranges->items[i].name != name || !sb_period_ns(period))
            continue;
        if (!report->count++)
            report->first = &ranges->items[i];
        sb_period *last = periods->count ? &periods->items[periods->count - 1] : NULL;
        if (last && period.begin_ns < last->end_ns)
            *last = sb_period_join(*last, period);
        else if (!sb_array_add(periods, period, error))
            return false;
    }
    return true;
}

static int compare_appearances(const void *left, const void *right)
{
    const sb_range_report *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

// Such a range covers the microseconds in which a pass was recorded, long before it ran, so what
// the GPU did meanwhile says nothing of the pass.
static bool only_enqueues(const sb_event *range, const sb_tallies *work)
{
    for (size_t i = 0; range->depth > 0 && i < work->count; i++)
        if (work->items[i].first->name == range->name)
            return true;
    return false;
}

static bool summarise_ranges(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period bounds,
                             sb_summary *summary, sb_error *error)
{
    sb_tallies names = {0};
    sb_periods periods = {0};
    bool ok = sb_tally_events(capture, &capture->ranges, &(sb_periods){&bounds, 1}, &names, error);
    for (size_t i = 0; ok && i < names.count && names.items[i].total_ns > 0; i++) {
        if (summary->range_count == SB_SUMMARY_RANGES) {
            summary->ranges_left_out++;
            continue;
        }
        if (only_enqueues(names.items[i].first, &summary->whole.work))
            continue;
        sb_range_report *range = &summary->ranges[summary->range_count++];
        ok = gather_ranges(&capture->ranges, names.items[i].first->name, bounds, range, &periods,
                           error) &&
             make_report(capture, gpu, &periods, &range->report, error);
    }
    qsort(summary->ranges, summary->range_count, sizeof(sb_range_report), compare_appearances);
    free(periods.items);
    free(names.items);
    return ok;
}

bool sb_summarise(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                  bool clip_ranges, sb_summary *summary, sb_error *error)
{
    *summary = (sb_summary){0};
    const sb_period all_time = {-SB_TIME_LIMIT_NS, SB_TIME_LIMIT_NS};
    summary->gaps = sb_find_gaps(capture, gpu, window, error);
    return summary->gaps &&
           make_report(capture, gpu, &(sb_periods){&window, 1}, &summary->whole, error) &&
           summarise_ranges(capture, gpu, clip_ranges ? window : all_time, summary, error);
}

static void free_report(sb_report *report)
{
    free(report->work.items);
    free(report->calls.items);
}

void sb_summary_free(sb_summary *summary)
{
    free(summary->gaps);
    free_report(&summary->whole);
    for (size_t i = 0; i < summary->range_count; i++)
        free_report(&summary->ranges[i].report);
    *summary = (sb_summary){0};
}
