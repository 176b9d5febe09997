// A compiled frame as text, in the order in which it runs.
#include <stdio.h>
#include <string.h>

#include "app/graph/report.h"

typedef struct totals {
    int passes, barriers, transfers;
} totals;

static void print_list(const cJSON *names)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, names)
        printf("%s%s", name->valuestring, name->next ? "|" : "");
    if (!names->child)
        fputs("NONE", stdout);
}

static void print_barrier(const cJSON *barrier, totals *total)
{
    const char *kind = sb_json_text_at(barrier, "kind");
    printf("  %-8s %-17s ", kind, sb_subject_of(barrier).text);
    if (strcmp(kind, "barrier") != 0) {
        puts(strcmp(kind, "acquire") == 0 ? "from CUDA" : "to CUDA");
        total->transfers++;
        return;
    }
    const cJSON *before = sb_json_at(barrier, "before"), *after = sb_json_at(barrier, "after");
    print_list(sb_json_at(before, "stages"));
    fputs(" -> ", stdout);
    print_list(sb_json_at(after, "stages"));
    const char *from = sb_json_text_at(before, "layout"), *to = sb_json_text_at(after, "layout");
    if (from && strcmp(from, to) != 0)
        printf("\n%29slayout %s -> %s", "", from, to);
    putchar('\n');
    total->barriers++;
}

static void print_barriers(const cJSON *barriers, totals *total)
{
    const cJSON *barrier;
    cJSON_ArrayForEach (barrier, barriers)
        print_barrier(barrier, total);
}

static void print_pass(const char *word, const cJSON *pass)
{
    printf("  %-8s %-17s ", word, sb_json_text_at(pass, "name"));
    const cJSON *use;
    cJSON_ArrayForEach (use, sb_json_at(pass, "uses"))
        printf("%s %s%s", sb_json_text_at(use, "access"), sb_subject_of(use).text,
               use->next ? ", " : "\n");
}

static void print_batch(const cJSON *batch, int number, totals *total)
{
    const char *api = sb_api_of(batch, false);
    printf("\nBatch %d: %s\n", number,
           strcmp(api, "CUDA") == 0 ? "in the CUDA stream" : "one submission to the Vulkan queue");
    if (sb_json_int_at(batch, "wait"))
        printf("  %-8s %s's timeline to reach %d\n", "wait for", sb_api_of(batch, true),
               sb_json_int_at(batch, "wait"));
    print_barriers(sb_json_at(batch, "opening"), total);
    const cJSON *pass;
    cJSON_ArrayForEach (pass, sb_json_at(batch, "passes")) {
        print_barriers(sb_json_at(pass, "barriers"), total);
        print_pass("PASS", pass);
        total->passes++;
    }
    print_barriers(sb_json_at(batch, "closing"), total);
    printf("  %-8s %s's timeline with %d\n", "signal", api, sb_json_int_at(batch, "signal"));
}

void sb_print_frame_text(const cJSON *report)
{
    printf("Frame %d of skybridge view --path %s --cubes %d --view %s\n"
           "Only the PASS lines are declared. The frame graph derives the rest.\n",
           sb_json_int_at(report, "frame"), sb_json_text_at(report, "path"),
           sb_json_int_at(report, "cubes"), sb_json_text_at(report, "view"));
    totals total = {0};
    int batches = 0;
    const cJSON *item, *culled = sb_json_at(report, "culled");
    cJSON_ArrayForEach (item, sb_json_at(report, "batches"))
        print_batch(item, ++batches, &total);
    if (culled->child)
        puts("\nLeft out, as nothing reads what they write");
    cJSON_ArrayForEach (item, culled)
        print_pass("culled", item);
    printf("\n%d %s, %d passes, %d barriers, %d ownership transfers, %d passes culled\n", batches,
           batches == 1 ? "batch" : "batches", total.passes, total.barriers, total.transfers,
           cJSON_GetArraySize(culled));
}
