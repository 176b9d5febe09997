#pragma once

#include "vulkan/device.h"

// A pool of timestamp queries, ready to be written. Release with vkDestroyQueryPool.
bool sb_vk_timestamps_create(const sb_vk *vk, uint32_t count, VkQueryPool *pool, sb_error *error);

// Reads the first `count`, whose commands must have finished, and makes them writable again.
// `last_ticks`, 0 at first, carries the count across the wraps of a clock of under 64 bits.
bool sb_vk_timestamps_take(const sb_vk *vk, VkQueryPool pool, uint32_t count, int64_t *times_ns,
                           uint64_t *last_ticks, sb_error *error);
