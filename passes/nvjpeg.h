// NVIDIA's JPEG codec as CUDA passes, loaded on demand. A file that it fails on fails no pass: its
// job has the error, and the rest of the frame goes on.
#pragma once

#include "passes/jpeg.h"

enum {
    SB_NVJPEG_MAX_PICTURES = 12
};

// Fails with SB_ERROR_UNSUPPORTED if the library is missing, or the program was built without it.
bool sb_nvjpeg_load(sb_error *error);

typedef struct sb_nvjpeg_picture {
    sb_planes planes; // 4:2:0
    uint8_t *file;    // grows as needed; release it with free
    size_t file_bytes, capacity_bytes;
} sb_nvjpeg_picture;

// One file, and the pictures that are made from it.
typedef struct sb_nvjpeg_job {
    sb_jpeg_upload *upload;
    sb_planes source;
    sb_nvjpeg_picture pictures[SB_NVJPEG_MAX_PICTURES];
    uint32_t picture_count;
    sb_cuda_event *packed; // the caller's, for the codec to use
    sb_error error;        // the first; a job that has one is not encoded
    struct sb_nvjpeg_job *next;
} sb_nvjpeg_job;

typedef struct sb_nvjpeg_desc {
    sb_cuda *cuda;
    uint32_t quality;
    // Called on one of the codec's threads once the GPU is done with a job, for better or worse.
    void (*finished)(void *user, sb_nvjpeg_job *job);
    void *user;
} sb_nvjpeg_desc;

typedef struct sb_nvjpeg sb_nvjpeg;

sb_nvjpeg *sb_nvjpeg_create(const sb_nvjpeg_desc *desc, sb_error *error);

// The graph must be at rest. Finishes the jobs whose encoding has begun. Accepts NULL.
void sb_nvjpeg_destroy(sb_nvjpeg *codec);

// How many files the GPU's hardware decodes at once. With 0, kernels do the decoding.
uint32_t sb_nvjpeg_decoder_count(const sb_nvjpeg *codec);

// Sends a file to the GPU, from any thread that has joined CUDA. False if the decoders refuse it,
// which would fail all the files that were decoded with it.
bool sb_nvjpeg_admit(sb_nvjpeg *codec, const sb_jpeg_upload *upload);

// Checks and decodes up to SB_JPEG_MAX_BATCH files, once in a frame, with at most two frames in
// flight. The hardware starts to write at once, whatever is ahead of it in the stream: so no
// unfinished work may be using the jobs' planes.
void sb_add_nvjpeg_decode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *const *jobs,
                          uint32_t count);

// Encodes the job's pictures once the passes before have written them. One stream would leave most
// of the GPU idle, so that goes on in the codec's own, and may outlast the frame.
void sb_add_nvjpeg_encode(sb_graph *graph, sb_nvjpeg *codec, sb_nvjpeg_job *job);
