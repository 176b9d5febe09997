#pragma once

#include <stdint.h>

#define SB_MICROSECOND INT64_C(1000)
#define SB_MILLISECOND INT64_C(1000000)
#define SB_SECOND INT64_C(1000000000)

// The host's monotonic clock.
int64_t sb_clock_ns(void);

void sb_sleep(int64_t duration_ns);
