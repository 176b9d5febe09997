// The program reports errors as the library does: a function that can fail takes an sb_error last,
// and returns false or NULL having filled it in. Only app/ prints it.
#pragma once

#include <skybridge/base.h>

#include "base/macros.h"

// sb_error_set with the value false, for `return sb_fail(...)`.
#define sb_fail(...) (sb_error_set(__VA_ARGS__), false)

// calloc that reports its failure. Release with free.
void *sb_allocate(size_t count, size_t item_bytes, sb_error *error);
