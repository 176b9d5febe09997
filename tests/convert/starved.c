// Linked into the program, to make something scarce. SHORT_OF is one of:
//   buffers  one picture's memory at a time, of under 1 MB
//   codecs   a picture can be decoded only while no other has memory
//   budget   the pool's is BUDGET bytes; says "lent N" after each loan, for the buffers then lent
//   time     a decode never ends unless it is cancelled
// Says "refused" each time that it refuses memory.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/convert/pool.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "image/codec.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names
__typeof__(sb_pool_lend) __real_sb_pool_lend, __wrap_sb_pool_lend;
__typeof__(sb_allocate_large) __real_sb_allocate_large, __wrap_sb_allocate_large;
__typeof__(sb_decoding_start) __real_sb_decoding_start, __wrap_sb_decoding_start;

static _Thread_local const sb_pool *lending;
static atomic_uint held_count; // as of the last loan

static bool is_short_of(const char *what)
{
    const char *chosen = getenv("SHORT_OF");
    return chosen && strcmp(chosen, what) == 0;
}

static bool refuse(sb_error *error)
{
    fputs("refused\n", stderr);
    return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory");
}

static uint32_t count_buffers(const sb_pool *pool)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pool->max_count; i++)
        count += pool->buffers[i].memory != NULL;
    return count;
}

bool __wrap_sb_pool_lend(sb_pool *pool, size_t size_bytes, size_t working_bytes, bool alone,
                         sb_pool_buffer **buffer, sb_error *error)
{
    const char *budget = is_short_of("budget") ? getenv("BUDGET") : NULL;
    if (budget)
        pool->budget_bytes = strtoull(budget, NULL, 10);
    lending = pool;
    const bool ok = __real_sb_pool_lend(pool, size_bytes, working_bytes, alone, buffer, error);
    lending = NULL;
    held_count = count_buffers(pool);
    if (budget && *buffer)
        fprintf(stderr, "lent %u\n", sb_pool_lent_count(pool));
    return ok;
}

void *__wrap_sb_allocate_large(size_t size_bytes, sb_error *error)
{
    if (is_short_of("buffers") && lending && (count_buffers(lending) || size_bytes > 1000000)) {
        refuse(error);
        return NULL;
    }
    return __real_sb_allocate_large(size_bytes, error);
}

bool __wrap_sb_decoding_start(sb_decoding *decoding, const sb_stored *stored, void **pixels,
                              sb_error *error)
{
    if (!__real_sb_decoding_start(decoding, stored, pixels, error))
        return false;
    while (*pixels && is_short_of("time")) {
        if (!sb_check_interrupt(error))
            return false;
        sb_sleep(SB_MILLISECOND);
    }
    return !(*pixels && is_short_of("codecs") && held_count > 1) || refuse(error);
}
// NOLINTEND(bugprone-reserved-identifier)
