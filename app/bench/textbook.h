// The textbook kernel, with its own copy of an RGBA8 panorama.
#pragma once

#include "app/bench/bench.h"

typedef struct sb_textbook {
    sb_cuda *cuda;
    struct {
        void *panorama, *cross;
        int width, height, size;
    } arguments;
    sb_resource *token; // the kernel uses none of the graph's memory, but a pass needs an output
} sb_textbook;

// Fails unless the kernel gives the cube that `job` does, upright and not turned. Destroy the
// textbook even so.
bool sb_textbook_init(sb_textbook *textbook, sb_bench *bench, const sb_image *panorama,
                      sb_cubemap_job job, sb_error *error);
void sb_textbook_destroy(sb_textbook *textbook);

// An sb_trial's `add`; `data` is the sb_textbook.
void sb_textbook_add(sb_graph *graph, const void *data);
