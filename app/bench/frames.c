// Whole frames, a fill and a skybox, in every variant and under every pacing.
#include <stdlib.h>
#include <string.h>

#include "app/bench/bench.h"
#include "base/clock.h"
#include "base/process.h"
#include "passes/transfer.h"

// A ring finishes its frames in bursts, so runs are whole multiples of every depth.
enum {
    BURST = 6,
    MAX_FRAMES = 10 * BURST,
    MAX_TIMED = MAX_FRAMES * SB_BENCH_MAX_ROUNDS
};

typedef struct series {
    double values_us[MAX_TIMED];
    uint32_t count;
} series;

typedef struct samples {
    series frame, cpu;                                  // one for each round
    series interval, latency, fill, to_cuda, to_vulkan; // one for each timed frame
} samples;

typedef struct frame_bench {
    sb_bench *bench;
    sb_cube rings[3];       // of one, two and three cubes
    sb_resource *first_row; // of the panorama, for the pass that goes before a mid-frame fill
    int64_t gpu_to_host_ns;
    uint32_t warm_up_frames, frames;
    samples samples[SB_PACING_COUNT][SB_VARIANT_COUNT];

    // The run in progress.
    sb_pacing pacing;
    sb_variant variant;
    uint64_t first_counted_frame;
    sb_timed_pass previous;
} frame_bench;

static void add_sample(series *s, int64_t duration_ns, uint32_t divisor)
{
    if (s->count < MAX_TIMED)
        s->values_us[s->count++] = (double)duration_ns / 1e3 / divisor;
}

static void launch_empty(sb_pass *pass, const void *data)
{
    (void)data;
    const VkExtent3D one = {1, 1, 1};
    sb_pass_launch(pass, &(sb_kernel){&baselines_cu, "empty", one}, one, (sb_blob){0});
}

// What most samples do with cuStreamSynchronize. A failure shows again at the next wait.
static void wait_on_cpu(sb_pass *pass, const void *data)
{
    (void)pass;
    const sb_bench *bench = data;
    sb_cuda_drain(bench->engine->cuda, 4 * SB_SECOND, &(sb_error){0});
}

static void declare_frame(frame_bench *f)
{
    sb_bench *bench = f->bench;
    const sb_variant_info *variant = &sb_variants[f->variant];
    const sb_cube *cube = &f->rings[variant->cubes - 1];
    sb_pass_desc cuda_pass = {"cubemap",
                              SB_CUDA,
                              {{cube->image, SB_ACCESS_STORAGE_WRITE}},
                              launch_empty,
                              SB_BLOB(*bench)};

    if (f->pacing == SB_PACING_MID_FRAME)
        sb_add_upload(bench->graph, f->first_row, bench->panorama, 0, 1);
    if (f->variant == SB_VARIANT_EMPTY_KERNEL)
        sb_graph_add_pass(bench->graph, &cuda_pass);
    else if (f->variant != SB_VARIANT_NO_FILL)
        sb_add_cubemap(bench->graph, &(sb_cubemap_job){variant->path, bench->panorama, *cube,
                                                       sb_bench_rotations[0], bench->image.linear});
    if (f->variant == SB_VARIANT_CPU_WAITS) {
        cuda_pass.name = "wait on the CPU";
        cuda_pass.run = wait_on_cpu;
        sb_graph_add_pass(bench->graph, &cuda_pass);
    }
    sb_bench_add_skybox(bench, cube, bench->picture);
}

static void note_timing(void *data, const sb_frame_timing *timing)
{
    frame_bench *f = data;
    samples *s = &f->samples[f->pacing][f->variant];
    const sb_timed_pass *last = &timing->passes[timing->pass_count - 1];
    if (timing->frame - f->first_counted_frame < f->frames) {
        add_sample(&s->interval, last->end_ns - f->previous.end_ns, 1);
        add_sample(&s->latency, last->end_ns + f->gpu_to_host_ns - timing->host_begin_ns, 1);
        for (const sb_timed_pass *pass = timing->passes; pass <= last; pass++) {
            if (strcmp(pass->name, "cubemap") == 0)
                add_sample(&s->fill, pass->end_ns - pass->begin_ns, 1);
            // With a ring, passes do not run in the order in which they are listed.
            if (pass->executor != f->previous.executor && sb_variants[f->variant].cubes == 1)
                add_sample(pass->executor == SB_CUDA ? &s->to_cuda : &s->to_vulkan,
                           pass->begin_ns - f->previous.end_ns, 1);
            f->previous = *pass;
        }
    }
    f->previous = *last;
}

