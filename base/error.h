// A function that can fail takes an sb_error last, and returns false or NULL having filled it in.
// The message is one line: what was tried, on what, and the answer. Only app/ prints it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

typedef enum sb_status {
    SB_OK,
    SB_ERROR_USAGE,         // the request makes no sense, whatever the machine
    SB_ERROR_IO,            // the operating system refused
    SB_ERROR_BAD_DATA,      // a file is damaged or cut short
    SB_ERROR_UNSUPPORTED,   // a format, driver or feature that we or this machine lack
    SB_ERROR_LIMIT,         // larger than we or the device allow
    SB_ERROR_OUT_OF_MEMORY, // on the host or on the GPU
    SB_ERROR_VULKAN,
    SB_ERROR_DEVICE_LOST, // Vulkan's device is gone, or no longer finishes its work
    SB_ERROR_CUDA,        // a CUDA call or kernel failed, or CUDA never signalled
    SB_ERROR_CHECK,       // the validation layer or a known-answer check objected
    SB_ERROR_INTERRUPTED,
} sb_status;

typedef struct sb_error {
    sb_status status;
    char message[1024];
} sb_error;

void sb_error_set(sb_error *error, sb_status status, const char *format, ...) SB_PRINTF(3);

// Puts "CONTEXT: " before the message.
void sb_error_prefix(sb_error *error, const char *format, ...) SB_PRINTF(2);

// sb_error_set with the value false, for `return sb_fail(...)`.
#define sb_fail(...) (sb_error_set(__VA_ARGS__), false)

// calloc that reports its failure. Release with free.
void *sb_allocate(size_t count, size_t item_bytes, sb_error *error);
