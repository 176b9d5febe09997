// Output paths that hold {name} and {face}. Any other brace, and any percent sign, is plain text.
#pragma once

#include "base/error.h"

bool sb_pattern_has_name(const char *pattern);
bool sb_pattern_has_face(const char *pattern);

// Replaces {name} with the input's file name, less its extension, and {face} with `face`. What is
// put in is not searched again. Release with free.
char *sb_pattern_expand(const char *pattern, const char *input_path, const char *face,
                        sb_error *error);
