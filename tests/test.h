// cmocka, with the headers that it needs before it, and what all C tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/error.h"

enum {
    TEST_SKIPPED = 77
};

// Fails the test with the error's message. cmocka jumps out; abort tells the analyser so.
#define assert_ok(succeeded, error)           \
    do {                                      \
        if (!(succeeded)) {                   \
            fail_msg("%s", (error)->message); \
            abort();                          \
        }                                     \
    } while (0)

// SplitMix64: seeded, and the same on every machine.
static inline uint64_t test_random(uint64_t *state)
{
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

static inline uint32_t test_random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)(test_random(state) % limit);
}
