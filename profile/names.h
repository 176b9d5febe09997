// A timeline has millions of events and few names, so events hold a name's number.
#pragma once

#include <stdint.h>

#include "profile/array.h"

typedef uint32_t sb_name;

typedef struct sb_names {
    SB_ARRAY(char *) texts; // by sb_name
    uint32_t *slots;        // a hash table of sb_name + 1, with 0 for a free slot
    size_t slot_count;
} sb_names;

// Finds `text`, or adds a copy of it. A zeroed sb_names is empty.
bool sb_names_add(sb_names *names, const char *text, sb_name *name, sb_error *error);
bool sb_names_find(const sb_names *names, const char *text, sb_name *name);
void sb_names_free(sb_names *names);

static inline const char *sb_names_text(const sb_names *names, sb_name name)
{
    return names->texts.items[name];
}
