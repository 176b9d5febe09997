// The two timeline semaphores that order Vulkan and CUDA, and how the host waits on them without
// ever waiting for good.
#pragma once

#include "cuda/import.h"
#include "gpu/device.h"
#include "graph/plan.h"

typedef struct sb_timelines {
    sb_gpu *gpu;
    sb_cuda *cuda;
    VkSemaphore semaphores[2];     // by the executor that signals it
    sb_cuda_timeline *imported[2]; // the same two, as CUDA sees them
    uint64_t enqueued[2];          // the last value whose signal has been enqueued
    bool cuda_failed;
    int64_t interrupted_ns; // when a wait first saw Ctrl-C
} sb_timelines;

// `cuda` may be NULL. Destroy the timelines even if this fails.
bool sb_timelines_init(sb_timelines *timelines, sb_gpu *gpu, sb_cuda *cuda, sb_error *error);
void sb_timelines_destroy(sb_timelines *timelines);

// Whether both executors have reached `values`. Does not wait.
bool sb_timelines_reached(const sb_timelines *timelines, const uint64_t values[2]);

bool sb_timelines_wait(sb_timelines *timelines, const uint64_t values[2], sb_error *error);

// Brings both APIs to rest after a failure, so that their objects can be destroyed. Returns false
// if Ctrl-C cut that short.
bool sb_timelines_drain(sb_timelines *timelines);
