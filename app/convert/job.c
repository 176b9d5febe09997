#include "app/convert/job.h"

#include <stdlib.h>

#include "app/convert/encode.h"
#include "app/convert/lighting.h"
#include "base/path.h"
#include "base/stream.h"
#include "video/video.h"

const char *const sb_convert_stage_names[] = {"inspect", "decode", "gpu", "encode"};

static sb_convert_task describe(const sb_convert_job *job, const sb_source *source)
{
    const sb_convert_options *options = &job->plan->options;
    return options->target->describe(
        options, (sb_convert_task){source->image, source->is_cube, source->level_count});
}

static size_t result_bytes(const sb_convert_job *job, const sb_convert_task *task)
{
    const sb_convert_options *options = &job->plan->options;
    return sb_convert_picture_count(options) * sb_convert_result_bytes(options, task);
}

static bool check_output(const sb_convert_job *job, uint32_t output, const char *path,
                         sb_error *error)
{
    if (output == 0 && !sb_convert_check_size(job, error)) {
        sb_error_prefix(error, "cannot write %s", path);
        return false;
    }
    if (sb_path_exists(path))
        return sb_convert_output_is_kept(job->plan, path) || sb_output_check(path, error);
    // One new file tells of its folder, unless that has yet to be made.
    return output > 0 || !sb_path_has_parent(path) || sb_output_check(path, error);
}

// So that what cannot be written is reported before the work, and before any face is replaced.
static bool check_outputs(const sb_convert_job *job, sb_error *error)
{
    bool ok = true;
    for (uint32_t output = 0; ok && output < job->plan->outputs_per_input; output++) {
        char *path = sb_convert_output_path(job->plan, job->input, output, error);
        ok = path && check_output(job, output, path, error);
        free(path);
    }
    return ok;
}

// With no input, one pixel stands for the source. Nothing reads it.
static bool inspect_nothing(sb_convert_job *job, sb_error *error)
{
    job->task = job->expected = describe(job, &(sb_source){{1, 1}});
    job->memory_bytes = SB_MAX(sb_image_bytes(&job->task.source), result_bytes(job, &job->task));
    return check_outputs(job, error);
}

static bool inspect(sb_convert_job *job, sb_error *error)
{
    job->skipped =
        job->plan->options.skip_existing && sb_convert_outputs_exist(job->plan, job->input, 0);
    if (job->skipped)
        return true;
    if (job->plan->options.target == &sb_convert_brdf)
        return inspect_nothing(job, error);
    const char *path = job->plan->inputs.paths[job->input];
    const sb_source *source = &job->source;
    if (!sb_source_inspect(path, &job->plan->options.input, &job->source, error)) {
        if (!sb_stream_is_pipe(path) && sb_video_is_recognised(path))
            sb_error_set(error, SB_ERROR_UNSUPPORTED,
                         "%s: it is a video, which needs {frame} in the output", path);
        return false;
    }
    job->expected = describe(job, source);
    job->memory_bytes = SB_MAX(source->decode_bytes, result_bytes(job, &job->expected));
    if (source->may_be_panorama) {
        const sb_convert_task other = describe(job, &(sb_source){source->picture});
        job->memory_bytes = SB_MAX(job->memory_bytes, result_bytes(job, &other));
    }
    return check_outputs(job, error);
}

static bool decode(sb_convert_job *job, sb_error *error)
{
    const char *path = job->plan->inputs.paths[job->input];
    sb_source *source = &job->source;
    if (!sb_source_decode(path, &job->plan->options.input, source, job->memory, &job->notes, error))
        return false;
    job->task = describe(job, source);
    sb_image faces = source->image;
    faces.pixels = job->memory;
    if (!source->is_cube || job->task.is_copy || sb_layout_put_together(&faces, error))
        return true;
    sb_error_prefix(error, "cannot convert %s", path);
    return false;
}

sb_convert_stage sb_convert_job_next_stage(const sb_convert_job *job, sb_convert_stage stage)
{
    return stage == SB_STAGE_DECODE && job->task.is_copy ? SB_STAGE_ENCODE : stage + 1;
}

uint32_t sb_convert_job_parts(const sb_convert_job *job, sb_convert_stage stage)
{
    return stage == SB_STAGE_ENCODE ? job->plan->outputs_per_input : 1;
}

bool sb_convert_job_run(sb_convert_job *job, sb_convert_stage stage, uint32_t part,
                        uint32_t thread_count, sb_error *error)
{
    switch (stage) {
    case SB_STAGE_INSPECT:
        return inspect(job, error);
    case SB_STAGE_DECODE:
        return job->plan->options.target == &sb_convert_brdf || decode(job, error);
    default:
        return sb_convert_encode(job, part, thread_count, error);
    }
}
