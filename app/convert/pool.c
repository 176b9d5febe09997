#include "app/convert/pool.h"

#include <stdlib.h>

static void release(sb_pool_buffer *buffer)
{
    if (buffer->resource)
        sb_resource_destroy(buffer->resource);
    else
        free(buffer->memory);
    *buffer = (sb_pool_buffer){0};
}

sb_pool_buffer *sb_pool_find(sb_pool *pool, size_t size_bytes)
{
    sb_pool_buffer *found = NULL;
    for (sb_pool_buffer *buffer = pool->buffers; buffer < pool->buffers + pool->max_count; buffer++)
        if (buffer->size_bytes >= size_bytes && (!found || found->in_use))
            found = buffer;
    return found;
}

sb_pool_buffer *sb_pool_make_room(sb_pool *pool, size_t size_bytes)
{
    for (;;) {
        sb_pool_buffer *empty = NULL;
        sb_pool_buffer *idle = NULL;
        uint64_t held_bytes = 0;
        for (uint32_t i = 0; i < pool->max_count; i++) {
            sb_pool_buffer *buffer = &pool->buffers[i];
            held_bytes += buffer->size_bytes;
            if (!buffer->memory)
                empty = buffer;
            else if (!buffer->in_use)
                idle = buffer;
        }
        if (empty && (held_bytes == 0 || held_bytes + size_bytes <= pool->budget_bytes))
            return empty;
        if (!idle)
            return NULL;
        release(idle);
    }
}

void *sb_pool_take_idle(sb_pool *pool)
{
    sb_pool_buffer *buffer = sb_pool_find(pool, 1);
    if (!buffer || buffer->in_use)
        return NULL;
    void *memory = buffer->memory;
    *buffer = (sb_pool_buffer){0};
    return memory;
}

void sb_pool_destroy(sb_pool *pool)
{
    for (uint32_t i = 0; i < pool->max_count; i++)
        release(&pool->buffers[i]);
}
