// What the command line asks of the viewer.
#pragma once

#include "app/engine.h"
#include "app/input.h"
#include "app/view/keys.h"
#include "app/view/stage.h"

typedef struct sb_view_options {
    sb_engine_options engine;
    const char *panorama; // a file, a folder, or NULL for the built-in sky
    sb_input_options input;
    sb_shot shot; // its path is not used
    uint32_t cubes;
    uint32_t face_size; // 0 for sb_natural_face_size
    double spin_degrees_a_second;

    VkExtent2D window;
    double scale; // of the HUD; 0 is the display's
    const char *present_gpu;
    bool headless, no_vsync, no_hud, json;

    uint32_t frames; // 0 is no limit
    const char *screenshot;
    sb_key_script keys;
    struct sb_capture_frames {
        uint32_t first, count;
    } capture;
} sb_view_options;

// What a command line with no options asks for.
sb_view_options sb_view_default_options(void);

enum {
    SB_MAX_CUBES = 3
};

// clang-format off
#define SB_OPTION_CUBES(o) {"cubes", .value = "1..3", .help = "cubes in the ring (2)", .count = &(o).cubes, .min = 1, .max = SB_MAX_CUBES}
#define SB_OPTION_VIEW(index) {"view", .help = "what to show (sky)", .choice = &(index), .choices = sb_view_names}
// clang-format on
