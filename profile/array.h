// Arrays that grow at the end.
#pragma once

#include "base/error.h"

#define SB_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

// Appends the item, or is false if memory runs out. Release `items` with free.
#define sb_array_add(array, item, error)                                          \
    (((array)->count < (array)->capacity ||                                       \
      sb_array_grow(&(array)->items, &(array)->capacity, sizeof(item), error)) && \
     ((array)->items[(array)->count++] = (item), true))

// Doubles the array whose pointer is at `items`.
bool sb_array_grow(void *items, size_t *capacity, size_t item_bytes, sb_error *error);
