// Which files a plan writes for each input, and whether its options suit them.
#include <stdlib.h>
#include <string.h>

#include "app/claims.h"
#include "app/convert/lighting.h"
#include "app/convert/y4m.h"
#include "image/pattern.h"
#include "image/source.h"
#include "image/unfinished.h"

static bool has_views(const sb_convert_options *options)
{
    return options->target->surface == SB_SURFACE_VIEW;
}

static bool names_levels(const sb_convert_options *options)
{
    return options->target == &sb_convert_specular && strstr(options->output, "{level}");
}

static bool check_levels(const sb_convert_plan *plan, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    if (options->target != &sb_convert_specular)
        return (!options->level_count && options->roughness == SB_CONVERT_AUTO) ||
               sb_fail(error, SB_ERROR_USAGE, "--%s needs --to specular",
                       options->level_count ? "levels" : "roughness");
    if (plan->writes_y4m)
        return sb_convert_level_count(options) == 1 ||
               sb_fail(error, SB_ERROR_USAGE, "Y4M holds one level; give --levels 1");
    if (sb_file_format_is_texture(plan->format))
        return !plan->files_for_levels ||
               sb_fail(error, SB_ERROR_USAGE, "KTX2 and DDS hold every level; leave out {level}");
    return plan->files_for_levels || sb_convert_level_count(options) == 1 ||
           sb_fail(error, SB_ERROR_USAGE, "%u levels need {level} in the output, or .ktx2 or .dds",
                   sb_convert_level_count(options));
}

static bool check_shape(const sb_convert_plan *plan, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    const char *to = options->target->name;
    const bool texture = sb_file_format_is_texture(plan->format), faces = plan->files_for_faces;
    const bool has_layout = options->layout != SB_CONVERT_AUTO;
    const bool cube_file = texture && options->target != &sb_convert_brdf;
    if (options->target->surface != SB_SURFACE_CUBE && (cube_file || faces || has_layout))
        return sb_fail(error, SB_ERROR_USAGE, "%s for cubes, not for --to %s",
                       cube_file ? "KTX2 and DDS are"
                       : faces   ? "{face} is"
                                 : "--layout is",
                       to);
    if (texture && faces)
        return sb_fail(error, SB_ERROR_USAGE, "KTX2 and DDS hold all six faces; leave out {face}");
    if (has_layout && (texture || faces))
        return sb_fail(error, SB_ERROR_USAGE, "--layout does not apply to %s",
                       faces ? "a file for each {face}" : "KTX2 or DDS");
    if (!has_views(options) && (options->look_count || options->fov_degrees > 0))
        return sb_fail(error, SB_ERROR_USAGE, "--%s needs --to view",
                       options->look_count ? "look" : "fov");
    if (options->look_count > 1 && !strstr(options->output, "{view}"))
        return sb_fail(error, SB_ERROR_USAGE, "%u views need {view} in the output",
                       options->look_count);
    return true;
}

static bool check_storage(const sb_convert_plan *plan, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    if (options->mips && !sb_file_format_is_texture(plan->format))
        return sb_fail(error, SB_ERROR_USAGE, "--mips needs a .ktx2 or .dds output");
    if (options->quality && plan->format != SB_FILE_JPEG)
        return sb_fail(error, SB_ERROR_USAGE, "--quality needs a .jpg output");
    if (!sb_file_format_holds(plan->format, options->format))
        return sb_fail(error, SB_ERROR_USAGE, "--format %s needs %s, .ktx2 or .dds output",
                       sb_stored_format_names[options->format],
                       options->format == SB_STORED_RGBA8 ? "a .png, .jpg" : "an .exr");
    return true;
}

bool sb_convert_plan_outputs(sb_convert_plan *plan, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    if (!options->output)
        return sb_fail(error, SB_ERROR_USAGE, "convert needs an output, such as -o cross.png");
    plan->files_for_faces = sb_pattern_has_face(options->output);
    plan->outputs_per_input =
        plan->files_for_faces ? SB_FACE_COUNT : sb_convert_picture_count(options);
    plan->files_for_levels = names_levels(options);
    if (plan->files_for_levels)
        plan->outputs_per_input *= sb_convert_level_count(options);
    return (plan->writes_y4m
                ? sb_y4m_check(options, error)
                : options->target == &sb_convert_harmonics ||
                      sb_file_format_from_path(options->output, &plan->format, error)) &&
           options->target->check(options, error) && check_shape(plan, error) &&
           check_levels(plan, error) && check_storage(plan, error);
}

