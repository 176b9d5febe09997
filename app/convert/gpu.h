// The GPU's share of skybridge convert: one frame for each file.
#pragma once

#include "app/convert/job.h"

// The images are kept for as long as the files are alike.
typedef struct sb_convert_gpu {
    sb_engine *engine;
    sb_path path;
    sb_resource *panorama;
    sb_cube cube;
} sb_convert_gpu;

bool sb_convert_gpu_init(sb_convert_gpu *gpu, const sb_convert_options *options, sb_trace *trace,
                         sb_error *error);

// Unpin all memory first. `ok` and the result are as for sb_engine_destroy.
bool sb_convert_gpu_destroy(sb_convert_gpu *gpu, bool ok, sb_error *error);

// Makes images that suit the job. A failure, such as the device's limit, is that job's alone.
bool sb_convert_gpu_prepare(sb_convert_gpu *gpu, const sb_convert_job *job, sb_error *error);

// Makes a buffer of memory from sb_allocate_large. Unpin it with sb_resource_destroy.
sb_resource *sb_convert_gpu_pin(sb_convert_gpu *gpu, void *memory, size_t size_bytes,
                                sb_error *error);

// Uploads the prepared job's panorama from its memory, and reads its cube back into the same.
// `pinned` is that memory's buffer. With NULL, this copies both ways, and waits for the GPU.
bool sb_convert_gpu_submit(sb_convert_gpu *gpu, const sb_convert_job *job, sb_resource *pinned,
                           sb_error *error);
