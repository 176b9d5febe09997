#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/limits.h"

uint32_t sb_thread_id(void)
{
    return (uint32_t)gettid();
}

uint32_t sb_core_count(void)
{
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return SB_MIN((uint32_t)count, sb_limits_own().core_count);
}

struct sb_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

sb_monitor *sb_monitor_create(sb_error *error)
{
    sb_monitor *monitor = sb_allocate(1, sizeof *monitor, error);
    if (monitor)
        *monitor = (sb_monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return monitor;
}

void sb_monitor_destroy(sb_monitor *monitor)
{
    if (!monitor)
        return;
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    free(monitor);
}

void sb_monitor_lock(sb_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void sb_monitor_unlock(sb_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void sb_monitor_wait(sb_monitor *monitor, int64_t timeout_ns)
{
    const int64_t until_ns = sb_clock_ns() + timeout_ns;
    pthread_cond_clockwait(&monitor->condition, &monitor->mutex, CLOCK_MONOTONIC,
                           &(struct timespec){until_ns / SB_SECOND, until_ns % SB_SECOND});
}

void sb_monitor_notify_all(sb_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}
