// CUDA passes for either side of nvJPEG. They work on CUDA's own memory, as nvJPEG does, which the
// graph does not see: so they are always kept, and the stream alone orders them.
#pragma once

#include "base/cuda.h"
#include "cuda/jpeg_parameters.h"
#include "image/baseline.h"
#include "image/layout.h"
#include "video/planes.h"
#include <skybridge/skybridge.h>

// Places a JPEG's three planes at `memory`, on the device. Returns the bytes that they take.
size_t sb_jpeg_lay_out(sb_planes *planes, uint32_t width, uint32_t height, bool halved_across,
                       bool halved_down, const uint8_t *memory);

// A file in pinned memory, with what checking it needs.
typedef struct sb_jpeg_upload {
    sb_scan scan;
    void *on_device; // where all of this is copied to
    size_t file_bytes;
    bool is_whole; // once it has been checked
    uint8_t file[];
} sb_jpeg_upload;

// The memory that an upload takes, on either side.
size_t sb_jpeg_upload_bytes(size_t file_bytes);

// Copies the file, which is at most SB_SCAN_MAX_BYTES. False if a Huffman table cannot be one.
bool sb_jpeg_upload_init(sb_jpeg_upload *upload, void *on_device, const sb_baseline *jpeg,
                         const void *file);

bool sb_jpeg_upload_send(const sb_jpeg_upload *upload, sb_cuda_stream stream, sb_error *error);

// Hardware decoders say nothing of damage, and make up what is missing. This finds whether each of
// up to SB_JPEG_MAX_BATCH scans holds good codes for exactly the blocks that its header promises.
void sb_add_jpeg_check(sb_graph *graph, sb_jpeg_upload *const *uploads, uint32_t count);

typedef struct sb_jpeg_pack_job {
    sb_resource *image; // RGBA8
    uint32_t mip;
    const sb_grid *grid;     // for a whole cube,
    uint32_t face;           // or else this one of its faces
    const sb_planes *planes; // 4:2:0
} sb_jpeg_pack_job;

void sb_add_jpeg_pack(sb_graph *graph, const sb_jpeg_pack_job *job);
