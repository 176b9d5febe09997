// Questions about paths that need not exist yet.
#pragma once

#include <stdint.h>

#include "base/error.h"

// Whether `path` ends in `extension`, such as ".png", in any case.
bool sb_path_has_extension(const char *path, const char *extension);

// The absolute path, with no links, "." or "..", so that two ways to name a file compare equal.
// Release with free.
char *sb_path_resolve(const char *path, sb_error *error);

// Orders two resolved paths, or two names in a folder, as strcmp does. Windows ignores case.
int sb_path_compare(const char *a, const char *b);

// Tells that two paths lead to one file where their names cannot: through a hard link, a second
// mount, or a file system that ignores case. Zero if there is no regular file.
typedef struct sb_file_id {
    uint64_t volume, number;
} sb_file_id;
sb_file_id sb_path_file_id(const char *path);

// Whether the folder that `path` is in exists.
bool sb_path_has_parent(const char *path);

// Makes the folder that `path` is in, and those above it, where they are missing.
bool sb_path_make_parents(const char *path, sb_error *error);
