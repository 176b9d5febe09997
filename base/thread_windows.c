#include "base/thread.h"

#include <stdlib.h>
#include <windows.h>

#include "base/clock.h"

uint32_t sb_thread_id(void)
{
    return GetCurrentThreadId();
}

uint32_t sb_core_count(void)
{
    DWORD_PTR own = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    // A process that spans several groups of 64 has no mask.
    return own ? (uint32_t)__builtin_popcountll(own)
               : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

struct sb_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

sb_monitor *sb_monitor_create(sb_error *error)
{
    sb_monitor *monitor = sb_allocate(1, sizeof *monitor, error);
    if (monitor)
        *monitor = (sb_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return monitor;
}

void sb_monitor_destroy(sb_monitor *monitor)
{
    free(monitor);
}

void sb_monitor_lock(sb_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void sb_monitor_unlock(sb_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void sb_monitor_wait(sb_monitor *monitor, int64_t timeout_ns)
{
    const int64_t timeout_ms = SB_DIVIDE_UP(timeout_ns, SB_MILLISECOND);
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock,
                              (DWORD)SB_CLAMP(timeout_ms, 0, INT32_MAX), 0);
}

void sb_monitor_notify_all(sb_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->condition);
}
