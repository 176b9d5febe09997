#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/limits.h"

enum {
    PAGE_BYTES = 64 << 10, // the largest that ARM and POWER kernels use
    HUGE_PAGE_BYTES = 2 << 20,
};

uint64_t sb_memory_bytes(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        bytes = SB_MIN(bytes, limit.rlim_cur);
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        bytes = SB_MIN(bytes, limit.rlim_cur);
    return SB_MIN(bytes, sb_limits_own().memory_bytes);
}

size_t sb_large_bytes(size_t size_bytes)
{
    return SB_DIVIDE_UP(size_bytes, PAGE_BYTES) * PAGE_BYTES;
}

void *sb_allocate_large(size_t size_bytes, sb_error *error)
{
    size_bytes = sb_large_bytes(size_bytes);
    const bool huge = size_bytes >= HUGE_PAGE_BYTES;
    // A cgroup would grant it, and kill the process once it was used.
    const uint64_t limit_bytes = huge ? sb_memory_bytes() : UINT64_MAX;
    if (size_bytes > limit_bytes) {
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY,
                     "out of memory: it needs %.0f MB, and this process may have %.0f MB",
                     (double)size_bytes / 1e6, (double)limit_bytes / 1e6);
        return NULL;
    }
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : PAGE_BYTES, size_bytes) != 0) {
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %.1f MB",
                     (double)size_bytes / 1e6);
        return NULL;
    }
    if (huge)
        madvise(memory, size_bytes, MADV_HUGEPAGE); // only advice, so it may fail
    return memory;
}

void *sb_large_pages(void *memory)
{
    return memory;
}
