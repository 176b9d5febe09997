#include "os/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sb_error_set(sb_error *error, sb_status status, const char *format, ...)
{
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void sb_error_prefix(sb_error *error, const char *format, ...)
{
    const sb_error cause = *error;
    char context[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    sb_error_set(error, cause.status, "%s: %s", context, cause.message);
}

void *sb_calloc(size_t count, size_t item_bytes, sb_error *error)
{
    void *memory = calloc(SB_MAX(count, 1), item_bytes);
    if (!memory)
        sb_error_set(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %.1f MB",
                     (double)count * (double)item_bytes / 1e6);
    return memory;
}
