// What the files of bridge/ share with each other, and with the graph.
#pragma once

#include <skybridge/bridge.h>

#include "cuda/stream.h"
#include "vulkan/export.h"

struct sb_bridge {
    sb_bridge_desc desc;
    sb_vk vk;
    sb_stream *stream; // NULL without SB_ABILITY_CUDA
    sb_export *exports;

    // Each API signals a timeline of its own and waits on the other's, so values always rise.
    VkSemaphore timelines[2]; // by the executor that signals it
    uint64_t enqueued[2];     // the last value whose signal has been enqueued
    bool in_cuda;             // between sb_cuda_begin and sb_cuda_end

    sb_error cuda_failure; // the first; SB_OK until then
    // A signal that the stream had passed and Vulkan had not seen, and when that was noticed.
    uint64_t overdue_value;
    int64_t overdue_ns;
};

// timelines.c

// Destroy the timelines even if this fails.
bool sb_timelines_init(sb_bridge *bridge, sb_error *error);
void sb_timelines_destroy(sb_bridge *bridge);

// Whether both executors have reached `values`. Does not wait.
bool sb_timelines_reached(const sb_bridge *bridge, const uint64_t values[2]);

// Fails unless the bridge has CUDA, and CUDA still works.
bool sb_check_cuda(const sb_bridge *bridge, sb_error *error);

// sb_cuda_begin, but waiting for no more than this value of Vulkan's.
bool sb_cuda_begin_after(sb_bridge *bridge, uint64_t vulkan_value, sb_error *error);
