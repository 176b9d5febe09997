#include "app/convert/videos.h"

#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "app/convert/footage.h"
#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"
#include "image/read.h"

// Unlike a picture, a video is worth starting CUDA for.
static bool start_gpu(sb_convert_gpu *gpu, sb_trace *trace, sb_convert_report *report,
                      sb_error *error)
{
    const int64_t begin_ns = sb_clock_ns();
    const sb_engine_options *options = &gpu->options->engine;
    gpu->engine = sb_engine_create(&(sb_engine_desc){*options, .all_paths = true, trace}, error);
    report->start_gpu_ns = sb_clock_ns() - begin_ns;
    if (!gpu->engine)
        return false;
    gpu->path = options->path != SB_ANY_PATH ? (sb_path)options->path
                : gpu->engine->cuda          ? SB_PATH_CUDA
                                             : SB_PATH_GLSL;
    memcpy(report->device, gpu->engine->gpu->adapter.properties.deviceName, sizeof report->device);
    report->path = gpu->path;
    return true;
}

static void add_to_json(cJSON *file, const sb_footage *f, const sb_video_info *info,
                        const char *outputs)
{
    cJSON_DeleteItemFromObject(file, "outputs");
    sb_json_add_text(cJSON_AddArrayToObject(file, "outputs"), "", outputs);
    cJSON *video = cJSON_AddObjectToObject(file, "video");
    cJSON_AddStringToObject(video, "codec", info->codec);
    cJSON_AddStringToObject(video, "decoder", info->nvdec ? "nvdec" : "cpu");
    cJSON_AddNumberToObject(video, "decoders", info->decoder_count);
    cJSON_AddNumberToObject(video, "frames_written", (double)f->written_count);
    cJSON_AddNumberToObject(video, "frames_skipped", (double)f->skipped_count);
}

static void print_outcome(const sb_footage *f, const sb_video_info *info, const char *outputs,
                          double seconds)
{
    const bool piped = sb_convert_is_piped(&f->job.plan->options);
    if (piped && !sb_terminal_columns(stderr))
        return;
    FILE *stream = piped ? stderr : stdout;
    sb_convert_report_hide_bar(f->report);
    fprintf(stream, "Wrote %llu frame%s to %s", (unsigned long long)f->written_count,
            f->written_count == 1 ? "" : "s", piped ? "standard output" : outputs);
    if (f->skipped_count)
        fprintf(stream, ", skipped %llu", (unsigned long long)f->skipped_count);
    fprintf(stream, ", in %.2f s (%.1f a second; %s on ", seconds,
            (double)f->written_count / seconds, info->codec);
    if (info->nvdec)
        fprintf(stream, "%u of NVDEC's decoders", info->decoder_count);
    fprintf(stream, "%s, %s path)\n", info->nvdec ? "" : "the CPU", sb_path_names[f->gpu->path]);
}

static void report_footage(sb_footage *f, int64_t duration_ns)
{
    sb_convert_job *job = &f->job;
    job->skipped = f->written_count == 0;
    if (job->plan->writes_y4m)
        job->written.format = "y4m";
    sb_convert_report_add(f->report, job);
    sb_error ignored;
    char *outputs = sb_convert_outputs_in_brief(job->plan, job->input, &ignored);
    if (outputs && f->video && job->error.status != SB_ERROR_INTERRUPTED) {
        const sb_video_info *info = sb_video_describe(f->video);
        if (f->report->files) {
            add_to_json(f->report->files[job->input], f, info, outputs);
        } else if (f->written_count + f->skipped_count > 0) {
            sb_text_make_printable(outputs);
            print_outcome(f, info, outputs, (double)duration_ns / SB_SECOND);
        }
    }
    free(outputs);
}

static bool ends_the_run(const sb_error *error)
{
    return error->status == SB_ERROR_INTERRUPTED || error->status == SB_ERROR_USAGE ||
           error->status == SB_ERROR_CUDA || error->status == SB_ERROR_DEVICE_LOST;
}

// Each video's heading is taken out of the yaw that all share.
static bool convert_video(sb_footage *f, sb_error *error)
{
    const sb_convert_plan *plan = f->job.plan;
    sb_error cause;
    const char *path = plan->inputs.paths[f->job.input];
    f->video = sb_video_open(path, &plan->options.input, &cause);
    if (!f->video && !sb_video_is_recognised(path) && sb_image_is_picture(path))
        sb_error_set(&cause, SB_ERROR_UNSUPPORTED,
                     "%s: it is a picture among videos; convert the two kinds apart", path);
    if (f->video && !f->gpu->engine && !start_gpu(f->gpu, f->trace, f->report, error))
        return false;
    const int64_t begin_ns = f->report->bar_begin_ns = sb_clock_ns();
    if (!f->video || !sb_footage_convert(f, &cause)) {
        if (sb_convert_is_piped(&plan->options))
            sb_process_end_if_unread();
        if (ends_the_run(&cause)) {
            *error = cause;
            return false;
        }
        f->job.error = cause;
    }
    report_footage(f, sb_clock_ns() - begin_ns);
    return sb_check_interrupt(error);
}

bool sb_convert_videos_run(const sb_convert_plan *plan, sb_trace *trace, sb_convert_report *report,
                           sb_error *error)
{
    sb_convert_gpu gpu = {.options = &plan->options, .writes_source = true};
    bool ok = true;
    for (size_t input = 0; ok && input < plan->inputs.count; input++) {
        sb_footage *footage = sb_allocate(1, sizeof *footage, error);
        ok = footage;
        if (!ok)
            break;
        *footage = (sb_footage){&gpu, report, .job = {plan, input}, trace};
        ok = convert_video(footage, error);
        sb_video_close(footage->video);
        free(footage);
    }
    return sb_convert_gpu_destroy(&gpu, ok, error);
}
