// A hash table from 64-bit keys to indices. A zeroed one is empty.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define SB_NONE UINT32_MAX

typedef struct sb_map {
    struct sb_map_slot *slots;
    size_t count, slot_count;
} sb_map;

// The value of `key`, or SB_NONE.
uint32_t sb_map_get(const sb_map *map, uint64_t key);
bool sb_map_set(sb_map *map, uint64_t key, uint32_t value, sb_error *error);
void sb_map_free(sb_map *map);
