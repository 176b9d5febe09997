#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct sb_thread sb_thread;

// Runs `run(data)` on a new thread. Debuggers and profilers show the first 15 bytes of `name`.
// It is cancelled along with the calling thread; see base/cancel.h.
sb_thread *sb_thread_start(const char *name, void (*run)(void *data), void *data, sb_error *error);

// Whether `run` has returned, so that joining will not block.
bool sb_thread_done(const sb_thread *thread);

// Waits for the thread and frees it. Accepts NULL.
void sb_thread_join(sb_thread *thread);

// The operating system's number for the calling thread.
uint32_t sb_thread_id(void);

// How many cores this process can keep busy, by its affinity and its cgroup's quota.
uint32_t sb_core_count(void);

// Calls `run(data, index)` for each index below `count`, on the calling thread and on up to
// `thread_count - 1` others, and returns when all calls have.
void sb_parallel_for(size_t count, uint32_t thread_count, void (*run)(void *data, size_t index),
                     void *data);

// A mutex with one condition variable.
typedef struct sb_monitor sb_monitor;

sb_monitor *sb_monitor_create(sb_error *error);
void sb_monitor_destroy(sb_monitor *monitor);
void sb_monitor_lock(sb_monitor *monitor);
void sb_monitor_unlock(sb_monitor *monitor);

// With the lock held: sleeps until notified or for `timeout_ns`. May wake early.
void sb_monitor_wait(sb_monitor *monitor, int64_t timeout_ns);
void sb_monitor_notify_all(sb_monitor *monitor);
