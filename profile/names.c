#include "profile/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

// The slot that holds `text`, or the free one where it belongs.
static uint32_t *find_slot(const sb_names *names, const char *text)
{
    uint32_t hash = 2166136261U; // FNV-1a
    for (const char *next = text; *next; next++)
        hash = (hash ^ (unsigned char)*next) * 16777619U;
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (!*slot || strcmp(sb_names_text(names, *slot - 1), text) == 0)
            return slot;
    }
}

static bool grow_slots(sb_names *names, sb_error *error)
{
    const size_t slot_count = SB_MAX(names->slot_count * 2, 64);
    uint32_t *slots = sb_allocate(slot_count, sizeof *slots, error);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (sb_name name = 0; name < names->texts.count; name++)
        *find_slot(names, sb_names_text(names, name)) = name + 1;
    return true;
}

bool sb_names_find(const sb_names *names, const char *text, sb_name *name)
{
    const uint32_t slot = names->slots ? *find_slot(names, text) : 0;
    if (slot)
        *name = slot - 1;
    return slot != 0;
}

bool sb_names_add(sb_names *names, const char *text, sb_name *name, sb_error *error)
{
    if (sb_names_find(names, text, name))
        return true;
    if (names->texts.count * 2 >= names->slot_count && !grow_slots(names, error))
        return false;
    char *copy = sb_text_format(error, "%s", text);
    if (!copy || !sb_array_add(&names->texts, copy, error)) {
        free(copy);
        return false;
    }
    *name = (sb_name)names->texts.count - 1;
    *find_slot(names, text) = *name + 1;
    return true;
}

void sb_names_free(sb_names *names)
{
    for (size_t i = 0; i < names->texts.count; i++)
        free(names->texts.items[i]);
    free(names->texts.items);
    free(names->slots);
    *names = (sb_names){0};
}
