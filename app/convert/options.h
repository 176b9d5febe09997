// skybridge convert's command line, once parsed.
#pragma once

#include <string.h>

#include "app/camera_options.h"
#include "app/engine.h"
#include "app/input.h"
#include "image/layout.h"
#include "image/write.h"

enum {
    SB_CONVERT_AUTO = -1
};

typedef struct sb_convert_options {
    const char *output; // a pattern
    const struct sb_convert_target *target;
    int layout;             // an sb_layout, or SB_CONVERT_AUTO
    int filter;             // an sb_filter, or SB_CONVERT_AUTO
    uint32_t width, height; // 0 for the target's default; --size N leaves the height so
    uint32_t quality;       // 0 for the default
    uint32_t level_count;   // likewise
    uint32_t every;         // of a video's frames; 0 for all
    int roughness;          // an sb_roughness_map, or SB_CONVERT_AUTO
    sb_stored_format format;
    sb_exposure exposure;
    sb_rotation *looks; // each view's camera
    uint32_t look_count;
    double fov_degrees; // 0 for the default
    bool mips, skip_existing, json;
    sb_input_options input;
    sb_rotation rotation;
    sb_engine_options engine;
} sb_convert_options;

// Whether the output is Y4M on standard output.
static inline bool sb_convert_is_piped(const sb_convert_options *options)
{
    return strcmp(options->output, "-") == 0;
}

static inline sb_layout sb_convert_layout(const sb_convert_options *options)
{
    return options->layout == SB_CONVERT_AUTO ? SB_LAYOUT_CROSS : (sb_layout)options->layout;
}