// The clock runs from one frame's start to another's, while frames are queued on either side, so
// filling and draining the queue are left out.
static bool run_frames(frame_bench *f, bool timed, sb_error *error)
{
    sb_graph *graph = f->bench->graph;
    const bool alone = f->pacing == SB_PACING_ONE_AT_A_TIME || f->variant == SB_VARIANT_CPU_WAITS;
    sb_graph_set_frames_in_flight(graph, alone ? 1 : sb_variants[f->variant].cubes + 1);
    sb_graph_set_timing(graph, timed ? SB_TIMING_PASSES : SB_TIMING_OFF, note_timing, f);
    f->first_counted_frame = sb_graph_frame(graph) + 1 + f->warm_up_frames;

    const uint32_t first = f->warm_up_frames, end = first + f->frames;
    int64_t first_ns = 0, end_ns = 0, busy_ns = 0;
    for (uint32_t i = 0; i <= end; i++) {
        if (!sb_check_interrupt(error) || !sb_graph_begin_frame(graph, error))
            return false;
        end_ns = sb_clock_ns();
        if (i == first)
            first_ns = end_ns;
        declare_frame(f);
        if (!sb_graph_submit(graph, error))
            return false;
        if (i >= first && i < end)
            busy_ns += sb_clock_ns() - end_ns;
    }
    if (!timed) {
        add_sample(&f->samples[f->pacing][f->variant].frame, end_ns - first_ns, f->frames);
        add_sample(&f->samples[f->pacing][f->variant].cpu, busy_ns, f->frames);
    }
    return sb_graph_finish(graph, error);
}

static bool run_round(frame_bench *f, sb_error *error)
{
    // The clocks drift apart by some microseconds a second.
    bool ok = sb_graph_match_clocks(f->bench->graph, &f->gpu_to_host_ns, error);
    for (int i = 0; ok && i < SB_PACING_COUNT * SB_VARIANT_COUNT; i++) {
        f->pacing = (sb_pacing)(i / SB_VARIANT_COUNT);
        f->variant = (sb_variant)(i % SB_VARIANT_COUNT);
        const bool cross_check = f->variant >= SB_VARIANT_NO_FILL;
        if (!sb_bench_has(f->bench, sb_variants[f->variant].path) ||
            (cross_check && f->pacing == SB_PACING_MID_FRAME))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s %s", sb_pacings[f->pacing].key,
                 sb_variants[f->variant].label.key);
        sb_range_begin(f->bench->engine->trace, name);
        ok = run_frames(f, false, error) && run_frames(f, true, error);
        sb_range_end(f->bench->engine->trace);
    }
    return ok;
}

static sb_stat summarise(series *s)
{
    return sb_stat_of(s->values_us, s->count);
}

static void summarise_all(frame_bench *f)
{
    for (int i = 0; i < SB_PACING_COUNT * SB_VARIANT_COUNT; i++) {
        samples *s = &f->samples[i / SB_VARIANT_COUNT][i % SB_VARIANT_COUNT];
        if (s->frame.count)
            f->bench->results->frames[i / SB_VARIANT_COUNT][i % SB_VARIANT_COUNT] =
                (sb_frame_result){
                    .frame = summarise(&s->frame),
                    .cpu = summarise(&s->cpu),
                    .latency = summarise(&s->latency),
                    .fill = summarise(&s->fill),
                    .to_cuda = summarise(&s->to_cuda),
                    .to_vulkan = summarise(&s->to_vulkan),
                    .p99 = sb_percentile(s->interval.values_us, s->interval.count, 99),
                };
    }
}

// A short round, thrown away, compiles everything and shows how long a run can afford to be.
static bool warm_up(frame_bench *f, sb_error *error)
{
    f->warm_up_frames = 3;
    f->frames = 1;
    if (!run_round(f, error))
        return false;
    const double frame_us = f->samples[SB_PACING_QUEUE_FULL][SB_VARIANT_GLSL].frame.values_us[0];
    f->frames = BURST * (uint32_t)SB_CLAMP(40e3 / BURST / frame_us, 1, MAX_FRAMES / (double)BURST);
    f->warm_up_frames = sb_bench_has(f->bench, SB_PATH_CUDA) ? 2 * BURST : 2;
    memset(f->samples, 0, sizeof f->samples);
    return true;
}

static bool create_resources(frame_bench *f, sb_error *error)
{
    const sb_bench *bench = f->bench;
    for (uint32_t i = 0; i < (sb_bench_has(bench, SB_PATH_CUDA) ? 3U : 1U); i++) {
        const sb_cube_desc ring = {bench->results->face_size, bench->image.format, .copies = i + 1};
        if (!sb_cube_init(&f->rings[i], bench->graph, &ring, error))
            return false;
    }
    const size_t row_bytes = bench->image.width * sb_pixel_bytes(bench->image.format);
    f->first_row = sb_staging_create(bench->graph, "first row", row_bytes, 1, error);
    if (f->first_row)
        memcpy(sb_resource_mapped(f->first_row, 0), bench->image.pixels, row_bytes);
    return f->first_row;
}

bool sb_bench_frames(sb_bench *bench, sb_error *error)
{
    frame_bench *f = sb_allocate(1, sizeof *f, error);
    if (!f)
        return false;
    f->bench = bench;
    bool ok = create_resources(f, error) && warm_up(f, error);
    for (uint32_t round = 0; ok && round < bench->results->rounds; round++)
        ok = run_round(f, error);
    if (ok)
        summarise_all(f);

    sb_graph_set_timing(bench->graph, SB_TIMING_OFF, NULL, NULL);
    sb_resource_destroy(f->first_row);
    for (size_t i = 0; i < SB_COUNT(f->rings); i++)
        sb_cube_destroy(&f->rings[i]);
    free(f);
    return ok && sb_bench_switches(bench, error);
}
