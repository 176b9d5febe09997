#include "app/view/stats.h"

#include <string.h>

#include "base/clock.h"

// With a ring, frames finish in bursts. This many make whole turns of one, two or three cubes.
enum {
    PLOT_SMOOTHING = 6
};

static const double plot_step_seconds = 1.0 / 90; // a point a frame, up to this rate

static double duration_us(const sb_timed_pass *pass)
{
    return (double)(pass->end_ns - pass->begin_ns) / 1e3;
}

static int64_t end_ns(const sb_frame_timing *timing)
{
    return timing->passes[timing->pass_count - 1].end_ns;
}

const sb_frame_timing *sb_stats_recent(const sb_stats *stats, uint32_t age)
{
    if (age >= SB_MIN(stats->timed_frames, SB_RECENT_FRAMES))
        return NULL;
    return &stats->recent[(stats->timed_frames - 1 - age) % SB_RECENT_FRAMES];
}

double sb_stats_frames_a_second(const sb_stats *stats)
{
    const size_t kept = SB_COUNT(stats->ends_ns);
    const uint64_t newest = stats->timed_frames - 1;
    uint64_t frames = 0;
    int64_t span_ns = 0;
    while (frames + 1 < SB_MIN(stats->timed_frames, kept) && span_ns < SB_SECOND)
        span_ns = stats->ends_ns[newest % kept] - stats->ends_ns[(newest - ++frames) % kept];
    return span_ns > 0 ? 1e9 * (double)frames / (double)span_ns : 0;
}

// What to add to a GPU time to get the host's. The host hears of a frame's end some time after it,
// so the least difference is the nearest. Only the last second counts, as the clocks drift apart.
static int64_t gpu_to_host_ns(const sb_stats *stats, int64_t now_ns)
{
    int64_t least_ns = INT64_MAX;
    for (size_t i = 0; i < SB_MIN(stats->timed_frames, SB_COUNT(stats->ends_ns)); i++)
        if (now_ns - stats->seen_ns[i] < SB_SECOND)
            least_ns = SB_MIN(least_ns, stats->seen_ns[i] - stats->ends_ns[i]);
    return least_ns;
}

// A kernel is launched before the Vulkan passes after it are recorded. If it is short, the GPU then
// waits for the host, which says nothing of interop. Both times are on the GPU's clock.
static int64_t starved_ns(const sb_frame_timing *timing, int64_t begin_ns, int64_t submitted_ns)
{
    int64_t sum_ns = 0;
    for (const sb_timed_pass *p = timing->passes + 1; p < timing->passes + timing->pass_count; p++)
        if (p->executor != p[-1].executor)
            sum_ns += SB_MAX(SB_MIN(p->begin_ns, submitted_ns) - SB_MAX(p[-1].end_ns, begin_ns), 0);
    return sum_ns;
}

// Of the newest frame.
static double frame_cost_us(const sb_stats *stats, bool queued, int64_t now_ns)
{
    const sb_frame_timing *timing = sb_stats_recent(stats, 0), *before = sb_stats_recent(stats, 1);
    int64_t begin_ns = timing->passes[0].begin_ns;
    if (before && before->frame + 1 == timing->frame && (queued || end_ns(before) > begin_ns))
        begin_ns = end_ns(before);
    const int64_t submitted_ns = timing->host_end_ns - gpu_to_host_ns(stats, now_ns);
    double cost_us =
        (double)(end_ns(timing) - begin_ns - starved_ns(timing, begin_ns, submitted_ns)) / 1e3;
    for (uint32_t i = 0; i < timing->pass_count; i++)
        cost_us -= timing->passes[i].is_copy ? duration_us(&timing->passes[i]) : 0;
    return SB_MAX(cost_us, 0);
}

double sb_path_costs_mean(const sb_path_costs *costs, const float *samples_us, uint32_t limit)
{
    // The first frame after a change imports images and compiles pipelines while the GPU waits.
    const uint32_t count = SB_MIN(costs->count - (costs->count > 1), limit);
    double sum_us = 0;
    for (uint32_t age = 0; age < count; age++)
        sum_us += samples_us[(costs->count - 1 - age) % SB_COST_SAMPLES];
    return count ? sum_us / count : 0;
}

static uint32_t pass_index(const sb_stats *stats, const sb_timed_pass *pass)
{
    uint32_t i = 0;
    while (i < stats->pass_count && (stats->passes[i].executor != pass->executor ||
                                     strcmp(stats->passes[i].name, pass->name) != 0))
        i++;
    return i;
}

const sb_pass_costs *sb_stats_find_pass(const sb_stats *stats, const sb_timed_pass *pass)
{
    const uint32_t i = pass_index(stats, pass);
    return i < stats->pass_count ? &stats->passes[i] : NULL;
}

