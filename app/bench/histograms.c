// The viewer's luminance histogram, over every pixel of the built-in sky. A real picture matters
// here: neighbours fall into the same bin, which is what makes plain atomics slow.
#include <stdlib.h>

#include "app/bench/bench.h"
#include "assets/assets.h"
#include "image/prepare.h"
#include "image/read.h"
#include "passes/exposure.h"

static bool draw_sky(sb_bench *bench, sb_resource *scene, sb_error *error)
{
    sb_image sky;
    sb_image_notes notes = {0};
    float scale;
    sb_cubemap_job job = {SB_PATH_GLSL, .linear = true};
    if (sb_image_read_memory("the built-in sky", sb_builtin_sky, &sky, &notes, error) &&
        sb_image_prepare(&sky, SB_MAX_PANORAMA_WIDTH, &scale, &notes, error))
        job.panorama = sb_bench_upload(bench, &sky, error);
    const sb_cube_desc cube = {bench->results->picture_width / 2, SB_PIXEL_RGBA16F};
    bool ok = job.panorama && sb_cube_init(&job.cube, bench->graph, &cube, error) &&
              sb_graph_begin_frame(bench->graph, error);
    if (ok) {
        sb_add_cubemap(bench->graph, &job);
        sb_bench_add_skybox(bench, &job.cube, scene);
        ok = sb_graph_submit(bench->graph, error);
    }
    sb_cube_destroy(&job.cube);
    sb_resource_destroy(job.panorama);
    free(sky.pixels);
    return ok;
}

static void add_histogram(sb_graph *graph, const void *data)
{
    const sb_histogram_job *job = data;
    sb_add_histogram(graph, job);
    sb_graph_keep(graph, job->bins);
}

bool sb_bench_histogram(sb_bench *bench, sb_error *error)
{
    const sb_resource_desc desc = {"bins", .size_bytes = SB_HISTOGRAM_BINS * sizeof(uint32_t)};
    sb_resource *bins = sb_resource_create(bench->graph, &desc, error);
    sb_resource *scene = sb_bench_create_target(bench, VK_FORMAT_R16G16B16A16_SFLOAT, error);
    sb_histogram_job jobs[SB_BENCH_HISTOGRAMS];
    sb_trial trials[SB_BENCH_HISTOGRAMS];
    for (sb_histogram_method i = 0; i < SB_COUNT(jobs); i++) {
        jobs[i] = (sb_histogram_job){scene, bins, .method = i};
        trials[i] = (sb_trial){add_histogram, &jobs[i], &bench->results->histograms[i]};
    }
    const bool ok = bins && scene && draw_sky(bench, scene, error) &&
                    sb_bench_run_trials(bench, trials, SB_COUNT(trials), error);
    sb_resource_destroy(scene);
    sb_resource_destroy(bins);
    return ok;
}
