#include "app/bench/results.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const sb_label sb_pacings[] = {
    {"queue_full", "Queue kept full"},
    {"paced", "One frame at a time"},
    {"mid_frame", "Queue kept full, the fill between two Vulkan passes"},
};

const sb_variant_info sb_variants[] = {
    {{"glsl", "glsl"}, SB_PATH_GLSL, 1},
    {{"inline", "inline"}, SB_PATH_INLINE, 1},
    {{"cuda_1", "cuda, 1 cube"}, SB_PATH_CUDA, 1},
    {{"cuda_2", "cuda, 2 cubes"}, SB_PATH_CUDA, 2},
    {{"cuda_3", "cuda, 3 cubes"}, SB_PATH_CUDA, 3},
    {{"cuda_cpu_waits", "cuda, CPU waits"}, SB_PATH_CUDA, 1},
    {{"no_fill", "no fill"}, SB_PATH_GLSL, 1},
    {{"empty_kernel", "empty CUDA kernel"}, SB_PATH_CUDA, 1},
};

const VkExtent2D sb_bench_groups[] = {{8, 8}, {16, 8}, {16, 16}, {32, 8}, {64, 1}};

const sb_label sb_bench_paths[] = {{"cuda", "cuda"}, {"glsl", "glsl"}, {"inline", "inline"}};

const sb_label sb_bench_histograms[] = {
    {"subgroups", "subgroups and shared memory"},
    {"global_atomics", "global atomics"},
    {"read_only", "reading the input once"},
};

const sb_label sb_host_costs[] = {
    {"vulkan_start", "start Vulkan"},
    {"cuda_driver", "load the CUDA driver"},
    {"cuda_context", "create a CUDA context"},
    {"module_machine_code", "load the kernels from machine code"},
    {"module_ptx", "compile the kernels from PTX"},
    {"module_inline", "load the kernels for inline"},
    {"launch", "launch a kernel, on the CPU"},
    {"upload_pageable", "upload from pageable memory"},
    {"upload_pinned", "upload from pinned memory"},
    {"download_pageable", "download to pageable memory"},
    {"download_pinned", "download to pinned memory"},
    {"graph_declare", "declare 256 passes of 16 uses"},
    {"graph_compile", "compile them"},
};

const char *sb_bench_format_name(sb_pixel_format format)
{
    return format == SB_PIXEL_RGBA8 ? "rgba8" : "rgba16f";
}

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double sb_percentile(double *values, uint32_t count, double percent)
{
    qsort(values, count, sizeof *values, compare);
    const double rank = percent / 100 * (count - 1);
    const uint32_t below = (uint32_t)rank, above = SB_MIN(below + 1, count - 1);
    return values[below] + (values[above] - values[below]) * (rank - below);
}

sb_stat sb_stat_of(double *values, uint32_t count)
{
    if (count == 0)
        return (sb_stat){0};
    const double lower = sb_percentile(values, count, 25), upper = sb_percentile(values, count, 75);
    return (sb_stat){sb_percentile(values, count, 50), (upper - lower) / 2, count};
}

sb_overhead sb_bench_overhead(const sb_bench_results *results, sb_pacing pacing, sb_variant variant)
{
    const sb_variant baseline =
        variant >= SB_VARIANT_NO_FILL ? SB_VARIANT_NO_FILL : SB_VARIANT_GLSL;
    const sb_frame_result *own = &results->frames[pacing][variant];
    const sb_frame_result *base = &results->frames[pacing][baseline];
    if (variant == baseline || !own->frame.count || !base->frame.count)
        return (sb_overhead){0};
    const double total = own->frame.median - base->frame.median;
    const double kernels = own->fill.median - base->fill.median;
    return (sb_overhead){true, total, kernels, total - kernels};
}

static double quotient(sb_stat a, sb_stat b)
{
    return a.count && b.count ? a.median / b.median : NAN;
}

