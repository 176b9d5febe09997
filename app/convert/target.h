// What --to can make. A target says what its result will be, and adds the passes that make it from
// a source that is on the GPU already.
#pragma once

#include "app/convert/options.h"
#include "passes/projection.h"

// One source, and what is made of it. The images have no pixels.
typedef struct sb_convert_task {
    sb_image source;
    bool from_cube;         // the source holds six faces, as px nx py above ny pz nz
    uint32_t stored_levels; // that decoding leaves in host memory; 0 if the source is not there

    // A target's `describe` fills these in.
    sb_image result; // a face of level 0, or a picture
    uint32_t level_count;
    sb_filter filter;
    bool is_copy; // the decoded faces are the result, so no GPU is needed
} sb_convert_task;

// What may change from one frame to the next.
typedef struct sb_convert_frame {
    sb_graph *graph;
    sb_path path;
    sb_resource *source;
    sb_alpha alpha; // of the source
    float rim;      // likewise: see sb_sampling_desc
    sb_rotation rotation;
    uint32_t picture; // which of the source's results, asked for from the last to the first
} sb_convert_frame;

// Where the passes leave a result: the task's levels are this image's mips, from `first_mip`.
typedef struct sb_convert_result {
    sb_resource *image;
    uint32_t first_mip;
} sb_convert_result;

typedef struct sb_convert_target {
    const char *name;
    sb_surface surface;

    // Refuses options that the target cannot follow.
    bool (*check)(const sb_convert_options *options, sb_error *error);
    sb_convert_task (*describe)(const sb_convert_options *options, sb_convert_task task);

    // `state` is zeroed memory of `state_bytes`, kept for as long as the tasks are alike. It is
    // destroyed even if `init` fails.
    size_t state_bytes;
    bool (*init)(void *state, sb_graph *graph, const sb_convert_options *options,
                 const sb_convert_task *task, sb_error *error);
    void (*destroy)(void *state);
    sb_convert_result (*add_passes)(void *state, const sb_convert_options *options,
                                    const sb_convert_frame *frame);

    bool is_lighting; // its values are far from its source's
} sb_convert_target;

// The first is the default.
enum {
    SB_CONVERT_TARGET_COUNT = 6
};
extern const sb_convert_target *const sb_convert_targets[SB_CONVERT_TARGET_COUNT];

// How many results one source gives: one for each --look, and otherwise one.
static inline uint32_t sb_convert_picture_count(const sb_convert_options *options)
{
    return SB_MAX(options->look_count, 1);
}

// Of one result, with all its faces and levels.
size_t sb_convert_result_bytes(const sb_convert_options *options, const sb_convert_task *task);

// Whether --size is absent, or a square of at most `max_size`.
bool sb_convert_size_is_square(const sb_convert_options *options, uint32_t max_size);
