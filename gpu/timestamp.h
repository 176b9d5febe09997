#pragma once

#include "gpu/device.h"

// A pool of timestamp queries, ready to be written. Release with vkDestroyQueryPool.
bool sb_gpu_timestamps_create(const sb_gpu *gpu, uint32_t count, VkQueryPool *pool,
                              sb_error *error);

// Reads the first `count`, whose commands must have finished, and makes them writable again.
bool sb_gpu_timestamps_take(const sb_gpu *gpu, VkQueryPool pool, uint32_t count, int64_t *times_ns,
                            sb_error *error);
