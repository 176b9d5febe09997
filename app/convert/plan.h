// What skybridge convert has been asked to do, checked before any work.
#pragma once

#include "app/engine.h"
#include "app/input.h"
#include "base/file.h"
#include "image/cube.h"

enum {
    SB_CONVERT_AUTO = -1
};

// By sb_filter, and ending with NULL.
extern const char *const sb_convert_filter_names[];

typedef struct sb_convert_options {
    const char *output; // a pattern
    int layout;         // an sb_layout, or SB_CONVERT_AUTO
    int filter;         // an sb_filter, or SB_CONVERT_AUTO
    uint32_t size;      // 0 for a quarter of the width
    uint32_t quality;   // 0 for the default
    bool mips, skip_existing, json;
    sb_input_options input;
    sb_rotation rotation;
    sb_engine_options engine;
} sb_convert_options;

typedef struct sb_convert_plan {
    sb_convert_options options;
    sb_file_format format;
    uint32_t outputs_per_input; // 1, or one for each face
    sb_path_list inputs;
    size_t ignored_count; // files in folders that are no pictures
    size_t earlier_count; // outputs of an earlier run, which --skip-existing left out of the inputs
} sb_convert_plan;

// Expands folders. Refuses options that do not go together, two inputs that would share an output,
// and an output that is an input. Destroy the plan even if this fails.
bool sb_convert_plan_init(sb_convert_plan *plan, const sb_convert_options *options,
                          const sb_operands *operands, sb_error *error);
void sb_convert_plan_destroy(sb_convert_plan *plan);

// The path of one of an input's outputs. Release with free.
char *sb_convert_output_path(const sb_convert_plan *plan, size_t input, uint32_t output,
                             sb_error *error);
