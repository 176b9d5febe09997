#include "app/convert/pool.h"

#include <stdlib.h>

#include "base/memory.h"

static uint64_t held_bytes(const sb_pool *pool)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < pool->max_count; i++)
        bytes += pool->buffers[i].size_bytes + pool->buffers[i].working_bytes;
    return bytes;
}

static sb_pool_buffer *find_reusable(sb_pool *pool, size_t size_bytes, size_t working_bytes)
{
    if (sb_pool_lent_count(pool) > 0 && held_bytes(pool) + working_bytes > pool->budget_bytes)
        return NULL;
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (!pool->buffers[i].lent && pool->buffers[i].size_bytes >= size_bytes)
            return &pool->buffers[i];
    return NULL;
}

static bool free_one(sb_pool *pool)
{
    sb_pool_buffer *idle = sb_pool_find_idle(pool, false);
    if (idle)
        free(sb_pool_remove(idle));
    return idle;
}

// An empty place, if a new buffer of this size may go there now.
static sb_pool_buffer *find_room(sb_pool *pool, size_t size_bytes, bool alone)
{
    const uint64_t held = held_bytes(pool);
    if (held > 0 && (alone || held + size_bytes > pool->budget_bytes))
        return NULL;
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (!pool->buffers[i].memory)
            return &pool->buffers[i];
    return NULL;
}

static bool is_taken_by_one(const sb_pool *pool)
{
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (pool->buffers[i].lent && pool->buffers[i].alone)
            return true;
    return false;
}

bool sb_pool_lend(sb_pool *pool, size_t size_bytes, size_t working_bytes, bool alone,
                  sb_pool_buffer **buffer, sb_error *error)
{
    *buffer = NULL;
    if (is_taken_by_one(pool))
        return true;
    size_bytes = sb_large_bytes(size_bytes);
    sb_pool_buffer *found = alone ? NULL : find_reusable(pool, size_bytes, working_bytes);
    while (!found) {
        sb_pool_buffer *room = find_room(pool, size_bytes + working_bytes, alone);
        sb_error refusal;
        void *memory = room ? sb_allocate_large(size_bytes, &refusal) : NULL;
        if (memory) {
            *room = (sb_pool_buffer){
                .block = memory, .memory = sb_large_pages(memory), .size_bytes = size_bytes};
            found = room;
        } else if (room && held_bytes(pool) == 0) {
            *error = refusal;
            return false;
        } else if (!free_one(pool)) {
            return true;
        }
    }
    found->lent = true;
    found->alone = alone;
    found->working_bytes = working_bytes;
    *buffer = found;
    return true;
}

uint32_t sb_pool_lent_count(const sb_pool *pool)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pool->max_count; i++)
        count += pool->buffers[i].lent;
    return count;
}

sb_pool_buffer *sb_pool_find_idle(sb_pool *pool, bool claimed)
{
    for (sb_pool_buffer *buffer = pool->buffers; buffer < pool->buffers + pool->max_count; buffer++)
        if (buffer->memory && !buffer->lent && buffer->claimed == claimed)
            return buffer;
    return NULL;
}

void *sb_pool_remove(sb_pool_buffer *buffer)
{
    void *block = buffer->block;
    *buffer = (sb_pool_buffer){0};
    return block;
}

void sb_pool_destroy(sb_pool *pool)
{
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (!pool->buffers[i].claimed)
            free(sb_pool_remove(&pool->buffers[i]));
}
