// One file on its way from JPEG to JPEG through nvJPEG: the CPU's share, which is only to read it
// and to write what comes back.
#pragma once

#include "app/convert/gpu.h"
#include "passes/nvjpeg.h"
#include "passes/planes.h"

// What a file takes while it is in flight, with an allowance for nvJPEG's own buffers.
typedef struct sb_jpeg_needs {
    uint64_t host_bytes, device_bytes;
} sb_jpeg_needs;

typedef struct sb_jpeg_memory {
    void *start;
    size_t size_bytes;
} sb_jpeg_memory;

// Zeroed, it is ready. It keeps its memory from one file to the next.
typedef struct sb_jpeg_file {
    sb_nvjpeg_job coded;
    sb_convert_job job;
    sb_jpeg_memory pinned; // the upload
    sb_jpeg_memory device; // its copy, and then the source's planes, which the results replace
} sb_jpeg_file;

// Whether the options allow nvJPEG at all.
bool sb_jpeg_suits_plan(const sb_convert_plan *plan);

// What the header says of the work.
typedef struct sb_jpeg_estimate {
    uint64_t file_bytes, pixel_count; // the source's and the results' pixels
    sb_jpeg_needs needs;
} sb_jpeg_estimate;

// These two return false for a file that is left to the CPU's codecs: one of another kind, one that
// is to be skipped, and one with any fault, which they will then report.
bool sb_jpeg_file_estimate(const sb_convert_plan *plan, size_t input, sb_jpeg_estimate *estimate);
bool sb_jpeg_file_read(sb_jpeg_file *file, const sb_convert_plan *plan, size_t input, sb_cuda *cuda,
                       sb_jpeg_needs limit);

// Adds all the passes for up to SB_JPEG_MAX_BATCH files that have been read.
void sb_jpeg_add_passes(sb_convert_gpu *gpu, sb_nvjpeg *codec, sb_planes_feed *feed,
                        sb_jpeg_file *const *files, uint32_t count);

bool sb_jpeg_file_write(const sb_jpeg_file *file, uint32_t output, sb_error *error);

// The first frees what is CUDA's, and leaves the results to be written. The second frees those.
void sb_jpeg_file_leave_gpu(sb_jpeg_file *file, sb_cuda *cuda);
void sb_jpeg_file_destroy(sb_jpeg_file *file);
