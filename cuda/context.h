// A CUDA context with one stream. Everything in cuda/ belongs to the thread that created it.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum {
    SB_CUDA_MAX_DEVICES = 32
};

typedef struct sb_cuda_device {
    char name[256];
    uint8_t uuid[16];
    int compute_capability; // 90 for 9.0
    int multiprocessor_count;
    int threads_per_multiprocessor;
    int driver_version; // 13000 for 13.0
} sb_cuda_device;

typedef struct sb_cuda_device_list {
    sb_cuda_device items[SB_CUDA_MAX_DEVICES];
    uint32_t count;
} sb_cuda_device_list;

// Leaves the list empty if it fails.
bool sb_cuda_list_devices(sb_cuda_device_list *list, sb_error *error);

typedef struct sb_cuda sb_cuda;

// Opens the device with Vulkan's deviceUUID. The two APIs' indices need not agree.
sb_cuda *sb_cuda_create(const uint8_t uuid[16], sb_error *error);

// Destroy what was made from it first. Accepts NULL.
void sb_cuda_destroy(sb_cuda *cuda);

const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda);

// Fails if a kernel has faulted, which lasts for the process. Does not wait.
bool sb_cuda_poll(sb_cuda *cuda, bool *idle, sb_error *error);

// Waits for the stream, as cuStreamSynchronize would if it had a time limit. If time runs out,
// the destructors in cuda/ leave the driver's objects alone from then on, since they would hang.
bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error);

// Starts or stops a profiler that was told to wait for cuProfilerStart.
void sb_cuda_set_profiling(sb_cuda *cuda, bool on);
