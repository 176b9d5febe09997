#include "app/convert/pool.h"

#include <stdlib.h>

#include "base/memory.h"

static sb_pool_buffer *find_reusable(sb_pool *pool, size_t size_bytes)
{
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (!pool->buffers[i].lent && pool->buffers[i].size_bytes >= size_bytes)
            return &pool->buffers[i];
    return NULL;
}

static sb_pool_buffer *make_room(sb_pool *pool, size_t size_bytes)
{
    for (;;) {
        sb_pool_buffer *empty = NULL;
        uint64_t held_bytes = 0;
        for (uint32_t i = 0; i < pool->max_count; i++) {
            held_bytes += pool->buffers[i].size_bytes;
            if (!pool->buffers[i].memory)
                empty = &pool->buffers[i];
        }
        if (empty && (held_bytes == 0 || held_bytes + size_bytes <= pool->budget_bytes))
            return empty;
        sb_pool_buffer *idle = sb_pool_find_idle(pool, false);
        if (!idle)
            return NULL;
        free(sb_pool_remove(idle));
    }
}

bool sb_pool_lend(sb_pool *pool, size_t size_bytes, sb_pool_buffer **buffer, sb_error *error)
{
    *buffer = NULL;
    size_bytes = sb_large_bytes(size_bytes);
    sb_pool_buffer *found = find_reusable(pool, size_bytes);
    if (!found) {
        found = make_room(pool, size_bytes);
        if (!found)
            return true;
        found->memory = sb_allocate_large(size_bytes, error);
        if (!found->memory)
            return false;
        found->size_bytes = size_bytes;
    }
    found->lent = true;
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
    void *memory = buffer->memory;
    *buffer = (sb_pool_buffer){0};
    return memory;
}

void sb_pool_destroy(sb_pool *pool)
{
    for (uint32_t i = 0; i < pool->max_count; i++)
        if (!pool->buffers[i].claimed)
            free(sb_pool_remove(&pool->buffers[i]));
}
