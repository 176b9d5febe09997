// What was not measured is left out, except for a ratio, which is null.
#include <math.h>

#include "app/bench/bench.h"
#include "app/console.h"

static void add_rounded(cJSON *object, const char *key, double value)
{
    cJSON_AddNumberToObject(object, key, round(value * 1e4) / 1e4);
}

static void add_stat(cJSON *object, const char *key, sb_stat stat)
{
    if (!stat.count)
        return;
    cJSON *item = cJSON_AddObjectToObject(object, key);
    add_rounded(item, "median_us", stat.median);
    add_rounded(item, "spread_us", stat.spread);
    cJSON_AddNumberToObject(item, "samples", stat.count);
}

static void add_list(cJSON *report, const char *key, const sb_label *labels, const sb_stat *stats,
                     size_t count)
{
    cJSON *list = cJSON_AddObjectToObject(report, key);
    for (size_t i = 0; i < count; i++)
        add_stat(list, labels[i].key, stats[i]);
}

static void add_setup(cJSON *report, const sb_bench_results *r)
{
    sb_json_add_text(report, "device", r->device);
    sb_json_add_text(report, "driver", r->driver);
    if (r->cuda_version)
        cJSON_AddNumberToObject(report, "cuda_version", r->cuda_version);

    cJSON *settings = cJSON_AddObjectToObject(report, "settings");
    sb_json_add_text(settings, "panorama", r->panorama_name ? r->panorama_name : "white noise");
    cJSON_AddNumberToObject(settings, "panorama_width", r->panorama.width);
    cJSON_AddNumberToObject(settings, "panorama_height", r->panorama.height);
    cJSON_AddStringToObject(settings, "format", sb_bench_format_name(r->panorama.format));
    cJSON_AddNumberToObject(settings, "face_size", r->face_size);
    cJSON_AddNumberToObject(settings, "ratio_face_size", r->main_size);
    cJSON_AddNumberToObject(settings, "picture_width", r->picture_width);
    cJSON_AddNumberToObject(settings, "picture_height", r->picture_height);
    cJSON_AddNumberToObject(settings, "rounds", r->rounds);
    cJSON_AddNumberToObject(settings, "transfer_bytes", (double)r->transfer_bytes);

    cJSON *paths = cJSON_AddObjectToObject(report, "paths");
    for (int i = 0; i < SB_PATH_COUNT; i++) {
        cJSON *path = cJSON_AddObjectToObject(paths, sb_path_names[i]);
        cJSON_AddBoolToObject(path, "available", r->missing[i].status == SB_OK);
        if (r->missing[i].status == SB_OK)
            add_rounded(path, "mean_codes_from_glsl", r->from_glsl_codes[i]);
        else
            sb_json_add_text(path, "reason", r->missing[i].message);
    }
}

static void add_frame(cJSON *pacing, const char *key, const sb_frame_result *f,
                      sb_overhead overhead)
{
    if (!f->frame.count)
        return;
    cJSON *item = cJSON_AddObjectToObject(pacing, key);
    add_stat(item, "frame", f->frame);
    add_rounded(item, "p99_us", f->p99);
    add_stat(item, "latency", f->latency);
    add_stat(item, "cpu", f->cpu);
    add_stat(item, "fill", f->fill);
    add_stat(item, "gap_to_cuda", f->to_cuda);
    add_stat(item, "gap_to_vulkan", f->to_vulkan);
    if (overhead.known) {
        add_rounded(item, "overhead_us", overhead.total);
        add_rounded(item, "kernel_difference_us", overhead.kernels);
        add_rounded(item, "handoff_us", overhead.handoff);
    }
}

static void add_fill(cJSON *fills, const sb_fill_result *f)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(fills, item);
    cJSON_AddNumberToObject(item, "face_size", f->size);
    cJSON_AddStringToObject(item, "format", sb_bench_format_name(f->format));
    add_stat(item, "copy", f->copy);
    add_stat(item, "textbook", f->textbook);
    for (int p = 0; p < SB_PATH_COUNT; p++) {
        if (!f->fill[p][0].count)
            continue;
        cJSON *path = cJSON_AddObjectToObject(item, sb_path_names[p]);
        add_stat(path, "upright", f->fill[p][0]);
        add_stat(path, "tilted", f->fill[p][1]);
        cJSON *groups = f->groups[p][0].count ? cJSON_AddObjectToObject(path, "groups") : NULL;
        for (size_t i = 0; groups && i < SB_BENCH_GROUPS; i++) {
            char name[32];
            snprintf(name, sizeof name, "%ux%u", sb_bench_groups[i].width,
                     sb_bench_groups[i].height);
            add_stat(groups, name, f->groups[p][i]);
        }
    }
}

void sb_bench_print_json(const sb_bench_results *r)
{
    cJSON *report = cJSON_CreateObject();
    add_setup(report, r);

    cJSON *frames = cJSON_AddObjectToObject(report, "frames");
    for (sb_pacing p = 0; p < SB_PACING_COUNT; p++) {
        cJSON *pacing = cJSON_AddObjectToObject(frames, sb_pacings[p].key);
        for (sb_variant v = 0; v < SB_VARIANT_COUNT; v++)
            add_frame(pacing, sb_variants[v].label.key, &r->frames[p][v],
                      sb_bench_overhead(r, p, v));
    }
    add_stat(report, "two_switches", r->two_switches);
    cJSON *fills = cJSON_AddArrayToObject(report, "fills");
    for (uint32_t i = 0; i < r->fill_count; i++)
        add_fill(fills, &r->fills[i]);
    add_list(report, "histogram", sb_bench_histograms, r->histograms, SB_BENCH_HISTOGRAMS);
    add_list(report, "lighting", sb_bench_paths, r->lighting, SB_PATH_COUNT);
    add_list(report, "host", sb_host_costs, r->host, SB_COST_COUNT);

    sb_ratio ratios[SB_RATIO_COUNT];
    sb_bench_ratios(r, ratios);
    cJSON *object = cJSON_AddObjectToObject(report, "ratios");
    for (size_t i = 0; i < SB_RATIO_COUNT; i++)
        add_rounded(object, ratios[i].label.key, ratios[i].value);

    char advice[512];
    sb_bench_advice(r, advice, sizeof advice);
    cJSON_AddStringToObject(report, "advice", advice);
    sb_json_print(report);
}