void sb_bench_ratios(const sb_bench_results *results, sb_ratio ratios[SB_RATIO_COUNT])
{
    static const sb_fill_result unmeasured;
    const sb_fill_result *bytes = &unmeasured, *halves = &unmeasured;
    for (uint32_t i = 0; i < results->fill_count; i++)
        if (results->fills[i].size == results->main_size)
            *(results->fills[i].format == SB_PIXEL_RGBA8 ? &bytes : &halves) = &results->fills[i];
    const sb_frame_result *full = results->frames[SB_PACING_QUEUE_FULL];
    const sb_overhead one = sb_bench_overhead(results, SB_PACING_QUEUE_FULL, SB_VARIANT_CUDA_1);
    const sb_overhead three = sb_bench_overhead(results, SB_PACING_QUEUE_FULL, SB_VARIANT_CUDA_3);

    const sb_ratio all[SB_RATIO_COUNT] = {
        {{"fill_rgba16f", "CUDA fill / copy, RGBA16F"},
         quotient(halves->fill[SB_PATH_CUDA][0], halves->copy)},
        {{"fill_rgba8", "CUDA fill / copy, RGBA8"},
         quotient(bytes->fill[SB_PATH_CUDA][0], bytes->copy)},
        {{"tilted_rgba16f", "tilted fill / copy, RGBA16F"},
         quotient(halves->fill[SB_PATH_CUDA][1], halves->copy)},
        {{"tilted_rgba8", "tilted fill / copy, RGBA8"},
         quotient(bytes->fill[SB_PATH_CUDA][1], bytes->copy)},
        {{"glsl_fill", "GLSL fill / CUDA fill, in the worse format"},
         fmax(quotient(bytes->fill[SB_PATH_GLSL][0], bytes->fill[SB_PATH_CUDA][0]),
              quotient(halves->fill[SB_PATH_GLSL][0], halves->fill[SB_PATH_CUDA][0]))},
        {{"inline_frame", "inline frame / glsl frame"},
         quotient(full[SB_VARIANT_INLINE].frame, full[SB_VARIANT_GLSL].frame)},
        {{"ring_overhead", "cuda overhead, three cubes / one"},
         one.known ? three.total / one.total : NAN},
        {{"handoff_floor", "cuda overhead, one cube / two bare switches"},
         one.known && results->two_switches.count ? one.total / results->two_switches.median : NAN},
    };
    for (size_t i = 0; i < SB_RATIO_COUNT; i++)
        ratios[i] = all[i];
}

void sb_bench_advice(const sb_bench_results *results, char *text, size_t size)
{
    const sb_overhead one = sb_bench_overhead(results, SB_PACING_QUEUE_FULL, SB_VARIANT_CUDA_1);
    const sb_overhead three = sb_bench_overhead(results, SB_PACING_QUEUE_FULL, SB_VARIANT_CUDA_3);
    const sb_overhead paced =
        sb_bench_overhead(results, SB_PACING_ONE_AT_A_TIME, SB_VARIANT_CUDA_3);
    const sb_overhead mid = sb_bench_overhead(results, SB_PACING_MID_FRAME, SB_VARIANT_CUDA_3);
    const sb_overhead inlined = sb_bench_overhead(results, SB_PACING_QUEUE_FULL, SB_VARIANT_INLINE);
    if (!one.known) {
        const sb_status why = results->missing[SB_PATH_CUDA].status;
        snprintf(
            text, size, "%s",
            why == SB_OK || why == SB_ERROR_USAGE
                ? "This run left out cuda's frames, so it says nothing of their cost."
                : "Without the cuda path, the cost of interop cannot be measured here: use glsl.");
        return;
    }
    char alternative[128] = "";
    if (inlined.known)
        snprintf(alternative, sizeof alternative,
                 ", or inline (%+.0f µs) if an experimental extension will do", inlined.total);
    snprintf(text, size,
             "A CUDA pass adds %.0f µs to a frame on this GPU, or %.0f with three cubes while the "
             "queue stays full and the pass comes first (%.0f one frame at a time, %.0f in "
             "mid-frame), so unless CUDA saves more than that, use glsl%s.",
             one.total, three.total, paced.total, mid.total, alternative);
}
