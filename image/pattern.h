// Paths that hold fields such as {name} and {face}. Any other brace, and any percent sign, is plain
// text.
#pragma once

#include "base/error.h"

typedef struct sb_pattern_field {
    const char *key;  // with its braces
    const char *text; // NULL leaves the key as plain text
} sb_pattern_field;

bool sb_pattern_has_name(const char *pattern);
bool sb_pattern_has_face(const char *pattern);

// Replaces {name} with the input's file name, less its extension, and each of `fields`, which end
// with a zeroed one. With no input, {name} is plain text. What is put in is not searched again.
// Release with free.
char *sb_pattern_expand(const char *pattern, const char *input_path, const sb_pattern_field *fields,
                        sb_error *error);

// A path that gives six files their {name}: sky_{face}.png and sky/{face}.png are both called sky.
// Release with free.
char *sb_pattern_without_face(const char *pattern, sb_error *error);
