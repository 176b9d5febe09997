#include "profile/array.h"

#include <stdlib.h>
#include <string.h>

bool sb_array_grow(void *items, size_t *capacity, size_t item_bytes, sb_error *error)
{
    const size_t larger = SB_MAX(*capacity * 2, 16);
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, larger * item_bytes);
    if (!memory)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot hold %zu events",
                       larger);
    memcpy(items, &memory, sizeof memory);
    *capacity = larger;
    return true;
}
