// Threads are POSIX's on every system: mingw-w64 has them too.
#include "base/thread.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cancel.h"

struct sb_thread {
    pthread_t handle;
    char name[16];
    void (*run)(void *data);
    void *data;
    const atomic_bool *cancel_flag;
    atomic_bool done;
};

static _Thread_local const atomic_bool *cancel_flag;

void sb_cancel_on(const atomic_bool *flag)
{
    cancel_flag = flag;
}

bool sb_cancelled(void)
{
    return cancel_flag && *cancel_flag;
}

static void *thread_main(void *argument)
{
    sb_thread *thread = argument;
    pthread_setname_np(pthread_self(), thread->name);
    cancel_flag = thread->cancel_flag;
    thread->run(thread->data);
    thread->done = true;
    return NULL;
}

sb_thread *sb_thread_start(const char *name, void (*run)(void *data), void *data, sb_error *error)
{
    sb_thread *thread = sb_allocate(1, sizeof *thread, error);
    if (!thread)
        return NULL;
    snprintf(thread->name, sizeof thread->name, "%s", name);
    thread->run = run;
    thread->data = data;
    thread->cancel_flag = cancel_flag;
    const int failure = pthread_create(&thread->handle, NULL, thread_main, thread);
    if (failure) {
        sb_error_set(error, SB_ERROR_IO, "cannot start the thread '%s': %s", name,
                     strerror(failure));
        free(thread);
        return NULL;
    }
    return thread;
}

bool sb_thread_done(const sb_thread *thread)
{
    return thread->done;
}

void sb_thread_join(sb_thread *thread)
{
    if (thread)
        pthread_join(thread->handle, NULL);
    free(thread);
}

typedef struct parallel_loop {
    size_t count;
    atomic_size_t next;
    void (*run)(void *data, size_t index);
    void *data;
} parallel_loop;

static void run_share_of_loop(void *data)
{
    parallel_loop *loop = data;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++)
        loop->run(loop->data, index);
}

void sb_parallel_for(size_t count, uint32_t thread_count, void (*run)(void *data, size_t index),
                     void *data)
{
    parallel_loop loop = {.count = count, .run = run, .data = data};
    sb_thread *threads[64] = {0};
    const size_t used = SB_MIN(SB_MIN(count, thread_count), SB_COUNT(threads));
    sb_error ignored; // a thread that cannot start leaves its share to the others
    for (size_t i = 1; i < used; i++)
        threads[i] = sb_thread_start("parallel for", run_share_of_loop, &loop, &ignored);
    run_share_of_loop(&loop);
    for (size_t i = 1; i < used; i++)
        sb_thread_join(threads[i]);
}
