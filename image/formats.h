// The one list of the formats that are read. Private to image/.
#pragma once

#include "image/decoding.h"

typedef struct sb_format {
    const char *name;
    bool (*decode)(sb_blob file, sb_decoding *decoding, sb_error *error);
    bool has_layers;
    const char *extensions[3];
    const char *marks[4]; // how a file may begin; a dot is any byte, and an underscore a zero
} sb_format;

// By the file's content. Fails with a message that lists the formats.
const sb_format *sb_format_of(sb_blob file, sb_error *error);

bool sb_format_has_extension(const char *path);
