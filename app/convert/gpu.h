// The GPU's share of skybridge convert: one frame for each file, or for each view of it.
#pragma once

#include "app/convert/job.h"

// The images are kept for as long as the files are alike.
typedef struct sb_convert_gpu {
    const sb_convert_options *options;
    sb_engine *engine;
    sb_path path;
    bool writes_source;   // with a pass, and not by an upload
    sb_convert_task task; // that the images suit
    sb_resource *source;
    void *state; // the target's
} sb_convert_gpu;

bool sb_convert_gpu_init(sb_convert_gpu *gpu, const sb_convert_options *options, sb_trace *trace,
                         sb_error *error);

// Unpin all memory first. `ok` and the result are as for sb_engine_destroy.
bool sb_convert_gpu_destroy(sb_convert_gpu *gpu, bool ok, sb_error *error);

// Makes images that suit the task. A failure, such as the device's limit, is that task's alone.
bool sb_convert_gpu_prepare(sb_convert_gpu *gpu, const sb_convert_task *task, sb_error *error);

// Makes a buffer of memory from sb_allocate_large. Unpin it with sb_resource_destroy.
sb_resource *sb_convert_gpu_pin(sb_convert_gpu *gpu, void *memory, size_t size_bytes,
                                sb_error *error);

// Adds to a frame that has begun the passes from gpu->source to one of the prepared job's results.
sb_convert_result sb_convert_gpu_add_passes(sb_convert_gpu *gpu, const sb_convert_job *job,
                                            uint32_t picture);

// Uploads the prepared job's source from its memory, and reads its results back into the same.
// `pinned` is that memory's buffer. With NULL, this copies both ways, and waits for the GPU.
bool sb_convert_gpu_submit(sb_convert_gpu *gpu, const sb_convert_job *job, sb_resource *pinned,
                           sb_error *error);
