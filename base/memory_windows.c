#include "base/memory.h"

#include <stdlib.h>
#include <windows.h>

enum {
    PAGE_BYTES = 64 << 10 // the step in which Windows hands out addresses
};

uint64_t sb_memory_bytes(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

size_t sb_large_bytes(size_t size_bytes)
{
    return SB_DIVIDE_UP(size_bytes, PAGE_BYTES) * PAGE_BYTES;
}

// Here free cannot take aligned memory, so this leaves room to start on a page.
void *sb_allocate_large(size_t size_bytes, sb_error *error)
{
    void *memory =
        size_bytes <= sb_memory_bytes() ? malloc(sb_large_bytes(size_bytes) + PAGE_BYTES) : NULL;
    if (!memory)
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %.1f MB",
                     (double)size_bytes / 1e6);
    return memory;
}

void *sb_large_pages(void *memory)
{
    return (char *)memory + -(uintptr_t)memory % PAGE_BYTES;
}
