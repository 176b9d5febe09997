// A wave is as many blocks of a kernel as the GPU holds at once. Under one wave, SMs stand empty;
// with few, a part-filled last wave wastes much of the kernel's time.
#pragma once

#include <stdint.h>

typedef struct sb_gpu_limits {
    uint32_t sm_count, blocks_per_sm, warps_per_sm, registers_per_sm, shared_bytes_per_sm;
    uint32_t shared_bytes_per_block; // the most that one can opt in to
} sb_gpu_limits;

typedef struct sb_launch_shape {
    double blocks, threads_per_block, registers_per_thread, shared_bytes_per_block;
} sb_launch_shape;

// 0 if the figures do not tell.
double sb_waves(const sb_gpu_limits *gpu, const sb_launch_shape *launch);
