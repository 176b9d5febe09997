// One video through skybridge convert. Each frame becomes a panorama on the GPU, and from there on
// is a picture like any other.
#pragma once

#include <stdatomic.h>

#include "app/convert/gpu.h"
#include "app/convert/reel.h"
#include "app/convert/report.h"
#include "passes/planes.h"

typedef struct sb_footage {
    sb_convert_gpu *gpu;
    sb_convert_report *report; // for the progress bar
    sb_video *video;
    sb_convert_job job; // what all frames have in common; its error is the first damage
    sb_trace *trace;

    sb_planes_feed feed;
    sb_reel reel;
    sb_y4m y4m;
    sb_resource *packed; // Y4M's planes
    bool was_resized, was_uneven;

    atomic_uint_fast64_t skipped_count; // of frames whose outputs exist
    uint64_t written_count;
} sb_footage;

// Takes footage with its first five fields filled in, and frees what it makes. Damage is no
// failure.
bool sb_footage_convert(sb_footage *footage, sb_error *error);
