// FFmpeg's CUDA device, on the caller's context and with a stream of its own. One thread at a time
// may use it.
#pragma once

#include "video/ffmpeg.h"

typedef struct sb_nvdec sb_nvdec;

sb_nvdec *sb_nvdec_create(void *cuda_context, sb_error *error);

// Its decoder and its frames must be gone. Accepts NULL.
void sb_nvdec_destroy(sb_nvdec *nvdec);

AVBufferRef *sb_nvdec_device(const sb_nvdec *nvdec);

// The GPU's free memory.
size_t sb_nvdec_free_bytes(const sb_nvdec *nvdec);

// Moves a frame from the decoder's few surfaces to a pool that grows as needed.
bool sb_nvdec_move_to_pool(sb_nvdec *nvdec, AVFrame **frame, sb_error *error);

// Waits until the frames so far are written, so that any stream may read them.
bool sb_nvdec_finish(const sb_nvdec *nvdec, sb_error *error);

bool sb_nvdec_read(const sb_nvdec *nvdec, const void *device_bytes, void *bytes, size_t size_bytes,
                   sb_error *error);
