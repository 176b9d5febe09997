// What the parts of the Nsight Systems reader share. The export's tables are described in the
// schema reference of Nsight Systems' documentation.
#pragma once

#include <sqlite3.h>

#include "profile/readers.h"
#include "profile/waves.h"

typedef struct sb_nsys_gpu {
    uint32_t id;
    sb_name name;
    sb_gpu_limits limits;
} sb_nsys_gpu;

// What became of a call that submitted to a Vulkan queue or waited for one to drain.
typedef struct sb_nsys_queue_call {
    sb_period period;
    uint64_t queue;
    enum {
        SB_NSYS_SUBMIT,
        SB_NSYS_DRAIN_QUEUE,
        SB_NSYS_DRAIN_DEVICE
    } kind;
    bool is_timed;         // a workload with a length answers to the submission
    int64_t work_begin_ns; // of the first such
} sb_nsys_queue_call;

typedef struct sb_nsys {
    sb_capture *capture;
    sb_error *error;
    sqlite3 *database;
    sb_map strings; // the export's string id to sb_name
    sb_name no_name;
    sb_map lanes;
    SB_ARRAY(sb_nsys_gpu) gpus;
    sb_map cuda_gpus; // a process and its CUDA ordinal to a GPU's id; process 0 is any
    // A process and correlation id to an index in the capture's calls,
    sb_map api_calls[SB_API_COUNT];
    // and to the submission's latest row, as an index in its GPU's work.
    sb_map workloads[SB_API_COUNT];
    sb_map queue_numbers; // an API and its queue to sb_lane's `queue`

    // Vulkan's.
    SB_ARRAY(sb_nsys_queue_call) queue_calls;
    sb_map submissions; // a process and correlation id to an index there
    sb_map queue_gpus;  // a queue to its GPU's id
} sb_nsys;

// Calls `read_row` for each row of `table`, which may be absent. `columns` is a list with spaces
// between; a column that this version of the export lacks reads as NULL.
bool sb_nsys_read_table(sb_nsys *nsys, const char *table, const char *columns,
                        bool (*read_row)(sb_nsys *nsys, sqlite3_stmt *row));

// The period in a row's first two columns. False for an event that was never finished or timed.
bool sb_nsys_period(sqlite3_stmt *row, sb_period *period);

// The text that a column's string id stands for.
sb_name sb_nsys_string(const sb_nsys *nsys, sqlite3_stmt *row, int column);

// A key of two columns: a global process or thread id, of which the process counts, and a number
// that is unique within that process.
uint64_t sb_nsys_key(sqlite3_stmt *row, int process_column, int number_column);

// The properties of the GPU, or NULL if the export has none.
const sb_nsys_gpu *sb_nsys_find_gpu(const sb_nsys *nsys, uint32_t id);

// Reads a row of "start end globalTid correlationId nameId" into the capture's calls.
bool sb_nsys_add_call(sb_nsys *nsys, sqlite3_stmt *row, sb_map *correlations);

typedef struct sb_nsys_work {
    sb_event event;
    uint32_t gpu_id;
    uint32_t call; // an index in the capture's calls, or SB_NONE
    sb_lane lane;
    const char *lane_name;
    uint64_t lane_key; // tells it from the GPU's other lanes of its kind
    bool is_numbered;  // the key's number follows the name
} sb_nsys_work;

bool sb_nsys_add_work(sb_nsys *nsys, sb_nsys_work work);

// The columns of a graphics API's tables, after start and end. Those of calls stop at the queue.
enum {
    SB_NSYS_PROCESS = 2,
    SB_NSYS_CORRELATION,
    SB_NSYS_NAME,
    SB_NSYS_QUEUE,
    SB_NSYS_GPU,
    SB_NSYS_LABEL,
    SB_NSYS_LIST_TYPE
};

// Reads such a row into its GPU's work. `call` is as in sb_nsys_work.
bool sb_nsys_add_workload(sb_nsys *nsys, sqlite3_stmt *row, sb_api api, uint32_t call);
uint32_t sb_nsys_workload_gpu(const sb_nsys *nsys, sqlite3_stmt *row);

// Notes that work with no recorded time may have run then. With SB_NONE, on any GPU.
bool sb_nsys_add_unaccounted(sb_nsys *nsys, uint32_t gpu_id, sb_period period);

// The end of the last event that has been read.
int64_t sb_nsys_end_ns(const sb_nsys *nsys);

bool sb_nsys_read_cuda(sb_nsys *nsys);

// Vulkan, OpenGL and D3D12. Comes last, as time that is not accounted for may run to the end of the
// capture; so does Vulkan among the three.
bool sb_nsys_read_graphics(sb_nsys *nsys);
bool sb_nsys_read_vulkan(sb_nsys *nsys);
