// Large buffers that are used again and again, within a budget. Not thread-safe.
#pragma once

#include <skybridge/skybridge.h>

#include "base/error.h"

enum {
    SB_POOL_MAX_BUFFERS = 128
};

typedef struct sb_pool_buffer {
    void *block;  // as allocated; `memory` is its whole pages
    void *memory; // NULL in an empty place
    size_t size_bytes;
    size_t working_bytes; // what its job takes besides; its borrower zeroes this once that is freed
    bool lent;            // to a job
    bool alone;           // that job has the pool to itself
    // By the GPU's thread, from before it pins the memory until after it has unpinned it. Claimed
    // memory may be lent, but not freed.
    bool claimed;
    sb_resource *pinned; // that thread's alone; NULL if the device refused
} sb_pool_buffer;

typedef struct sb_pool {
    sb_pool_buffer buffers[SB_POOL_MAX_BUFFERS];
    uint32_t max_count;
    uint64_t budget_bytes;
} sb_pool;

// Lends a buffer of at least this size: an idle one, or a new one, for which idle ones may be
// freed. `*buffer` is NULL if there is no room yet, in the budget or in the system. One that is
// larger than the whole budget, or is wanted `alone`, gets the pool to itself. Fails only if the
// system refuses while the pool is empty. `working_bytes` count against the budget too.
bool sb_pool_lend(sb_pool *pool, size_t size_bytes, size_t working_bytes, bool alone,
                  sb_pool_buffer **buffer, sb_error *error);

uint32_t sb_pool_lent_count(const sb_pool *pool);

// A buffer that is not lent, and is claimed or not as asked; or NULL.
sb_pool_buffer *sb_pool_find_idle(sb_pool *pool, bool claimed);

// Takes a buffer out of its pool, and returns its memory for the caller to free.
void *sb_pool_remove(sb_pool_buffer *buffer);

// Memory that is still claimed is left to the operating system, as the GPU may yet write to it.
void sb_pool_destroy(sb_pool *pool);
