#include <math.h>
#include <string.h>

#include "app/bench/bench.h"
#include "base/text.h"
#include "passes/materials.h"

enum {
    LINE_WIDTH = 96
};

static void print_untrusted(const char *text)
{
    char copy[1024];
    snprintf(copy, sizeof copy, "%s", text);
    sb_text_make_printable(copy);
    fputs(copy, stdout);
}

static void print_cell(sb_stat stat, int width)
{
    if (stat.count)
        printf(" %*.*f", width, stat.median < 1000, stat.median);
    else
        printf(" %*s", width, "-");
}

static void print_setup(const sb_bench_results *r)
{
    print_untrusted(r->device);
    fputs(", ", stdout);
    print_untrusted(r->driver);
    if (r->cuda_version)
        printf(", CUDA %d.%d", r->cuda_version / 1000, r->cuda_version % 1000 / 10);
    printf(
        "\nTimes are medians of %u interleaved rounds, in µs; ± is half the interquartile range.\n",
        r->rounds);
    for (int path = 0; path < SB_PATH_COUNT; path++) {
        if (r->missing[path].status == SB_OK)
            continue;
        printf("Missing: %s (", sb_path_names[path]);
        print_untrusted(r->missing[path].message);
        puts(")");
    }
}

static void print_pacing(const sb_bench_results *r, sb_pacing pacing)
{
    printf("\n%s\n  %-17s %8s %6s %8s %8s %8s %8s %9s = kernels + hand-off\n",
           sb_pacings[pacing].text, "", "frame", "±", "p99", "latency", "CPU", "fill", "overhead");
    for (sb_variant variant = 0; variant < SB_VARIANT_COUNT; variant++) {
        const sb_frame_result *f = &r->frames[pacing][variant];
        if (!f->frame.count)
            continue;
        printf("  %-17s", sb_variants[variant].label.text);
        print_cell(f->frame, 8);
        print_cell((sb_stat){f->frame.spread, .count = 1}, 5);
        print_cell((sb_stat){f->p99, .count = 1}, 8);
        print_cell(f->latency, 8);
        print_cell(f->cpu, 8);
        print_cell(f->fill, 8);
        const sb_overhead overhead = sb_bench_overhead(r, pacing, variant);
        if (overhead.known)
            printf(" %+9.1f %+9.1f %+10.1f", overhead.total, overhead.kernels, overhead.handoff);
        putchar('\n');
    }
}

static void print_frames(const sb_bench_results *r)
{
    printf("\nA frame fills six %u faces from %ux%u %s (", r->face_size, r->panorama.width,
           r->panorama.height, sb_bench_format_name(r->panorama.format));
    print_untrusted(r->panorama_name ? r->panorama_name : "white noise");
    printf(") and draws a %ux%u skybox.\n", r->picture_width, r->picture_height);
    const sb_frame_result *one = &r->frames[SB_PACING_QUEUE_FULL][SB_VARIANT_CUDA_1];
    if (one->frame.count)
        printf(
            "Overhead is over glsl, or over no fill for the empty kernel. With one cube the GPU\n"
            "idles for %.0f µs going from Vulkan to CUDA, and for %.0f coming back.\n",
            one->to_cuda.median, one->to_vulkan.median);
    for (sb_pacing pacing = 0; pacing < SB_PACING_COUNT; pacing++)
        print_pacing(r, pacing);
}

static void print_fills(const sb_bench_results *r)
{
    printf("\nThe fill alone %34s %26s\n  %-13s %8s", "upright", "tilted", "", "copy");
    for (int i = 0; i < 2 * SB_PATH_COUNT; i++)
        printf(" %8s", sb_path_names[i % SB_PATH_COUNT]);
    printf(" %9s\n", "textbook");
    for (const sb_fill_result *f = r->fills; f < r->fills + r->fill_count; f++) {
        printf("  %-8s %4u", sb_bench_format_name(f->format), f->size);
        print_cell(f->copy, 8);
        for (int i = 0; i < 2 * SB_PATH_COUNT; i++)
            print_cell(f->fill[i % SB_PATH_COUNT][i / SB_PATH_COUNT], 8);
        print_cell(f->textbook, 9);
        putchar('\n');
    }
}

static void print_groups(const sb_bench_results *r)
{
    printf("\nThread groups at %u\n  %-13s", r->main_size, "");
    for (size_t i = 0; i < SB_BENCH_GROUPS; i++) {
        char name[32];
        snprintf(name, sizeof name, "%ux%u", sb_bench_groups[i].width, sb_bench_groups[i].height);
        printf(" %8s", name);
    }
    putchar('\n');
    for (const sb_fill_result *f = r->fills; f < r->fills + r->fill_count; f++) {
        for (int path = 0; path < SB_PATH_COUNT; path++) {
            if (!f->groups[path][0].count)
                continue;
            printf("  %-8s %4s", sb_bench_format_name(f->format), sb_path_names[path]);
            for (size_t i = 0; i < SB_BENCH_GROUPS; i++)
                print_cell(f->groups[path][i], 8);
            putchar('\n');
        }
    }
}

static void print_list(const sb_label *labels, const sb_stat *stats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!stats[i].count)
            continue;
        printf("  %-36s", labels[i].text);
        print_cell(stats[i], 8);
        if (stats[i].count > 1)
            printf(" ± %.1f\n", stats[i].spread);
        else
            puts(" (once)");
    }
}

static void print_ratios(const sb_bench_results *r)
{
    sb_ratio ratios[SB_RATIO_COUNT];
    sb_bench_ratios(r, ratios);
    const char *heading = "\nRatios\n";
    for (size_t i = 0; i < SB_RATIO_COUNT; i++) {
        if (isnan(ratios[i].value))
            continue;
        printf("%s  %-44s %.3f\n", heading, ratios[i].label.text, ratios[i].value);
        heading = "";
    }
}

static void print_wrapped(const char *text)
{
    while (*text) {
        size_t length = SB_MIN(strlen(text), LINE_WIDTH);
        while (text[length] && text[length] != ' ')
            length--;
        printf("%.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void sb_bench_print(const sb_bench_results *r)
{
    print_setup(r);
    if (r->fill_count) {
        print_fills(r);
        print_groups(r);
    }
    if (r->histograms[0].count)
        printf("\nLuminance histogram of %ux%u\n", r->picture_width, r->picture_height);
    print_list(sb_bench_histograms, r->histograms, SB_BENCH_HISTOGRAMS);
    if (r->lighting[SB_PATH_GLSL].count)
        printf("\nGGX filter: %u levels of a %u cube\n", sb_materials_specular.level_count,
               sb_materials_specular.size);
    print_list(sb_bench_paths, r->lighting, SB_PATH_COUNT);
    if (r->transfer_bytes)
        printf("\nAround a kernel; transfers are of %.0f MB\n", (double)r->transfer_bytes / 1e6);
    else if (r->host[SB_COST_VULKAN_START].count)
        puts("\nAround a kernel");
    print_list(sb_host_costs, r->host, SB_COST_COUNT);
    if (r->frames[SB_PACING_QUEUE_FULL][SB_VARIANT_GLSL].frame.count)
        print_frames(r);
    print_ratios(r);

    char advice[512];
    sb_bench_advice(r, advice, sizeof advice);
    putchar('\n');
    print_wrapped(advice);
}
