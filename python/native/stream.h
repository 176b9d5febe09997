// Work on a framework's CUDA streams. Any thread may call these. Each works in the device's primary
// context, as the frameworks do, and leaves the thread's own as it found it.
#pragma once

#include <skybridge/bridge.h>

#include "base/error.h"
#include "python/native/array.h"

typedef struct sb_array_stream {
    int device;
    sb_cuda_stream handle; // NULL is the default stream
} sb_array_stream;

// The first launch on a device loads the kernels, which may wait for the GPU.
bool sb_array_stream_launch(sb_array_stream stream, const sb_array_job *job, sb_error *error);

// Fails if the stream is recording a CUDA graph.
bool sb_array_stream_check_live(sb_array_stream stream, sb_error *error);

// Keeps this thread's calls from spoiling a CUDA graph that another thread is recording.
void sb_array_stream_ignore_recordings(void);

// Replaces `*memory`, which may be NULL, with new memory. Neither step waits for the GPU.
bool sb_array_stream_reallocate(sb_array_stream stream, void **memory, size_t size_bytes,
                                sb_error *error);

bool sb_array_stream_copy(sb_array_stream stream, void *to, const void *from, size_t size_bytes,
                          sb_error *error);

// Waits for the copy, and for no other stream.
bool sb_device_copy_to_host(int device, void *to, const void *from, size_t size_bytes,
                            sb_error *error);

bool sb_device_has_context(int device, sb_cuda_context context);

// A place in a stream. Zeroed, it has been passed.
typedef struct sb_mark {
    int device;
    struct CUevent_st *event;
} sb_mark;

// Moves the mark to the end of a stream, which must be of the same device as its last.
bool sb_mark_set(sb_mark *mark, sb_array_stream stream, sb_error *error);

// Does not wait. Fails if a kernel has faulted.
bool sb_mark_poll(const sb_mark *mark, bool *passed, sb_error *error);

// Makes the stream wait for the mark. The host does not.
bool sb_mark_await(const sb_mark *mark, sb_array_stream stream, sb_error *error);

// Also frees `memory`, which may be NULL, once the mark has been passed. Does not wait.
void sb_mark_destroy(sb_mark *mark, void *memory);
