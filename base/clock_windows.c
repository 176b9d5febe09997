#include "base/clock.h"

#include <windows.h>

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION // newer than Debian 12's headers
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

int64_t sb_clock_ns(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * SB_SECOND +
           ticks.QuadPart % rate.QuadPart * SB_SECOND / rate.QuadPart;
}

// Sleep would round up to the scheduler's tick, which is a whole frame at 60 Hz.
void sb_sleep(int64_t duration_ns)
{
    const LARGE_INTEGER due = {.QuadPart = -duration_ns / 100}; // negative is from now
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    if (duration_ns > 0 && SetWaitableTimer(timer, &due, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    CloseHandle(timer);
}
