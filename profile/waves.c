#include "profile/waves.h"

#include <math.h>

// The units of CUDA's occupancy calculator, from Volta on (shared memory: from Ampere on).
enum {
    WARP_THREADS = 32,
    SM_PARTITIONS = 4, // each has a quarter of the registers, and a warp lives in one
    REGISTER_GRAIN = 256,
    SHARED_GRAIN_BYTES = 128
};

static double round_up(double value, double grain)
{
    return ceil(value / grain) * grain;
}

double sb_waves(const sb_gpu_limits *gpu, const sb_launch_shape *launch)
{
    const double warps = ceil(launch->threads_per_block / WARP_THREADS);
    if (warps < 1)
        return 0;
    double blocks = fmin(gpu->blocks_per_sm, floor(gpu->warps_per_sm / warps));

    const double warp_registers =
        round_up(launch->registers_per_thread * WARP_THREADS, REGISTER_GRAIN);
    if (warp_registers > 0) {
        const double partition_warps =
            floor(gpu->registers_per_sm / warp_registers / SM_PARTITIONS);
        blocks = fmin(blocks, floor(partition_warps * SM_PARTITIONS / warps));
    }

    // What a block cannot opt in to is what the driver reserves beside each one.
    const double reserved_bytes =
        gpu->shared_bytes_per_block ? (double)gpu->shared_bytes_per_sm - gpu->shared_bytes_per_block
                                    : 0;
    const double shared_bytes =
        round_up(launch->shared_bytes_per_block + reserved_bytes, SHARED_GRAIN_BYTES);
    if (shared_bytes > 0)
        blocks = fmin(blocks, floor(gpu->shared_bytes_per_sm / shared_bytes));

    const double waves =
        blocks > 0 && gpu->sm_count ? launch->blocks / (blocks * gpu->sm_count) : 0;
    return waves > 0 && waves < 1e18 ? waves : 0;
}
