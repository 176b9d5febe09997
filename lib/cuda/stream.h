// A CUDA context with one stream, and the stream's side of the two timelines.
#pragma once

#include <skybridge/pass.h>

#include "os/os.h"

typedef struct sb_stream sb_stream;

// Fails unless CUDA has the GPU with Vulkan's deviceUUID. The two APIs' indices need not agree.
bool sb_stream_check_device(const uint8_t uuid[VK_UUID_SIZE], sb_error *error);

// Takes the context and the stream that `desc` has, and fills in those that it lacks.
sb_stream *sb_stream_create(const uint8_t uuid[VK_UUID_SIZE], sb_bridge_desc *desc,
                            sb_error *error);

// Destroy what was made from it first. Accepts NULL.
void sb_stream_destroy(sb_stream *stream);

// Makes the context current, and restores the thread's own. The functions of cuda/ that enqueue
// work are called between the two. The rest see to it themselves.
bool sb_stream_enter(sb_stream *stream, sb_error *error);
void sb_stream_leave(sb_stream *stream);

// Takes the handle, whether or not it succeeds.
bool sb_stream_import_timeline(sb_stream *stream, sb_executor signaller, sb_os_handle handle,
                               sb_error *error);

// These enqueue a wait on Vulkan's timeline, and a signal of CUDA's. The signal for a value must
// have been enqueued, by either API, before a wait for it is.
bool sb_stream_await(sb_stream *stream, uint64_t value, sb_error *error);
bool sb_stream_signal(sb_stream *stream, uint64_t value, sb_error *error);

// The last signal that the stream has gone past, whether or not it arrived; or 0 if it has passed
// none of the latest 16. `enqueued` is the last that it was given.
uint64_t sb_stream_passed(sb_stream *stream, uint64_t enqueued);

// Fails if a kernel has faulted, which lasts for the process. Does not wait.
bool sb_stream_poll(sb_stream *stream, bool *idle, sb_error *error);

// Waits for the stream, with no time limit.
void sb_stream_finish(sb_stream *stream);

// For a stream that will never finish. From now on the destructors in cuda/ leave the driver's
// objects alone, since they would hang.
void sb_stream_abandon(sb_stream *stream);
