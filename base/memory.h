#pragma once

#include <stdint.h>

#include "base/error.h"

// The most that this process can have: the machine's memory, or less under an rlimit or a cgroup.
uint64_t sb_memory_bytes(void);

// What sb_allocate_large really takes for this size: whole pages, of any common size.
size_t sb_large_bytes(size_t size_bytes);

// Memory for a whole picture, not cleared. It asks for huge pages, because faulting small ones in
// can take as long as decoding into them. Release with free.
void *sb_allocate_large(size_t size_bytes, sb_error *error);

// Where in that memory as many bytes begin that share no page with anything else, so that a GPU can
// import them. On Linux that is its start.
void *sb_large_pages(void *memory);
