#include "profile/map.h"

#include <stdlib.h>

struct sb_map_slot {
    uint64_t key;
    uint32_t value;
    bool is_used;
};

static struct sb_map_slot *find_slot(const sb_map *map, uint64_t key)
{
    uint64_t hash = (key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32; // Fibonacci hashing
    for (;; hash++) {
        struct sb_map_slot *slot = &map->slots[hash & (map->slot_count - 1)];
        if (!slot->is_used || slot->key == key)
            return slot;
    }
}

static bool grow(sb_map *map, sb_error *error)
{
    sb_map larger = {.count = map->count, .slot_count = SB_MAX(map->slot_count * 2, 64)};
    larger.slots = sb_allocate(larger.slot_count, sizeof *larger.slots, error);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->slot_count; i++)
        if (map->slots[i].is_used)
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = larger;
    return true;
}

uint32_t sb_map_get(const sb_map *map, uint64_t key)
{
    const struct sb_map_slot *slot = map->count ? find_slot(map, key) : NULL;
    return slot && slot->is_used ? slot->value : SB_NONE;
}

bool sb_map_set(sb_map *map, uint64_t key, uint32_t value, sb_error *error)
{
    if (map->count * 2 >= map->slot_count && !grow(map, error))
        return false;
    struct sb_map_slot *slot = find_slot(map, key);
    map->count += !slot->is_used;
    *slot = (struct sb_map_slot){key, value, true};
    return true;
}

void sb_map_free(sb_map *map)
{
    free(map->slots);
    *map = (sb_map){0};
}
