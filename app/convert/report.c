#include "app/convert/report.h"

#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "app/convert/lighting.h"
#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"

bool sb_convert_report_init(sb_convert_report *report, const sb_convert_plan *plan, sb_error *error)
{
    *report = (sb_convert_report){.plan = plan, .begin_ns = sb_clock_ns()};
    report->bar_begin_ns = report->begin_ns;
    if (plan->options.json)
        report->files = sb_allocate(plan->inputs.count, sizeof(cJSON *), error);
    return !plan->options.json || report->files;
}

void sb_convert_report_destroy(sb_convert_report *report)
{
    for (size_t i = 0; report->files && i < report->plan->inputs.count; i++)
        cJSON_Delete(report->files[i]);
    free(report->files);
}

static double seconds(int64_t duration_ns)
{
    return (double)duration_ns / SB_SECOND;
}

void sb_convert_report_hide_bar(sb_convert_report *report)
{
    if (report->bar_visible)
        fputs("\r\x1B[K", stderr);
    fflush(stderr);
    report->bar_visible = false;
}

void sb_convert_report_progress(sb_convert_report *report)
{
    if (report->plan->inputs.count > 1)
        sb_convert_report_draw_bar(report, report->converted, report->skipped + report->failed,
                                   report->plan->inputs.count);
}

void sb_convert_report_draw_bar(sb_convert_report *report, size_t made, size_t passed, size_t total)
{
    const int64_t now_ns = sb_clock_ns();
    if (report->bar_visible && now_ns - report->bar_drawn_ns < SB_SECOND / 10)
        return;
    const int columns = sb_terminal_columns(stderr);
    if (columns == 0)
        return;

    // What was skipped took no time, and would make the estimate too hopeful.
    const size_t done = made + passed;
    char estimate[32] = "";
    if (made > 0 && done <= total)
        snprintf(estimate, sizeof estimate, ", %.0f s left",
                 seconds(now_ns - report->bar_begin_ns) / (double)made * (double)(total - done));
    static const char full[] = "##############################";
    const int width = SB_CLAMP(columns - 32, 4, (int)sizeof full - 1);
    char line[128];
    if (done <= total && total > 0)
        snprintf(line, sizeof line, "[%-*.*s] %zu/%zu%s", width,
                 (int)((size_t)width * done / total), full, done, total, estimate);
    else
        snprintf(line, sizeof line, "%zu done", done);
    fprintf(stderr, "\r%.*s\x1B[K", columns - 1, line);
    fflush(stderr);
    report->bar_visible = true;
    report->bar_drawn_ns = now_ns;
}

static void append_text(cJSON *array, const char *text)
{
    // An array ignores the key that this gives its item.
    sb_json_add_text(array, "", text);
}

static cJSON *describe_file(const sb_convert_plan *plan, size_t input, const char *status)
{
    cJSON *file = cJSON_CreateObject();
    if (plan->options.target != &sb_convert_brdf)
        sb_json_add_text(file, "input", plan->inputs.paths[input]);
    cJSON_AddStringToObject(file, "status", status);
    return file;
}

static void add_task(cJSON *file, const sb_convert_job *job)
{
    const sb_convert_task *task = &job->task;
    const sb_convert_target *target = job->plan->options.target;
    if (target != &sb_convert_brdf) {
        cJSON_AddStringToObject(file, "from", task->from_cube ? "cube" : "panorama");
        cJSON_AddNumberToObject(file, "width", task->source.width / (task->from_cube ? 3.0 : 1));
        cJSON_AddNumberToObject(file, "height", task->source.height / (task->from_cube ? 2.0 : 1));
        cJSON_AddStringToObject(file, "filter", sb_convert_filter_names[task->filter]);
    }
    cJSON_AddStringToObject(file, "to", target->name);
    if (target->surface == SB_SURFACE_CUBE) {
        cJSON_AddNumberToObject(file, "size", task->result.width);
    } else if (target != &sb_convert_harmonics) {
        cJSON_AddNumberToObject(file, "output_width", task->result.width);
        cJSON_AddNumberToObject(file, "output_height", task->result.height);
    }
    cJSON_AddNumberToObject(file, "levels", task->level_count);
    cJSON *roughness =
        target == &sb_convert_specular ? cJSON_AddArrayToObject(file, "roughness") : NULL;
    for (uint32_t level = 0; roughness && level < task->level_count; level++)
        cJSON_AddItemToArray(roughness,
                             cJSON_CreateNumber(sb_convert_roughness(&job->plan->options, level)));
    cJSON_AddStringToObject(file, "format", job->written.format);
    cJSON_AddNumberToObject(file, "exposure", job->written.exposure_stops);
}