bool sb_convert_output_is_pattern(const sb_convert_plan *plan)
{
    const sb_convert_options *options = &plan->options;
    return (plan->has_videos && !plan->writes_y4m) || sb_pattern_has_name(options->output) ||
           sb_pattern_has_face(options->output) ||
           (has_views(options) && strstr(options->output, "{view}")) || names_levels(options);
}

// `number` is a view's or a level's. Each of those fields is plain text where it does not apply.
static char *expand(const sb_convert_plan *plan, size_t input, const char *face, const char *number,
                    const char *frame, sb_error *error)
{
    const sb_pattern_field fields[] = {{"{face}", face},
                                       {"{view}", has_views(&plan->options) ? number : NULL},
                                       {"{level}", plan->files_for_levels ? number : NULL},
                                       {"{frame}", plan->has_videos ? frame : NULL},
                                       {0}};
    const char *input_path = plan->inputs.paths[input];
    if (!sb_source_is_six_files(input_path))
        return sb_pattern_expand(plan->options.output, input_path, fields, error);
    char *named = sb_pattern_without_face(input_path, error);
    char *path = named ? sb_pattern_expand(plan->options.output, named, fields, error) : NULL;
    free(named);
    return path;
}

char *sb_convert_output_path(const sb_convert_plan *plan, size_t input, uint32_t output,
                             sb_error *error)
{
    return sb_convert_frame_path(plan, input, 0, output, error);
}

// How many frames there are is not known before the work, so the plan has checked only the first.
static bool check_later_frame(const sb_convert_plan *plan, const char *path, sb_error *error)
{
    const char *trace = plan->options.engine.trace;
    const size_t input_count = sb_path_exists(path) ? plan->inputs.count : 0;
    if (!trace && input_count == 0)
        return true;
    sb_claims claims = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < input_count; i++)
        ok = sb_claims_add_input(&claims, plan->inputs.paths[i], error);
    ok = ok && sb_claims_add_output(&claims, path, error) &&
         sb_claims_add_report(&claims, "the trace", trace, error) &&
         sb_claims_check(&claims, error);
    sb_claims_destroy(&claims);
    return ok;
}

char *sb_convert_frame_path(const sb_convert_plan *plan, size_t input, int64_t frame,
                            uint32_t output, sb_error *error)
{
    char number[16], digits[24];
    snprintf(digits, sizeof digits, "%06lld", (long long)frame);
    snprintf(number, sizeof number, "%u", sb_convert_output_number(plan, output));
    char *path = expand(plan, input, sb_face_names[output % SB_FACE_COUNT], number, digits, error);
    if (!path || frame == 0 || check_later_frame(plan, path, error))
        return path;
    free(path);
    return NULL;
}

char *sb_convert_outputs_in_brief(const sb_convert_plan *plan, size_t input, sb_error *error)
{
    char numbers[24] = "0";
    const uint32_t last = sb_convert_output_number(plan, plan->outputs_per_input - 1);
    if (last > 0)
        snprintf(numbers, sizeof numbers, "{0..%u}", last);
    return expand(plan, input, "{px,nx,py,ny,pz,nz}", numbers, NULL, error);
}

static bool is_finished(const char *path)
{
    return sb_output_exists(path) && !sb_file_is_unfinished(path);
}

bool sb_convert_outputs_exist(const sb_convert_plan *plan, size_t input, int64_t frame)
{
    bool exist = true;
    for (uint32_t output = 0; exist && output < plan->outputs_per_input; output++) {
        sb_error ignored;
        char *path = sb_convert_frame_path(plan, input, frame, output, &ignored);
        exist = path && is_finished(path);
        free(path);
    }
    return exist;
}

bool sb_convert_output_is_kept(const sb_convert_plan *plan, const char *path)
{
    return plan->earlier_count > 0 && is_finished(path);
}
