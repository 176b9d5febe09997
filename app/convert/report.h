// What skybridge convert says: warnings, a progress bar, and a summary or JSON. For one thread.
#pragma once

#include <cjson/cJSON.h>

#include "app/convert/job.h"

typedef struct sb_convert_report {
    const sb_convert_plan *plan;
    int64_t begin_ns;
    size_t converted, skipped, failed;
    sb_convert_job last;    // to be converted
    const char *formats[3]; // that were written; no kind of file has more
    cJSON **files;          // by input, for --json
    int64_t bar_begin_ns, bar_drawn_ns;
    bool bar_visible, told_of_cpu;
    uint32_t warnings_said; // of the job that is to be added next

    // For the batch to fill in.
    char device[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE]; // empty if no GPU was needed
    sb_path path;
    sb_error why_not_pinned; // if any memory had to be copied instead
    uint32_t worker_count;
    int64_t start_gpu_ns, pin_ns, unpin_ns, stop_gpu_ns, stage_ns[SB_STAGE_COUNT];
    struct {
        size_t converted;
        uint32_t decoder_count;
        int64_t read_ns, write_ns;
        sb_error obstacle; // what kept it from some files, or from all
    } nvjpeg;
} sb_convert_report;

// Destroy the report even if this fails.
bool sb_convert_report_init(sb_convert_report *report, const sb_convert_plan *plan,
                            sb_error *error);
void sb_convert_report_destroy(sb_convert_report *report);

// Says the warnings that a long job has so far.
void sb_convert_report_warn(sb_convert_report *report, const sb_convert_job *job);

// Counts a job that is over, and says its warnings or its error.
void sb_convert_report_add(sb_convert_report *report, const sb_convert_job *job);

// Draws the bar, if standard error is a terminal and it is time to: of the files, or of other
// things, of which some were made and some passed over. A total of 0 is unknown.
void sb_convert_report_progress(sb_convert_report *report);
void sb_convert_report_draw_bar(sb_convert_report *report, size_t made, size_t passed,
                                size_t total);
void sb_convert_report_hide_bar(sb_convert_report *report);

// Removes the bar and prints the result. `stopped_by` is what cut the batch short, or NULL.
void sb_convert_report_print(sb_convert_report *report, const sb_error *stopped_by);