static cJSON *describe_job(const sb_convert_job *job)
{
    if (job->error.status != SB_OK) {
        cJSON *file = describe_file(job->plan, job->input, "failed");
        sb_json_add_text(file, "error", job->error.message);
        return file;
    }
    cJSON *file = describe_file(job->plan, job->input, job->skipped ? "skipped" : "converted");
    cJSON *outputs = cJSON_AddArrayToObject(file, "outputs");
    for (uint32_t i = 0; i < job->plan->outputs_per_input; i++) {
        sb_error error;
        char *path = sb_convert_output_path(job->plan, job->input, i, &error);
        append_text(outputs, path ? path : "");
        free(path);
    }
    if (job->skipped)
        return file;
    add_task(file, job);
    if (job->by_nvjpeg)
        cJSON_AddStringToObject(file, "codecs", "nvjpeg");
    cJSON *warnings = cJSON_AddArrayToObject(file, "warnings");
    for (uint32_t i = 0; i < job->notes.warning_count; i++)
        append_text(warnings, job->notes.warnings[i]);
    return file;
}

static void note_format(sb_convert_report *report, const char *format)
{
    size_t i = 0;
    while (report->formats[i] && strcmp(report->formats[i], format) != 0)
        i++;
    report->formats[i] = format;
}

void sb_convert_report_warn(sb_convert_report *report, const sb_convert_job *job)
{
    while (report->warnings_said < job->notes.warning_count) {
        sb_convert_report_hide_bar(report);
        sb_say("%s: %s", report->plan->inputs.paths[job->input],
               job->notes.warnings[report->warnings_said++]);
    }
}

void sb_convert_report_add(sb_convert_report *report, const sb_convert_job *job)
{
    if (job->error.status == SB_ERROR_INTERRUPTED)
        return; // said once, for the whole batch
    if (report->files)
        report->files[job->input] = describe_job(job);
    if (job->error.status != SB_OK) {
        report->failed++;
        sb_convert_report_hide_bar(report);
        sb_say("%s", job->error.message);
    } else if (job->skipped) {
        report->skipped++;
    } else {
        report->converted++;
        report->nvjpeg.converted += job->by_nvjpeg;
        report->last = *job;
        note_format(report, job->written.format);
        sb_convert_report_warn(report, job);
    }
    report->warnings_said = 0;
}

static void add_nvjpeg(cJSON *json, const sb_convert_report *report)
{
    const sb_error *obstacle = &report->nvjpeg.obstacle;
    if (report->nvjpeg.read_ns == 0 && obstacle->status == SB_OK)
        return;
    cJSON *nvjpeg = cJSON_AddObjectToObject(json, "nvjpeg");
    cJSON_AddNumberToObject(nvjpeg, "converted", (double)report->nvjpeg.converted);
    cJSON_AddNumberToObject(nvjpeg, "decoders", report->nvjpeg.decoder_count);
    cJSON_AddNumberToObject(nvjpeg, "read_seconds", seconds(report->nvjpeg.read_ns));
    cJSON_AddNumberToObject(nvjpeg, "write_seconds", seconds(report->nvjpeg.write_ns));
    if (obstacle->status != SB_OK)
        sb_json_add_text(nvjpeg, "error", obstacle->message);
}

static void print_json(sb_convert_report *report, const sb_error *stopped_by)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "converted", (double)report->converted);
    cJSON_AddNumberToObject(json, "skipped", (double)report->skipped);
    cJSON_AddNumberToObject(json, "failed", (double)report->failed);
    if (stopped_by)
        sb_json_add_text(json, "error", stopped_by->message);
    if (*report->device) {
        sb_json_add_text(json, "device", report->device);
        cJSON_AddStringToObject(json, "path", sb_path_names[report->path]);
    }
    if (report->why_not_pinned.status != SB_OK)
        sb_json_add_text(json, "not_pinned", report->why_not_pinned.message);
    cJSON_AddNumberToObject(json, "workers", report->worker_count);
    add_nvjpeg(json, report);

    cJSON *times = cJSON_AddObjectToObject(json, "seconds");
    cJSON_AddNumberToObject(times, "total", seconds(sb_clock_ns() - report->begin_ns));
    cJSON_AddNumberToObject(times, "start_gpu", seconds(report->start_gpu_ns));
    cJSON_AddNumberToObject(times, "pin", seconds(report->pin_ns));
    for (int stage = 0; stage < SB_STAGE_COUNT; stage++)
        cJSON_AddNumberToObject(times, sb_convert_stage_names[stage],
                                seconds(report->stage_ns[stage]));
    cJSON_AddNumberToObject(times, "unpin", seconds(report->unpin_ns));
    cJSON_AddNumberToObject(times, "stop_gpu", seconds(report->stop_gpu_ns));

    cJSON *files = cJSON_AddArrayToObject(json, "files");
    for (size_t i = 0; i < report->plan->inputs.count; i++) {
        cJSON_AddItemToArray(files, report->files[i]
                                        ? report->files[i]
                                        : describe_file(report->plan, i, "unfinished"));
        report->files[i] = NULL;
    }
    sb_json_print(json);
}

