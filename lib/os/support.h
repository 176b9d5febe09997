// What every source file of the library uses.
#pragma once

#include <skybridge/base.h>

#define SB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SB_MAX(a, b) ((a) > (b) ? (a) : (b))

#define SB_MILLISECOND INT64_C(1000000)

// sb_error_set with the value false, for `return sb_fail(...)`.
#define sb_fail(...) (sb_error_set(__VA_ARGS__), false)

// calloc that reports its failure. Release with free.
void *sb_calloc(size_t count, size_t item_bytes, sb_error *error);

// Fails if a descriptor has fields that only a later version knows.
#define SB_CHECK_RESERVED(desc, what, error) \
    sb_check_reserved((desc)->reserved, SB_COUNT((desc)->reserved), what, error)

static inline bool sb_check_reserved(const uint64_t *words, size_t count, const char *what,
                                     sb_error *error)
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= words[i];
    return !any || sb_fail(error, SB_ERROR_USAGE,
                           "the reserved bytes of an %s are not zero: it was not zeroed, or it is "
                           "for a later libskybridge",
                           what);
}
