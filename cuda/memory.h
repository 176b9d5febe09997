// Memory that is CUDA's own. Kernels and copies take either kind by the same pointer.
#pragma once

#include "cuda/context.h"

typedef enum sb_cuda_place {
    SB_CUDA_DEVICE,
    SB_CUDA_PINNED, // on the host
} sb_cuda_place;

void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error);

// Accepts NULL.
void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory);

// Goes into the stream. Either end may also be ordinary host memory.
bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error);
