// The viewer while it runs.
#pragma once

#include "app/view/options.h"

enum {
    SB_MAX_EXPOSURE_STOPS = 40
};

typedef struct sb_viewer {
    const sb_view_options *options;
    sb_trace *trace;
    sb_engine *engine;
    sb_loader loader;
    sb_panorama panorama; // kept, to upload again should CUDA fail
    sb_stage stage;

    // What the keys change.
    sb_shot shot;
    uint32_t cubes, face_size; // as in the options
    bool spinning, quit;

    uint32_t frame;  // how many have been submitted
    size_t next_key; // in the script
    bool capturing;
} sb_viewer;

// From start-up to exit.
bool sb_viewer_run(const sb_view_options *options, sb_error *error);

// Does what the key does, between frames.
void sb_viewer_press(sb_viewer *viewer, sb_key key);
