// What the examples share: the command line, the device, a sky, and a window or a saved picture.
#pragma once

#include "passes/tonemap.h"
#include "window/camera.h"

typedef struct demo_setup {
    sb_graph *graph;
    VkExtent3D size;      // of the picture
    sb_executor executor; // that --path chose for kernels
} demo_setup;

typedef struct demo_frame {
    sb_graph *graph;
    sb_skybox_job skybox;   // lacks only its target
    sb_tonemap_job tonemap; // lacks only its scene
    float step_seconds;     // since the last frame
} demo_frame;

typedef struct demo_desc {
    const char *about; // for --help
    sb_camera camera;  // at first
    bool either_path;  // offer --path

    // `destroy` is called even if `create` fails. Both are called again when the window is resized.
    bool (*create)(const demo_setup *setup, sb_error *error);
    void (*destroy)(void);
    // Adds a frame's passes, which end with the tone map.
    void (*declare)(const demo_frame *frame);
} demo_desc;

// The whole of main.
int demo_run(const demo_desc *desc, int argc, char **argv);
