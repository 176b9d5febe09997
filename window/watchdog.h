// A driver may wait for the whole queue inside vkQueuePresentKHR, with no time limit. Were CUDA to
// fail meanwhile, that would be for ever. So while its owner is inside such a call, and only then,
// the watchdog's thread uses the bridge in its place, to call sb_bridge_check.
#pragma once

#include <skybridge/bridge.h>

typedef struct sb_watchdog sb_watchdog;

sb_watchdog *sb_watchdog_create(sb_bridge *bridge, sb_error *error);

// Both accept NULL.
void sb_watchdog_destroy(sb_watchdog *watchdog);

// The owner must leave the bridge alone while it is watched. If the watchdog has had to free the
// queue, the graph's next wait fails with SB_ERROR_CUDA.
void sb_watchdog_watch(sb_watchdog *watchdog, bool on);
