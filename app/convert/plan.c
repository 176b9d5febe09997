#include "app/convert/plan.h"

#include <stdlib.h>
#include <string.h>

#include "app/claims.h"
#include "app/convert/lighting.h"
#include "base/path.h"
#include "base/text.h"
#include "image/pattern.h"
#include "image/read.h"
#include "video/video.h"

const char *const sb_convert_filter_names[] = {
    [SB_FILTER_BILINEAR] = "bilinear",
    [SB_FILTER_NEAREST] = "nearest",
    [SB_FILTER_BICUBIC] = "bicubic",
    [SB_FILTER_AREA] = "area",
    NULL,
};

static bool add_folder(sb_convert_plan *plan, const char *folder, sb_error *error)
{
    const size_t count_before = plan->inputs.count;
    sb_path_list files = {0};
    bool ok = sb_path_list_add_folder(&files, folder, error);
    // Beside other pictures, a texture was probably made from one, and would share its {name}.
    bool has_others = false, has_videos = false;
    for (size_t i = 0; !has_others && i < files.count; i++)
        has_others = !sb_path_is_texture(files.paths[i]) && sb_image_is_picture(files.paths[i]);
    for (size_t i = 0; ok && i < files.count; i++) {
        has_videos |= sb_video_has_extension(files.paths[i]);
        if (!sb_image_is_picture(files.paths[i]))
            plan->ignored_count++;
        else if (has_others && sb_path_is_texture(files.paths[i]))
            plan->texture_count++;
        else
            ok = sb_path_list_add(&plan->inputs, files.paths[i], error);
    }
    sb_path_list_free(&files);
    return ok && (plan->inputs.count > count_before ||
                  sb_fail(error, SB_ERROR_IO, "there is no picture in the folder %s%s", folder,
                          has_videos ? "; its videos need {frame} in the output" : ""));
}

static bool list_claims(const sb_convert_plan *plan, sb_claims *claims, sb_error *error)
{
    bool ok = true;
    for (size_t input = 0; ok && input < plan->inputs.count; input++) {
        ok = sb_claims_add_input(claims, plan->inputs.paths[input], error);
        for (uint32_t output = 0; ok && output < plan->outputs_per_input; output++) {
            char *path = sb_convert_output_path(plan, input, output, error);
            ok = path &&
                 (sb_convert_is_piped(&plan->options) || sb_claims_add_output(claims, path, error));
            free(path);
        }
    }
    return ok && sb_claims_add_report(claims, "the trace", plan->options.engine.trace, error);
}

// Where outputs go beside the inputs, a batch that is resumed is given its own outputs too.
static bool leave_out_earlier_outputs(sb_convert_plan *plan, sb_error *error)
{
    sb_path_list *inputs = &plan->inputs;
    sb_claims claims = {0};
    bool *is_output = sb_allocate(inputs->count, sizeof *is_output, error);
    const bool ok = is_output && list_claims(plan, &claims, error);
    if (ok) {
        sb_claims_mark_outputs_among_inputs(&claims, is_output);
        size_t kept = 0;
        for (size_t i = 0; i < inputs->count; i++) {
            if (is_output[i])
                free(inputs->paths[i]);
            else
                inputs->paths[kept++] = inputs->paths[i];
        }
        plan->earlier_count = inputs->count - kept;
        inputs->count = kept;
    }
    sb_claims_destroy(&claims);
    free(is_output);
    return ok;
}

static bool check_collisions(sb_convert_plan *plan, sb_error *error)
{
    sb_claims claims = {
        .advice = sb_pattern_has_name(plan->options.output) ? NULL : "; put {name} in the output"};
    const bool ok = (!plan->options.skip_existing || leave_out_earlier_outputs(plan, error)) &&
                    list_claims(plan, &claims, error) && sb_claims_check(&claims, error);
    sb_claims_destroy(&claims);
    return ok;
}

// A pattern's folders are made as they are needed. A plain path's missing folder is likely a typo.
static bool check_folder(const sb_convert_plan *plan, sb_error *error)
{
    const char *output = plan->options.output;
    if (sb_convert_output_is_pattern(plan))
        return true;
    char *folder = sb_text_format(error, "%.*s", (int)(sb_path_name(output) - output), output);
    const bool ok = folder && (!*folder || sb_path_is_folder(folder) ||
                               sb_fail(error, SB_ERROR_IO, "cannot write %s: there is no folder %s",
                                       output, folder));
    free(folder);
    return ok;
}

// The table has no input. A name stands in for one, so that it is a job like any other.
static bool check_operands(sb_convert_plan *plan, const sb_operands *operands, sb_error *error)
{
    if (plan->options.target != &sb_convert_brdf)
        return operands->count > 0 ||
               sb_fail(error, SB_ERROR_USAGE,
                       "a file is missing; usage: skybridge convert INPUT... -o OUTPUT [OPTIONS]");
    if (operands->count > 0)
        return sb_fail(error, SB_ERROR_USAGE, "--to brdf takes no input: it suits every sky");
    return sb_path_list_add(&plan->inputs, "brdf", error);
}

bool sb_convert_plan_init(sb_convert_plan *plan, const sb_convert_options *options,
                          const sb_operands *operands, sb_error *error)
{
    *plan = (sb_convert_plan){.options = *options};
    if (!check_operands(plan, operands, error) || !sb_convert_plan_videos(plan, operands, error) ||
        !sb_convert_plan_outputs(plan, error))
        return false;
    for (int i = 0; !plan->has_videos && i < operands->count; i++) {
        const char *path = operands->words[i];
        if (!(sb_path_is_folder(path) ? add_folder(plan, path, error)
                                      : sb_path_list_add(&plan->inputs, path, error)))
            return false;
    }
    return check_collisions(plan, error) && check_folder(plan, error);
}

void sb_convert_plan_destroy(sb_convert_plan *plan)
{
    sb_path_list_free(&plan->inputs);
}
