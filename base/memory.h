#pragma once

#include <stdint.h>

#include "base/error.h"

// The machine's physical memory.
uint64_t sb_memory_bytes(void);

// Memory for a whole picture, not cleared. It asks for huge pages, because faulting small ones in
// can take as long as decoding into them. Release with free.
void *sb_allocate_large(size_t size_bytes, sb_error *error);
