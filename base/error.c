#include "base/error.h"

#include <stdlib.h>

void *sb_allocate(size_t count, size_t item_bytes, sb_error *error)
{
    void *memory = calloc(SB_MAX(count, 1), item_bytes);
    if (!memory)
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %.1f MB",
                     (double)count * (double)item_bytes / 1e6);
    return memory;
}
