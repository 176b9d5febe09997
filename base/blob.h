#pragma once

#include <stddef.h>

// Bytes that someone else owns: a mapped file, or one that the build embedded (cmake/embed.cmake).
typedef struct sb_blob {
    const void *data;
    size_t size;
} sb_blob;

// The bytes of a variable.
#define SB_BLOB(variable) ((sb_blob){&(variable), sizeof(variable)})
