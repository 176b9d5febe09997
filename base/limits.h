// What a container or a batch system lets this process have.
#pragma once

#include <stdint.h>

// Each is the largest value of its type where there is no limit.
typedef struct sb_limits {
    uint64_t memory_bytes;
    uint32_t core_count; // the quota of CPU time, rounded up
} sb_limits;

// The tightest limits of this process's cgroups and of those above them, in version 1 or 2.
// `root` goes before /proc and /sys, and is "" outside tests.
sb_limits sb_limits_read(const char *root);

// The same for this process, read once.
sb_limits sb_limits_own(void);
