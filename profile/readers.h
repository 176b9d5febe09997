// What the readers of each format share. Each adds events in any order to a zeroed capture.
#pragma once

#include "profile/capture.h"

#define SB_CAPTURE_ADVICE                                                                        \
    "record with `skybridge --trace FILE.json`, or with `nsys profile --trace cuda,nvtx,vulkan " \
    "--vulkan-gpu-workload individual --export sqlite`"

bool sb_read_trace(sb_capture *capture, sb_blob json, sb_error *error);
bool sb_read_nsys(sb_capture *capture, const char *sqlite_path, sb_error *error);

// Sorts the events, and works out what follows from them. Fails if there is no GPU work.
bool sb_capture_finish(sb_capture *capture, sb_error *error);

// Appends a lane, and gives its index.
bool sb_capture_add_lane(sb_capture *capture, sb_lane lane, const char *name, uint32_t *index,
                         sb_error *error);

// Finds the GPU, or adds it. The pointer lasts until the next call.
sb_capture_gpu *sb_capture_add_gpu(sb_capture *capture, uint32_t id, const char *name,
                                   sb_error *error);

// For qsort, on periods or on anything whose first member is one.
int sb_compare_periods(const void *left, const void *right);
void sb_events_sort(sb_events *events);
