// One file on its way through skybridge convert, and the stages that the CPU does.
#pragma once

#include "app/convert/plan.h"
#include "image/source.h"

typedef enum sb_convert_stage {
    SB_STAGE_INSPECT,
    SB_STAGE_DECODE, // into `memory`
    SB_STAGE_GPU,    // upload from there, run the target, and read back over the source
    SB_STAGE_ENCODE, // from there
    SB_STAGE_COUNT,
} sb_convert_stage;

extern const char *const sb_convert_stage_names[SB_STAGE_COUNT];

typedef struct sb_convert_job {
    const sb_convert_plan *plan;
    size_t input;
    int64_t frame; // of a video
    void *memory;  // lent by the batch, from decoding on

    // Inspecting fills these in.
    bool skipped; // its outputs exist
    sb_source source;
    sb_convert_task expected; // from the header alone; the GPU's thread reads it during decoding
    size_t memory_bytes;      // enough for the source, and for the results

    // Decoding fills these in.
    sb_convert_task task;
    sb_image_notes notes;

    // And encoding these.
    bool by_nvjpeg;
    struct {
        const char *format;
        double exposure_stops;
    } written;

    sb_error error; // the first
} sb_convert_job;

// The GPU is left out if the source needs no resampling.
sb_convert_stage sb_convert_job_next_stage(const sb_convert_job *job, sb_convert_stage stage);

// How many parts of a stage can run at once.
uint32_t sb_convert_job_parts(const sb_convert_job *job, sb_convert_stage stage);

// Runs one part of any stage but SB_STAGE_GPU, on up to `thread_count` threads.
bool sb_convert_job_run(sb_convert_job *job, sb_convert_stage stage, uint32_t part,
                        uint32_t thread_count, sb_error *error);