static void print_task(const sb_convert_job *job)
{
    const sb_convert_options *options = &job->plan->options;
    const sb_convert_task *task = &job->task;
    const sb_image *source = &task->source, *result = &task->result;
    if (options->target == &sb_convert_brdf) {
        printf("a table of %ux%u, %s", result->width, result->height, job->written.format);
        return;
    }
    if (options->target == &sb_convert_harmonics)
        printf("nine coefficients");
    else if (options->target == &sb_convert_specular && task->level_count > 1)
        printf("%u levels, with faces of %u to %u,", task->level_count, result->width,
               result->width >> (task->level_count - 1));
    else if (options->target->surface == SB_SURFACE_CUBE)
        printf("faces of %u", result->width);
    else if (options->look_count > 1)
        printf("%u views of %ux%u", options->look_count, result->width, result->height);
    else
        printf("%ux%u", result->width, result->height);
    if (task->from_cube)
        printf(" from faces of %u", source->width / 3);
    else
        printf(" from %ux%u", source->width, source->height);
    printf(", %s filter, %s", sb_convert_filter_names[task->filter], job->written.format);
    if (job->written.exposure_stops != 0)
        printf(", %+.2f EV", job->written.exposure_stops);
}

static void print_outcome(const sb_convert_report *report)
{
    const sb_convert_job *job = &report->last;
    const size_t total = report->plan->inputs.count;
    if (total > 1 || report->converted == 0) {
        printf("Converted %zu of %zu file%s", report->converted, total, total == 1 ? "" : "s");
        for (size_t i = 0; i < SB_COUNT(report->formats) && report->formats[i]; i++)
            printf("%s%s", i ? " and " : " to ", report->formats[i]);
        if (report->skipped)
            printf(", skipped %zu", report->skipped);
        if (report->failed)
            printf(", %zu failed", report->failed);
        return;
    }
    sb_error error;
    char *path = sb_convert_outputs_in_brief(report->plan, 0, &error);
    if (path)
        sb_text_make_printable(path);
    printf("Wrote %s: ", path ? path : "it");
    print_task(job);
    free(path);
}

static void print_nvjpeg(const sb_convert_report *report)
{
    const size_t count = report->nvjpeg.converted;
    printf("  nvJPEG  %zu file%s", count, count == 1 ? "" : "s");
    if (report->nvjpeg.decoder_count > 0)
        printf(" on %u decoders", report->nvjpeg.decoder_count);
    printf("; read %.2f s, write %.2f s (summed over threads)\n", seconds(report->nvjpeg.read_ns),
           seconds(report->nvjpeg.write_ns));
}

static void print_summary(const sb_convert_report *report)
{
    print_outcome(report);
    printf(", in %.2f s\n", seconds(sb_clock_ns() - report->begin_ns));
    if (report->converted == 0)
        return;
    const int64_t *stage_ns = report->stage_ns;
    if (*report->device)
        printf("  GPU  start %.2f s, pin %.2f s, frames %.2f s, stop %.2f s (%s on %s)\n",
               seconds(report->start_gpu_ns), seconds(report->pin_ns),
               seconds(stage_ns[SB_STAGE_GPU]), seconds(report->unpin_ns + report->stop_gpu_ns),
               sb_path_names[report->path], report->device);
    if (report->nvjpeg.converted > 0)
        print_nvjpeg(report);
    if (report->nvjpeg.converted < report->converted)
        printf("  CPU  decode %.2f s, encode %.2f s (summed over %u worker%s)\n",
               seconds(stage_ns[SB_STAGE_INSPECT] + stage_ns[SB_STAGE_DECODE]),
               seconds(stage_ns[SB_STAGE_ENCODE]), report->worker_count,
               report->worker_count == 1 ? "" : "s");
    if (report->why_not_pinned.status != SB_OK)
        printf("  Pixels were copied, which is slower: %s\n", report->why_not_pinned.message);
}

void sb_convert_report_print(sb_convert_report *report, const sb_error *stopped_by)
{
    sb_convert_report_hide_bar(report);
    // Where nothing came of it, the errors have said all there is to say.
    if (report->files)
        print_json(report, stopped_by);
    else if (report->converted + report->skipped > 0 && !report->plan->has_videos)
        print_summary(report);
}
