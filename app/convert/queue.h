// The files in flight, and the workers that take them through the CPU's stages. The GPU's stage,
// and pinning memory, are left to the thread that owns the frame graph (batch.c).
//
// A file stays in one buffer from decoding to encoding. That is plain memory at first, so every
// core can decode while the GPU is still starting. It is pinned once, and then serves later files.
#pragma once

#include "app/convert/job.h"
#include "app/convert/pool.h"
#include "base/cancel.h"
#include "base/thread.h"

enum {
    SB_CONVERT_MAX_WORKERS = SB_POOL_MAX_BUFFERS / 2,
    SB_CONVERT_MAX_THREADS = SB_CONVERT_MAX_WORKERS * 3 / 2,
};

typedef struct sb_convert_slot {
    bool occupied;
    sb_convert_job job;
    sb_convert_stage stage; // SB_STAGE_COUNT once it is over, for better or worse
    uint32_t part_count;    // 0 while the stage waits for memory
    uint32_t parts_begun, parts_done;
    sb_pool_buffer *buffer;
    uint64_t frame;        // once submitted
    bool held;             // the GPU's thread is reading the job, so it stays at its stage
    bool alone;            // this is its second try, having run out of memory beside others
    atomic_bool cancelled; // its running parts may as well stop
} sb_convert_slot;

typedef struct sb_convert_queue {
    const sb_convert_plan *plan;
    const bool *finished; // by input: those that need no more work
    sb_trace *trace;
    // A worker for each core, and half as many spares. Spares only encode, so that cores are
    // not idle while others wait for the disk to take their files.
    sb_thread *threads[SB_CONVERT_MAX_THREADS];
    uint32_t worker_count;

    sb_monitor *monitor; // guards all below
    sb_convert_slot slots[2 * SB_CONVERT_MAX_WORKERS + 2];
    uint32_t slot_count;
    size_t next_input;
    sb_pool pool;
    uint32_t started_threads;
    bool stopping;
    int64_t busy_ns[SB_STAGE_COUNT]; // summed over threads
} sb_convert_queue;

// What the files in flight may take of the host's memory.
uint64_t sb_convert_memory_budget(void);

// Starts work at once.
sb_convert_queue *sb_convert_queue_create(const sb_convert_plan *plan, const bool *finished,
                                          sb_trace *trace, sb_error *error);

// Cancels decodes, lets encodes finish, and joins the workers. The lock must be free.
void sb_convert_queue_stop(sb_convert_queue *queue);

// Stops, and frees the buffers, so unpin them first. Accepts NULL.
void sb_convert_queue_destroy(sb_convert_queue *queue);

// The rest need the lock.

// The job that came first among those for which `wanted` holds, or NULL.
sb_convert_slot *sb_convert_queue_first(sb_convert_queue *queue,
                                        bool (*wanted)(const sb_convert_slot *slot));

bool sb_convert_slot_waits_for_memory(const sb_convert_slot *slot);

// Whether every file that is left has its buffer, so that none will be lent again.
bool sb_convert_queue_is_draining(sb_convert_queue *queue);

// Records the job's first failure, and cancels its running parts. It ends once they have.
void sb_convert_slot_fail(sb_convert_slot *slot, const sb_error *cause);

// Call after any change: admits files, moves jobs on, lends them memory, and wakes every thread.
void sb_convert_queue_advance(sb_convert_queue *queue);
