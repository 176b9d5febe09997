// Stopping one piece of work, as Ctrl-C stops them all.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

// Once `*flag` is set, sb_check_interrupt fails on this thread and on those that it starts.
// The flag must last until they end, or until this is called again with NULL.
void sb_cancel_on(const atomic_bool *flag);

bool sb_cancelled(void);
