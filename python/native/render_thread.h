// The thread that owns a screen, and keeps it alive whatever Python is doing. It never needs the
// GIL. Any thread may call these functions, and all but the last may run at once.
#pragma once

#include "python/native/screen.h"

typedef struct sb_render_thread sb_render_thread;

// Returns once the window is open.
sb_render_thread *sb_render_thread_create(const sb_screen_desc *desc, sb_error *error);

bool sb_render_thread_is_open(sb_render_thread *thread);

// Once the window has closed, this does nothing; or fails, if a failure closed it.
bool sb_render_thread_show(sb_render_thread *thread, const sb_array *picture, sb_cuda_stream stream,
                           bool is_sky, sb_error *error);

// Asks for a screenshot, with the last picture shown or a later one in it. Returns a ticket.
uint64_t sb_render_thread_request(sb_render_thread *thread);

// Waits up to `timeout_ns` for it. If it has come, gives `shot` its RGBA8 pixels, for the caller to
// free, and otherwise leaves it zeroed. One thread at a time may be waiting for a screenshot.
bool sb_render_thread_collect(sb_render_thread *thread, uint64_t ticket, int64_t timeout_ns,
                              sb_image *shot, sb_error *error);

// Asks the window to close, and waits up to `timeout_ns`. Says whether it has.
bool sb_render_thread_close(sb_render_thread *thread, int64_t timeout_ns);

// Closes the window, and waits for that. Accepts NULL.
void sb_render_thread_destroy(sb_render_thread *thread);
