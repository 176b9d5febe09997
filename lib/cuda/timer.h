// Timestamps in the CUDA stream, on the same clock as Vulkan's.
#pragma once

#include "cuda/stream.h"

typedef struct sb_timer sb_timer;

// Has `count` numbered timestamps. Waits for the stream, which must not be waiting for Vulkan.
sb_timer *sb_timer_create(sb_stream *stream, uint32_t count, sb_error *error);

// Accepts NULL.
void sb_timer_destroy(sb_timer *timer);

// Enqueues one.
bool sb_timer_write(sb_timer *timer, uint32_t index, sb_error *error);

// Reads timestamps that the stream has passed, once. Read them in the order of writing.
bool sb_timer_take(sb_timer *timer, uint32_t first, uint32_t count, int64_t *times_ns,
                   sb_error *error);
