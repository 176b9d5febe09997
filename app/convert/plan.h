// What skybridge convert has been asked to do, checked before any work.
#pragma once

#include "app/convert/target.h"
#include "base/file.h"
#include "image/cube.h"

// By sb_filter, and ending with NULL.
extern const char *const sb_convert_filter_names[];

typedef struct sb_convert_plan {
    sb_convert_options options;
    sb_file_format format;
    bool has_videos, writes_y4m; // with Y4M, `format` means nothing
    bool files_for_faces, files_for_levels;
    uint32_t outputs_per_input; // 1, or one for each view, or for each level and face
    sb_path_list inputs;
    size_t ignored_count; // files in folders that are no pictures
    size_t texture_count; // KTX2 and DDS files that lie beside other pictures
    size_t earlier_count; // outputs of an earlier run, which --skip-existing left out of the inputs
} sb_convert_plan;

// Which view or level an output holds.
static inline uint32_t sb_convert_output_number(const sb_convert_plan *plan, uint32_t output)
{
    return plan->files_for_faces ? output / SB_FACE_COUNT : output;
}

// Expands folders. Refuses options that do not go together, two inputs that would share an output,
// and an output that is an input. Destroy the plan even if this fails.
bool sb_convert_plan_init(sb_convert_plan *plan, const sb_convert_options *options,
                          const sb_operands *operands, sb_error *error);
void sb_convert_plan_destroy(sb_convert_plan *plan);

// video_inputs.c: lists the inputs if they are videos, and otherwise leaves them alone.
bool sb_convert_plan_videos(sb_convert_plan *plan, const sb_operands *operands, sb_error *error);

// outputs.c: fills in the format and the number of outputs, or refuses the options.
bool sb_convert_plan_outputs(sb_convert_plan *plan, sb_error *error);

// outputs.c: whether the output holds a field that will be replaced.
bool sb_convert_output_is_pattern(const sb_convert_plan *plan);

// outputs.c: the path of one of an input's outputs (for a video, of its first frame), the same for
// any frame, and all of them as a shell would write them. Release each with free. A later frame's
// is refused if it leads to an input.
char *sb_convert_output_path(const sb_convert_plan *plan, size_t input, uint32_t output,
                             sb_error *error);
char *sb_convert_frame_path(const sb_convert_plan *plan, size_t input, int64_t frame,
                            uint32_t output, sb_error *error);
char *sb_convert_outputs_in_brief(const sb_convert_plan *plan, size_t input, sb_error *error);

// outputs.c: whether all of an input's outputs are there and whole; for a video, one frame's.
bool sb_convert_outputs_exist(const sb_convert_plan *plan, size_t input, int64_t frame);

// outputs.c: what a resumed batch took for an earlier output might be a panorama, so it is never
// written.
bool sb_convert_output_is_kept(const sb_convert_plan *plan, const char *path);
