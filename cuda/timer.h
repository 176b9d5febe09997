// Timestamps in the CUDA stream, on the same clock as Vulkan's.
#pragma once

#include "cuda/context.h"

typedef struct sb_cuda_timer sb_cuda_timer;

// Has `count` numbered timestamps. Waits for the stream.
sb_cuda_timer *sb_cuda_timer_create(sb_cuda *cuda, uint32_t count, sb_error *error);

// Accepts NULL.
void sb_cuda_timer_destroy(sb_cuda_timer *timer);

bool sb_cuda_timer_write(sb_cuda_timer *timer, uint32_t index, sb_error *error);

// Reads a timestamp that the stream has passed, once. Read them in the order of writing.
bool sb_cuda_timer_take(sb_cuda_timer *timer, uint32_t index, int64_t *time_ns, sb_error *error);
