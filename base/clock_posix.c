#include "base/clock.h"

#include <time.h>

int64_t sb_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SB_SECOND + now.tv_nsec;
}

void sb_sleep(int64_t duration_ns)
{
    nanosleep(&(struct timespec){duration_ns / SB_SECOND, duration_ns % SB_SECOND}, NULL);
}
