#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

uint64_t sb_memory_bytes(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void *sb_allocate_large(size_t size_bytes, sb_error *error)
{
    const size_t huge_page_bytes = (size_t)2 << 20;
    void *memory = NULL;
    if (size_bytes < huge_page_bytes || posix_memalign(&memory, huge_page_bytes, size_bytes) != 0)
        return sb_allocate(size_bytes, 1, error);
    madvise(memory, size_bytes, MADV_HUGEPAGE); // only advice, so it may fail
    return memory;
}
