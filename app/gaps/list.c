// The gaps view of `gaps`: the patterns, with evidence and remedies, and then the longest gaps.
#include <stdio.h>
#include <stdlib.h>

#include <string.h>

#include "app/gaps/views.h"

const sb_api_words sb_gaps_apis[SB_API_COUNT] = {
    [SB_API_CUDA] = {"cuda", "CUDA", "cu "},
    [SB_API_VULKAN] = {"vulkan", "Vulkan", "vk "},
    [SB_API_OPENGL] = {"opengl", "OpenGL", "gl "},
    [SB_API_D3D12] = {"d3d12", "D3D12", "dx "},
};

const sb_pattern_words sb_gaps_patterns[SB_PATTERN_COUNT] = {
    [SB_PATTERN_HANDOFF] =
        {"handoff", "interop hand-off", "The GPU switched from one API's context to another's.",
         "Switch less often: group each API's passes, let CUDA run ahead into a ring (--cubes 3), "
         "or record the kernel into the command buffer (--path inline)."},
    [SB_PATTERN_QUEUED] =
        {"queued", "between queued work",
         "The next work was already enqueued, and had yet to be started.",
         "Microseconds are the cost of a launch or a barrier: fuse small kernels, or use a CUDA "
         "graph. Longer gaps are a dependency, or another process's turn on the GPU."},
    [SB_PATTERN_HOST_WAIT] =
        {"host_wait", "host wait", "The host waited for the GPU, and only then enqueued more.",
         "Enqueue the next work before waiting for the last: order work with semaphores or events, "
         "keep two frames in flight, and read results a frame late."},
    [SB_PATTERN_PRESENT] =
        {"present", "waiting for the display", "The host waited to acquire or present an image.",
         "None is needed under vsync. To find the GPU's own pace, turn it off (--no-vsync)."},
    [SB_PATTERN_SLOW_CALL] = {"slow_call", "slow API call",
                              "The queue ran dry while the host was in one long call.",
                              "Allocate, compile and load ahead of time, or on another thread."},
    [SB_PATTERN_LAUNCH_BOUND] =
        {"launch_bound", "launch-bound", "The GPU finished work faster than the host enqueued it.",
         "Give each launch more to do: fuse kernels, batch submissions, or use a CUDA graph."},
    [SB_PATTERN_HOST_BUSY] =
        {"host_busy", "host busy", "The queue ran dry while the host was in its own code.",
         "Move that work to another thread, or enqueue the GPU's work before it."},
    [SB_PATTERN_TURNS] =
        {"turns", "copies and kernels taking turns", "Copies ran with no compute beside them.",
         "Copy from pinned memory on a stream or queue of its own, a batch ahead of the kernels; "
         "or keep the data on the GPU."},
    [SB_PATTERN_COPY_BOUND] =
        {"copy_bound", "copy-bound", "Copies outlasted the compute that could hide them.",
         "Move fewer bytes: use a smaller format, or keep the data on the GPU."},
    [SB_PATTERN_UNKNOWN] =
        {"unknown", "unknown",
         "Work was submitted whose time the capture lacks: it may have run here.",
         "Capture with --trace cuda,nvtx,vulkan --vulkan-gpu-workload individual (likewise for "
         "opengl or dx12), record "
         "command buffers anew for each submission, and capture more frames if none is presented; "
         "or use skybridge's own --trace."},
};

static sb_phrase name_of(const sb_capture *capture, const sb_event *event)
{
    return sb_phrase_name(event ? sb_capture_text(capture, event->name) : "(nothing)");
}

static sb_phrase mean_of(sb_gap_total total)
{
    return sb_phrase_duration((double)total.total_ns / (double)SB_MAX(total.count, 1));
}

typedef struct sentence {
    char text[512];
} sentence;

static sentence describe_work(const sb_capture *capture, const sb_gap *gap)
{
    const sb_event *after = gap->after_label ? gap->after_label : gap->after;
    char copy[96] = "", launch[96] = "";
    if (gap->copy)
        snprintf(copy, sizeof copy, " -> [%s%s]", name_of(capture, gap->copy).text,
                 gap->copy->is_pageable ? ", pageable" : "");
    if (gap->state == SB_STATE_IDLE && gap->after && gap->after->has_launch) {
        const int64_t late_ns = gap->after->launch_ns - gap->period.begin_ns;
        if (late_ns < sb_period_ns(gap->period))
            snprintf(launch, sizeof launch, ", enqueued %s %s the gap",
                     sb_phrase_duration((double)llabs(late_ns)).text,
                     late_ns > 0 ? "into" : "before");
    }
    sentence words;
    snprintf(words.text, sizeof words.text, "%s%s -> %s%s", name_of(capture, gap->before).text,
             copy, name_of(capture, after).text, launch);
    return words;
}

static sentence describe_host(const sb_capture *capture, const sb_gap *gap)
{
    char call[256] = "no traced call", range[96] = "";
    if (gap->call) {
        const sb_period period = gap->call->period;
        const sb_phrase inside =
            sb_phrase_duration((double)sb_period_ns(sb_period_clip(period, gap->period)));
        if (gap->pattern == SB_PATTERN_HOST_WAIT && period.begin_ns < gap->period.begin_ns)
            snprintf(call, sizeof call, "%s for %s, until %s into the gap",
                     name_of(capture, gap->call).text,
                     sb_phrase_duration((double)sb_period_ns(period)).text, inside.text);
        else if (gap->pattern == SB_PATTERN_HOST_BUSY)
            snprintf(call, sizeof call, "its own code, and in %s for %s",
                     name_of(capture, gap->call).text, inside.text);
        else
            snprintf(call, sizeof call, "%s for %s of the gap", name_of(capture, gap->call).text,
                     inside.text);
    }
    if (gap->range)
        snprintf(range, sizeof range, ", within \"%s\"", name_of(capture, gap->range).text);
    sentence words;
    snprintf(words.text, sizeof words.text, "in %s%s", call, range);
    return words;
}

