#include "app/convert/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "image/pattern.h"
#include "image/read.h"

const char *const sb_convert_filter_names[] = {
    [SB_FILTER_BILINEAR] = "bilinear",
    [SB_FILTER_NEAREST] = "nearest",
    [SB_FILTER_BICUBIC] = "bicubic",
    [SB_FILTER_AREA] = "area",
    NULL,
};

static bool check_options(const sb_convert_plan *plan, sb_error *error)
{
    const sb_convert_options *options = &plan->options;
    const bool texture = sb_file_format_is_texture(plan->format);
    const bool faces = plan->outputs_per_input > 1;
    if (texture && faces)
        return sb_fail(error, SB_ERROR_USAGE, "KTX2 and DDS hold all six faces; leave out {face}");
    if (options->layout != SB_CONVERT_AUTO && (texture || faces))
        return sb_fail(error, SB_ERROR_USAGE, "--layout does not apply to %s",
                       faces ? "a file for each {face}" : "KTX2 or DDS");
    if (options->mips && !texture)
        return sb_fail(error, SB_ERROR_USAGE, "--mips needs a .ktx2 or .dds output");
    if (options->quality && plan->format != SB_FILE_JPEG)
        return sb_fail(error, SB_ERROR_USAGE, "--quality needs a .jpg output");
    return true;
}

// A damaged sky.jpg is a picture, and has to be reported. The sky.xmp beside it is not.
static bool is_picture(const char *path)
{
    static const char *const extensions[] = {".jpg",  ".jpeg", ".png", ".tif",
                                             ".tiff", ".hdr",  ".exr"};
    for (size_t i = 0; i < SB_COUNT(extensions); i++)
        if (sb_path_has_extension(path, extensions[i]))
            return true;
    sb_blob file;
    sb_error ignored;
    const bool recognised = sb_file_map(path, &file, &ignored) && sb_image_is_recognised(file);
    sb_file_unmap(&file);
    return recognised;
}

static bool add_folder(sb_convert_plan *plan, const char *folder, sb_error *error)
{
    const size_t count_before = plan->inputs.count;
    sb_path_list files = {0};
    bool ok = sb_path_list_add_folder(&files, folder, error);
    for (size_t i = 0; ok && i < files.count; i++) {
        if (is_picture(files.paths[i]))
            ok = sb_path_list_add(&plan->inputs, files.paths[i], error);
        else
            plan->ignored_count++;
    }
    sb_path_list_free(&files);
    return ok && (plan->inputs.count > count_before ||
                  sb_fail(error, SB_ERROR_IO, "there is no picture in the folder %s", folder));
}

// A file that the command reads or writes.
typedef struct claim {
    char *resolved;
    enum {
        READ,
        CUBE,
        TRACE
    } use;
    size_t input;
} claim;

static int compare_claims(const void *first, const void *second)
{
    const claim *a = first;
    const claim *b = second;
    const int by_path = strcmp(a->resolved, b->resolved);
    if (by_path != 0)
        return by_path;
    return a->use != b->use ? (int)a->use - (int)b->use
                            : (a->input > b->input) - (a->input < b->input);
}

static bool list_claims(const sb_convert_plan *plan, claim *claims, size_t *count, sb_error *error)
{
    for (size_t input = 0; input < plan->inputs.count; input++) {
        claims[*count] = (claim){sb_path_resolve(plan->inputs.paths[input], error), READ, input};
        if (!claims[(*count)++].resolved)
            return false;
        for (uint32_t output = 0; output < plan->outputs_per_input; output++) {
            char *path = sb_convert_output_path(plan, input, output, error);
            claims[*count] = (claim){path ? sb_path_resolve(path, error) : NULL, CUBE, input};
            free(path);
            if (!claims[(*count)++].resolved)
                return false;
        }
    }
    if (!plan->options.engine.trace)
        return true;
    claims[*count] = (claim){sb_path_resolve(plan->options.engine.trace, error), TRACE};
    return claims[(*count)++].resolved;
}

static bool check_neighbours(const sb_convert_plan *plan, const claim *a, const claim *b,
                             sb_error *error)
{
    char *const *inputs = plan->inputs.paths;
    if (b->use == READ || strcmp(a->resolved, b->resolved) != 0)
        return true;
    if (a->use == READ)
        return sb_fail(error, SB_ERROR_USAGE, "%s is an input, and %s would overwrite it",
                       inputs[a->input], b->use == TRACE ? "the trace" : "an output");
    if (b->use == TRACE)
        return sb_fail(error, SB_ERROR_USAGE, "the trace would overwrite the output %s",
                       a->resolved);
    return sb_fail(error, SB_ERROR_USAGE, "%s and %s would both be written to %s%s",
                   inputs[a->input], inputs[b->input], a->resolved,
                   sb_pattern_has_name(plan->options.output) ? "" : "; put {name} in the output");
}

static bool check_collisions(const sb_convert_plan *plan, sb_error *error)
{
    claim *claims =
        sb_allocate(plan->inputs.count * (1 + plan->outputs_per_input) + 1, sizeof *claims, error);
    size_t count = 0;
    bool ok = claims && list_claims(plan, claims, &count, error);
    if (ok)
        qsort(claims, count, sizeof *claims, compare_claims);
    for (size_t i = 1; ok && i < count; i++)
        ok = check_neighbours(plan, &claims[i - 1], &claims[i], error);
    for (size_t i = 0; i < count; i++)
        free(claims[i].resolved);
    free(claims);
    return ok;
}

// A pattern's folders are made as they are needed. A plain path's missing folder is likely a typo.
static bool check_folder(const char *output, sb_error *error)
{
    if (sb_pattern_has_name(output) || sb_pattern_has_face(output))
        return true;
    char *folder = sb_text_format(error, "%.*s", (int)(sb_path_name(output) - output), output);
    const bool ok = folder && (!*folder || sb_path_is_folder(folder) ||
                               sb_fail(error, SB_ERROR_IO, "cannot write %s: there is no folder %s",
                                       output, folder));
    free(folder);
    return ok;
}

bool sb_convert_plan_init(sb_convert_plan *plan, const sb_convert_options *options,
                          const sb_operands *operands, sb_error *error)
{
    *plan = (sb_convert_plan){.options = *options};
    if (!options->output)
        return sb_fail(error, SB_ERROR_USAGE, "convert needs an output, such as -o cross.png");
    plan->outputs_per_input = sb_pattern_has_face(options->output) ? SB_FACE_COUNT : 1;
    if (!sb_file_format_from_path(options->output, &plan->format, error) ||
        !check_options(plan, error))
        return false;
    for (int i = 0; i < operands->count; i++) {
        const char *path = operands->words[i];
        if (!(sb_path_is_folder(path) ? add_folder(plan, path, error)
                                      : sb_path_list_add(&plan->inputs, path, error)))
            return false;
    }
    return check_collisions(plan, error) && check_folder(options->output, error);
}

void sb_convert_plan_destroy(sb_convert_plan *plan)
{
    sb_path_list_free(&plan->inputs);
}

char *sb_convert_output_path(const sb_convert_plan *plan, size_t input, uint32_t output,
                             sb_error *error)
{
    return sb_pattern_expand(plan->options.output, plan->inputs.paths[input], sb_face_names[output],
                             error);
}
