// Large buffers that are used again and again, within a budget. Not thread-safe.
#pragma once

#include "graph/resource.h"

typedef struct sb_pool_buffer {
    void *memory;
    size_t size_bytes;
    sb_resource *resource; // owns the memory if it is pinned; otherwise the memory is malloc's
    bool in_use;
} sb_pool_buffer;

typedef struct sb_pool {
    sb_pool_buffer buffers[96];
    uint32_t max_count;
    uint64_t budget_bytes;
} sb_pool;

// A buffer of at least this size, an idle one if there is any; or NULL.
sb_pool_buffer *sb_pool_find(sb_pool *pool, size_t size_bytes);

// An empty place for a new buffer, made by releasing idle ones if need be; or NULL until more are
// idle. A buffer that is larger than the whole budget gets the pool to itself.
sb_pool_buffer *sb_pool_make_room(sb_pool *pool, size_t size_bytes);

// Takes an idle buffer's plain memory out of the pool, for the caller to free; or returns NULL.
void *sb_pool_take_idle(sb_pool *pool);

void sb_pool_destroy(sb_pool *pool);
