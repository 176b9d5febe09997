// A kernel's parameters, read from its PTX. Both ways of launching take them as one block of bytes,
// in which each lies at its own alignment, and only the PTX says what that is. This needs no
// cuda.h.
#pragma once

#include "os/support.h"

enum {
    SB_MAX_KERNEL_PARAMETERS = 128,
    SB_MAX_ARGUMENT_BYTES = 4096
};

typedef struct sb_signature {
    uint32_t count;
    struct sb_parameter {
        uint16_t offset_bytes, size_bytes, alignment_bytes;
    } parameters[SB_MAX_KERNEL_PARAMETERS];
    uint32_t size_bytes;
} sb_signature;

// Fails if `ptx` has no such kernel.
bool sb_signature_read(sb_signature *signature, const char *ptx, const char *kernel,
                       sb_error *error);

// Fills `arguments`, which has room for size_bytes. The first parameters come from `handles`, and
// the others from `rest`, where they lie as in a struct. Fails if that is too little for them.
bool sb_signature_pack(const sb_signature *signature, sb_blob handles, sb_blob rest,
                       unsigned char *arguments, sb_error *error);