const sb_timed_pass *sb_stats_find_signal(const sb_stats *stats, const sb_timed_pass *pass)
{
    for (uint32_t age = 0; pass->wait_value && sb_stats_recent(stats, age); age++) {
        const sb_frame_timing *frame = sb_stats_recent(stats, age);
        for (const sb_timed_pass *p = frame->passes; p < frame->passes + frame->pass_count; p++)
            if (p->executor != pass->executor && p->signal_value == pass->wait_value)
                return p;
    }
    return NULL;
}

static void count_passes(sb_stats *stats, const sb_frame_timing *timing, bool changed)
{
    double sums_us[SB_PASS_KINDS] = {0};
    for (const sb_timed_pass *p = timing->passes; p < timing->passes + timing->pass_count; p++) {
        const uint32_t i = pass_index(stats, p);
        if (i == SB_PASS_KINDS)
            continue;
        if (i == stats->pass_count)
            stats->passes[stats->pass_count++] = (sb_pass_costs){p->name, p->executor};
        sums_us[i] += duration_us(p);
        stats->passes[i].last_frame = stats->timed_frames;
    }
    for (uint32_t i = 0; i < stats->pass_count; i++) {
        sb_pass_costs *costs = &stats->passes[i];
        costs->streak = changed ? 0 : costs->streak;
        if (costs->last_frame != stats->timed_frames)
            continue;
        // A running mean, which forgets the first frame as soon as it has a second.
        const uint32_t weight = SB_CLAMP(costs->streak, 1, SB_COST_SAMPLES / 2);
        costs->recent_us += (sums_us[i] - costs->recent_us) / weight;
        costs->total_us += sums_us[i];
        costs->streak++;
        costs->frames++;
    }
}

// The first pass, and the second too if the first only fetched a video's planes for it.
static double fill_us(const sb_frame_timing *timing)
{
    const bool fetched = timing->pass_count > 1 && strcmp(timing->passes[1].name, "cubemap") == 0 &&
                         strcmp(timing->passes[0].name, "cubemap") != 0;
    return duration_us(&timing->passes[0]) + (fetched ? duration_us(&timing->passes[1]) : 0);
}

void sb_stats_add_timing(sb_stats *stats, const sb_frame_timing *timing, int64_t now_ns)
{
    const sb_frame_note *note = &stats->notes[timing->frame % SB_RECENT_FRAMES];
    if (note->frame != timing->frame)
        return;
    const bool changed =
        note->path != stats->last_timed.path || note->workload != stats->last_timed.workload;
    stats->last_timed = *note;
    stats->ends_ns[stats->timed_frames % SB_COUNT(stats->ends_ns)] = end_ns(timing);
    stats->seen_ns[stats->timed_frames % SB_COUNT(stats->seen_ns)] = now_ns;
    const size_t slot = stats->timed_frames++ % SB_RECENT_FRAMES;
    stats->recent[slot] = *timing;
    stats->recent[slot].passes = memcpy(stats->recent_passes[slot], timing->passes,
                                        timing->pass_count * sizeof *timing->passes);
    count_passes(stats, timing, changed);

    const double cost_us = frame_cost_us(stats, note->queued, now_ns);
    sb_path_costs *costs = &stats->paths[note->path];
    costs->count = changed ? 0 : costs->count;
    costs->workload = note->workload;
    costs->frame_us[costs->count % SB_COST_SAMPLES] = (float)cost_us;
    costs->fill_us[costs->count++ % SB_COST_SAMPLES] = (float)fill_us(timing);
    costs->total_us += cost_us;
    costs->timed_frames++;

    if (costs->count > 1 && note->seconds >= stats->plotted_seconds + plot_step_seconds) {
        stats->plotted_seconds = note->seconds;
        stats->plot[stats->plot_count++ % SB_PLOT_POINTS] = (sb_plot_point){
            (float)sb_path_costs_mean(costs, costs->frame_us, PLOT_SMOOTHING), note->path};
    }
}

static void on_timing(void *stats, const sb_frame_timing *timing)
{
    sb_stats_add_timing(stats, timing, sb_clock_ns());
}

void sb_stats_listen(sb_stats *stats, sb_graph *graph)
{
    memset(stats->notes, 0, sizeof stats->notes); // a new graph numbers its frames from 1 again
    sb_graph_set_timing(graph, SB_TIMING_PASSES, on_timing, stats);
}

void sb_stats_note_frame(sb_stats *stats, sb_graph *graph, sb_path path, double seconds)
{
    const uint64_t frame = sb_graph_frame(graph);
    sb_frame_note *note = &stats->notes[frame % SB_RECENT_FRAMES];
    *note = (sb_frame_note){frame, path, false, seconds, stats->workload};
    note->queued = sb_graph_finished_frame(graph) + 1 < frame;
    stats->paths[path].frames++;
}

void sb_stats_change_workload(sb_stats *stats)
{
    stats->workload++;
}
