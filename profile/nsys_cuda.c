// CUDA's tables of an Nsight Systems export.
#include <stdio.h>

#include "profile/nsys.h"

// Every table of GPU work is read with these first.
#define WORK_COLUMNS "start end globalPid correlationId deviceId streamId"
enum {
    PROCESS = 2,
    CORRELATION,
    DEVICE,
    STREAM,
    FIRST_OWN_COLUMN
};

// CUDA_VISIBLE_DEVICES gives each process its own ordinals.
static bool read_ordinal(sb_nsys *nsys, sqlite3_stmt *row)
{
    const uint64_t process = (uint64_t)sqlite3_column_int64(row, 0) & 0xFFFFFF;
    return sqlite3_column_type(row, 2) == SQLITE_NULL ||
           sb_map_set(&nsys->cuda_gpus, process << 32 | (uint32_t)sqlite3_column_int(row, 1),
                      (uint32_t)sqlite3_column_int(row, 2), nsys->error);
}

static bool read_call(sb_nsys *nsys, sqlite3_stmt *row)
{
    return sb_nsys_add_call(nsys, row, &nsys->api_calls[SB_API_CUDA]);
}

// Fills in work as a stream's. False if it has no time.
static bool read_work(const sb_nsys *nsys, sqlite3_stmt *row, sb_nsys_work *work)
{
    const uint64_t device = sb_nsys_key(row, PROCESS, DEVICE);
    *work = (sb_nsys_work){
        .gpu_id = sb_map_get(&nsys->cuda_gpus, device),
        .call = sb_map_get(&nsys->api_calls[SB_API_CUDA], sb_nsys_key(row, PROCESS, CORRELATION)),
        .lane = {.kind = SB_LANE_COMPUTE},
        .lane_name = "CUDA stream",
        .lane_key = sb_nsys_key(row, PROCESS, STREAM),
        .is_numbered = true,
    };
    if (work->gpu_id == SB_NONE)
        work->gpu_id = sb_map_get(&nsys->cuda_gpus, (uint32_t)device);
    if (work->gpu_id == SB_NONE)
        work->gpu_id = (uint32_t)device;
    return sb_nsys_period(row, &work->event.period);
}

static double product_of_three(sqlite3_stmt *row, int first_column)
{
    return sqlite3_column_double(row, first_column) * sqlite3_column_double(row, first_column + 1) *
           sqlite3_column_double(row, first_column + 2);
}

static bool read_kernel(sb_nsys *nsys, sqlite3_stmt *row)
{
    enum {
        NAME = FIRST_OWN_COLUMN,
        GRID,
        BLOCK = GRID + 3,
        REGISTERS = BLOCK + 3,
        STATIC_SHARED,
        DYNAMIC_SHARED
    };
    sb_nsys_work work;
    if (!read_work(nsys, row, &work))
        return true;
    work.event.name = sb_nsys_string(nsys, row, NAME);
    const sb_nsys_gpu *gpu = sb_nsys_find_gpu(nsys, work.gpu_id);
    const sb_launch_shape shape = {
        .blocks = product_of_three(row, GRID),
        .threads_per_block = product_of_three(row, BLOCK),
        .registers_per_thread = sqlite3_column_double(row, REGISTERS),
        .shared_bytes_per_block =
            sqlite3_column_double(row, STATIC_SHARED) + sqlite3_column_double(row, DYNAMIC_SHARED),
    };
    work.event.waves = gpu ? (float)sb_waves(&gpu->limits, &shape) : 0;
    return sb_nsys_add_work(nsys, work);
}

// Unless nsys is told to trace a graph's nodes, it records the whole launch as one event.
static bool read_graph(sb_nsys *nsys, sqlite3_stmt *row)
{
    sb_nsys_work work;
    if (!read_work(nsys, row, &work))
        return true;
    char name[32];
    snprintf(name, sizeof name, "CUDA graph %d", sqlite3_column_int(row, FIRST_OWN_COLUMN));
    return sb_names_add(&nsys->capture->names, name, &work.event.name, nsys->error) &&
           sb_nsys_add_work(nsys, work);
}

typedef enum direction {
    OTHER,
    TO_DEVICE,
    TO_HOST,
    WITHIN_DEVICE,
    TO_PEER,
    MEMSET
} direction;

static bool add_copy(sb_nsys *nsys, sb_nsys_work work, direction way)
{
    static const char *const names[] = {
        "copy", "copy to GPU", "copy to host", "copy within GPU", "copy to peer", "memset"};
    work.lane.kind = SB_LANE_COPY;
    work.lane_name = names[way];
    work.lane_key = way;
    work.is_numbered = false;
    return sb_names_add(&nsys->capture->names, names[way], &work.event.name, nsys->error) &&
           sb_nsys_add_work(nsys, work);
}

static bool is_pageable(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) != SQLITE_NULL && sqlite3_column_int(row, column) == 0;
}

static bool read_copy(sb_nsys *nsys, sqlite3_stmt *row)
{
    // By ENUM_CUDA_MEMCPY_OPER, in which arrays and unified memory have kinds of their own.
    static const direction directions[] = {
        OTHER,         TO_DEVICE,     TO_HOST, TO_DEVICE, TO_HOST,   WITHIN_DEVICE, WITHIN_DEVICE,
        WITHIN_DEVICE, WITHIN_DEVICE, OTHER,   TO_PEER,   TO_DEVICE, TO_HOST,       TO_PEER};
    sb_nsys_work work;
    if (!read_work(nsys, row, &work))
        return true;
    const size_t kind = (size_t)sqlite3_column_int(row, FIRST_OWN_COLUMN);
    work.event.is_pageable =
        is_pageable(row, FIRST_OWN_COLUMN + 1) || is_pageable(row, FIRST_OWN_COLUMN + 2);
    return add_copy(nsys, work, kind < SB_COUNT(directions) ? directions[kind] : OTHER);
}

static bool read_memset(sb_nsys *nsys, sqlite3_stmt *row)
{
    sb_nsys_work work;
    return !read_work(nsys, row, &work) || add_copy(nsys, work, MEMSET);
}

bool sb_nsys_read_cuda(sb_nsys *nsys)
{
    return sb_nsys_read_table(nsys, "TARGET_INFO_CUDA_DEVICE", "pid cudaId gpuId", read_ordinal) &&
           sb_nsys_read_table(nsys, "CUPTI_ACTIVITY_KIND_RUNTIME",
                              "start end globalTid correlationId nameId", read_call) &&
           sb_nsys_read_table(nsys, "CUPTI_ACTIVITY_KIND_KERNEL",
                              WORK_COLUMNS " shortName gridX gridY gridZ blockX blockY blockZ "
                                           "registersPerThread staticSharedMemory "
                                           "dynamicSharedMemory",
                              read_kernel) &&
           sb_nsys_read_table(nsys, "CUPTI_ACTIVITY_KIND_GRAPH_TRACE", WORK_COLUMNS " graphId",
                              read_graph) &&
           sb_nsys_read_table(nsys, "CUPTI_ACTIVITY_KIND_MEMCPY",
                              WORK_COLUMNS " copyKind srcKind dstKind", read_copy) &&
           sb_nsys_read_table(nsys, "CUPTI_ACTIVITY_KIND_MEMSET", WORK_COLUMNS, read_memset);
}