static void begin_field(sb_page *page, const char *label)
{
    page->style = SB_STYLE_FAINT;
    sb_page_add(page, "%10s  ", label);
    page->style = SB_STYLE_PLAIN;
}

void sb_gaps_add_gap(sb_page *page, const sb_capture *capture, const sb_gap *gap)
{
    page->style = gap->state == SB_STATE_COPY ? SB_STYLE_COPY : SB_STYLE_IDLE;
    sb_page_add(page, "%10s  ", sb_phrase_duration((double)sb_period_ns(gap->period)).text);
    page->style = SB_STYLE_PLAIN;
    sb_page_add_wrapped(page, "at %s: %s", sb_phrase_instant(gap->period.begin_ns).text,
                        sb_gaps_patterns[gap->pattern].name);
    begin_field(page, "GPU");
    sb_page_add_wrapped(page, "%s", describe_work(capture, gap).text);
    begin_field(page, "host");
    sb_page_add_wrapped(page, "%s", describe_host(capture, gap).text);
}

static sentence describe_handoffs(const sb_pattern_report *report)
{
    sentence words = {""};
    for (sb_api from = 0; from < SB_API_COUNT; from++) {
        for (sb_api to = 0; to < SB_API_COUNT; to++) {
            const sb_gap_total total = report->between[from][to];
            const size_t used = strlen(words.text);
            if (total.count)
                snprintf(words.text + used, sizeof words.text - used, "%s%s to %s: %zu, mean %s.",
                         used ? " " : "", sb_gaps_apis[from].name, sb_gaps_apis[to].name,
                         total.count, mean_of(total).text);
        }
    }
    return words;
}

static sentence describe_evidence(const sb_capture *capture, const sb_pattern_report *report)
{
    if (report->pattern == SB_PATTERN_HANDOFF)
        return describe_handoffs(report);
    sentence words = {""};
    if (report->pageable_ns)
        snprintf(words.text, sizeof words.text, "Pageable memory took %s of that time.",
                 sb_phrase_share((double)report->pageable_ns, (double)report->all.total_ns).text);
    else
        snprintf(words.text, sizeof words.text, "In the longest, of %s, the host was %.300s.",
                 sb_phrase_duration((double)sb_period_ns(report->longest.period)).text,
                 describe_host(capture, &report->longest).text);
    return words;
}

static void add_pattern(sb_page *page, const sb_gaps_scope *scope, const sb_pattern_report *report)
{
    const sb_pattern_words *words = &sb_gaps_patterns[report->pattern];
    const double total_ns = (double)report->all.total_ns;
    page->style = SB_STYLE_HEADING;
    sb_page_add_wrapped(page, "%s: %s, %s of the window, in %zu %s %s", words->name,
                        sb_phrase_duration(total_ns).text,
                        sb_phrase_share(total_ns, (double)sb_period_ns(scope->window)).text,
                        report->all.count, report->all.count == 1 ? "gap of" : "gaps averaging",
                        mean_of(report->all).text);
    begin_field(page, "evidence");
    sb_page_add_wrapped(page, "%s %s", words->cause,
                        describe_evidence(scope->capture, report).text);
    begin_field(page, "remedy");
    sb_page_add_wrapped(page, "%s", words->remedy);
}

static void add_ranking(sb_page *page, const sb_gaps_scope *scope, const char *heading,
                        const struct sb_gap_ranking *ranking)
{
    const size_t shown = SB_MIN(ranking->count, scope->top);
    if (shown == 0)
        return;
    sb_page_end_line(page);
    sb_page_add_line(page, SB_STYLE_HEADING, "%s: %s; the longest %zu of %zu", heading,
                     sb_phrase_duration((double)ranking->all.total_ns).text, shown,
                     ranking->all.count);
    for (size_t i = 0; i < shown; i++)
        sb_gaps_add_gap(page, scope->capture, &ranking->gaps[i]);
}

bool sb_gaps_add_list(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                      sb_error *error)
{
    sb_gaps *gaps = sb_find_gaps(scope->capture, gpu, scope->window, error);
    if (!gaps)
        return false;
    if (gaps->pattern_count == 0)
        sb_page_add_line(page, SB_STYLE_PLAIN, "No gaps: the GPU computed throughout.");
    // After the first, a pattern that costs under 1% is not worth a remedy.
    for (size_t i = 0; i < gaps->pattern_count; i++)
        if (i == 0 || gaps->patterns[i].all.total_ns >= sb_period_ns(scope->window) / 100)
            add_pattern(page, scope, &gaps->patterns[i]);
    add_ranking(page, scope, "Fully idle", &gaps->by_state[SB_STATE_IDLE]);
    add_ranking(page, scope, "Copy only", &gaps->by_state[SB_STATE_COPY]);
    add_ranking(page, scope, "Unknown", &gaps->by_state[SB_STATE_UNKNOWN]);
    free(gaps);
    return true;
}
