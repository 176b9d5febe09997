// The phases of skybridge bench, and what they share.
#pragma once

#include <stdio.h>

#include "app/bench/results.h"
#include "app/engine.h"
#include "passes/skybox.h"

enum {
    SB_BENCH_MAX_ROUNDS = 7
};

typedef struct sb_bench {
    sb_engine *engine;
    sb_graph *graph;
    sb_image image;        // the frames' panorama, on the host
    sb_resource *panorama; // and on the GPU
    sb_resource *picture;  // what the frames draw into
    sb_bench_results *results;
} sb_bench;

bool sb_bench_check_pixels(sb_bench *bench, sb_error *error);
bool sb_bench_frames(sb_bench *bench, sb_error *error);
bool sb_bench_switches(sb_bench *bench, sb_error *error); // a part of the one above
bool sb_bench_fills(sb_bench *bench, sb_error *error);
bool sb_bench_histogram(sb_bench *bench, sb_error *error);
bool sb_bench_lighting(sb_bench *bench, sb_error *error);
bool sb_bench_host(sb_bench *bench, sb_error *error);
bool sb_bench_planning(sb_bench *bench, sb_error *error); // a part of the one above

extern const sb_cuda_code baselines_cu;

// The turn of every upright fill, and of every tilted one.
extern const sb_rotation sb_bench_rotations[2];

bool sb_bench_has(const sb_bench *bench, sb_path path);

// White noise, which no cache or compression can help with. Release the pixels with free.
bool sb_bench_noise(sb_image *image, uint32_t width, sb_pixel_format format, sb_error *error);

// NULL if it fails.
sb_resource *sb_bench_upload(sb_bench *bench, const sb_image *image, sb_error *error);

// Runs one fill and reads its faces, one above the other. Release their pixels with free.
bool sb_bench_read_cube(sb_bench *bench, const sb_cubemap_job *job, sb_image *faces,
                        sb_error *error);

sb_resource *sb_bench_create_target(sb_bench *bench, VkFormat format, sb_error *error);
void sb_bench_add_skybox(sb_bench *bench, const sb_cube *cube, sb_resource *target);

// Work to be timed on the GPU. `add` declares it once, and marks its output.
typedef struct sb_trial {
    void (*add)(sb_graph *graph, const void *data);
    const void *data;
    sb_stat *result;
} sb_trial;

// Times the trials in interleaved rounds. A sample is the mean of several repeats that run back to
// back between two timestamps, so it includes what must come between them: a barrier in Vulkan, and
// a launch in CUDA.
bool sb_bench_run_trials(sb_bench *bench, const sb_trial *trials, size_t count, sb_error *error);

void sb_bench_print(const sb_bench_results *results);
void sb_bench_print_json(const sb_bench_results *results);
void sb_bench_write_svg(const sb_bench_results *results, FILE *svg);
