// What skybridge bench finds. Times are in microseconds.
#pragma once

#include "passes/cubemap.h"

// A median, and half the distance between the quartiles. `count` is 0 for what was not measured.
typedef struct sb_stat {
    double median, spread;
    uint32_t count;
} sb_stat;

// Both sort `values`.
sb_stat sb_stat_of(double *values, uint32_t count);
double sb_percentile(double *values, uint32_t count, double percent);

typedef enum sb_pacing {
    SB_PACING_QUEUE_FULL,
    SB_PACING_ONE_AT_A_TIME, // each frame finishes before the next is submitted; none is presented
    SB_PACING_MID_FRAME,     // the queue is full, but the fill needs a Vulkan pass of its own frame
    SB_PACING_COUNT,
} sb_pacing;

typedef enum sb_variant {
    SB_VARIANT_GLSL,
    SB_VARIANT_INLINE,
    SB_VARIANT_CUDA_1,
    SB_VARIANT_CUDA_2,
    SB_VARIANT_CUDA_3,
    SB_VARIANT_CPU_WAITS,
    SB_VARIANT_NO_FILL, // these two cross-check the hand-off
    SB_VARIANT_EMPTY_KERNEL,
    SB_VARIANT_COUNT,
} sb_variant;

typedef struct sb_label {
    const char *key;  // in JSON
    const char *text; // for people
} sb_label;

typedef struct sb_variant_info {
    sb_label label;
    sb_path path;
    uint32_t cubes;
} sb_variant_info;

extern const sb_label sb_pacings[SB_PACING_COUNT];
extern const sb_variant_info sb_variants[SB_VARIANT_COUNT];

typedef struct sb_frame_result {
    sb_stat frame, cpu; // from runs without timers
    sb_stat latency, fill;
    sb_stat to_cuda, to_vulkan; // the GPU's idle time at each change of API
    double p99;
} sb_frame_result;

enum {
    SB_BENCH_MAX_SIZES = 5,
    SB_BENCH_GROUPS = 5,
    SB_BENCH_HISTOGRAMS = 3
};

extern const VkExtent2D sb_bench_groups[SB_BENCH_GROUPS];
extern const sb_label sb_bench_paths[SB_PATH_COUNT];
extern const sb_label sb_bench_histograms[SB_BENCH_HISTOGRAMS];

typedef struct sb_fill_result {
    uint32_t size;
    sb_pixel_format format;
    sb_stat copy, textbook;
    sb_stat fill[SB_PATH_COUNT][2];                 // upright, tilted
    sb_stat groups[SB_PATH_COUNT][SB_BENCH_GROUPS]; // upright; at the main size only
} sb_fill_result;

typedef enum sb_host_cost {
    SB_COST_VULKAN_START,
    SB_COST_CUDA_DRIVER,
    SB_COST_CUDA_CONTEXT,
    SB_COST_MODULE_MACHINE_CODE,
    SB_COST_MODULE_PTX,
    SB_COST_MODULE_INLINE,
    SB_COST_LAUNCH,
    SB_COST_UPLOAD_PAGEABLE,
    SB_COST_UPLOAD_PINNED,
    SB_COST_DOWNLOAD_PAGEABLE,
    SB_COST_DOWNLOAD_PINNED,
    SB_COST_GRAPH_DECLARE,
    SB_COST_GRAPH_COMPILE,
    SB_COST_COUNT,
} sb_host_cost;

extern const sb_label sb_host_costs[SB_COST_COUNT];

typedef struct sb_bench_results {
    char device[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    char driver[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
    int cuda_version;
    sb_error missing[SB_PATH_COUNT];       // SB_OK for a path that was measured
    double from_glsl_codes[SB_PATH_COUNT]; // the mean difference of its cube

    const char *panorama_name; // NULL for white noise
    sb_image panorama;         // without pixels
    uint32_t face_size, picture_width, picture_height;
    uint32_t main_size; // of the fills that the ratios and the group shapes use
    uint32_t rounds;
    size_t transfer_bytes;

    sb_frame_result frames[SB_PACING_COUNT][SB_VARIANT_COUNT];
    sb_stat two_switches; // between bare CUDA contexts
    sb_fill_result fills[2 * SB_BENCH_MAX_SIZES];
    uint32_t fill_count;
    sb_stat histograms[SB_BENCH_HISTOGRAMS];
    sb_stat lighting[SB_PATH_COUNT];
    sb_stat host[SB_COST_COUNT];
} sb_bench_results;

// What a variant's frame costs over its baseline: glsl, or no fill for the empty kernel.
typedef struct sb_overhead {
    bool known;
    double total, kernels, handoff;
} sb_overhead;

sb_overhead sb_bench_overhead(const sb_bench_results *results, sb_pacing pacing,
                              sb_variant variant);

typedef struct sb_ratio {
    sb_label label;
    double value; // NAN if a side was not measured
} sb_ratio;

enum {
    SB_RATIO_COUNT = 8
};
void sb_bench_ratios(const sb_bench_results *results, sb_ratio ratios[SB_RATIO_COUNT]);

// One sentence on which path to take on this GPU.
void sb_bench_advice(const sb_bench_results *results, char *text, size_t size);

const char *sb_bench_format_name(sb_pixel_format format);
