// A local file or a pipe, read in order, by a thread that must stay able to give up.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct sb_stream {
    intptr_t handle;
    bool open;
    int64_t size_bytes; // -1 for a pipe, which cannot seek
} sb_stream;

// Whether `path` is a pipe, or "-" for standard input. Reads nothing.
bool sb_stream_is_pipe(const char *path);

// Does not wait for a pipe to have a writer.
bool sb_stream_open(sb_stream *stream, const char *path, sb_error *error);

// Does nothing to a zeroed stream.
void sb_stream_close(sb_stream *stream);

// Waits up to `timeout_ns` until a read would not block.
bool sb_stream_wait(const sb_stream *stream, int64_t timeout_ns);

// Reads up to `*size_bytes`, and leaves there how many it got: 0 at the end.
bool sb_stream_read(sb_stream *stream, void *bytes, size_t *size_bytes, sb_error *error);

bool sb_stream_seek(sb_stream *stream, int64_t offset_bytes, sb_error *error);
