#pragma once

#include "vulkan/device.h"

bool sb_can_export_timelines(const sb_vk *vk);

// A timeline semaphore that starts at 0. Release with vkDestroySemaphore.
bool sb_vk_timeline_create(const sb_vk *vk, const char *name, bool exportable,
                           VkSemaphore *timeline, sb_error *error);

// Waits up to `timeout_ns`, which may be 0. Running out of time is no failure: see `reached`.
bool sb_vk_timeline_wait(const sb_vk *vk, VkSemaphore timeline, uint64_t value, int64_t timeout_ns,
                         bool *reached, sb_error *error);
