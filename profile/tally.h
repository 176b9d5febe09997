// Events ranked by name.
#pragma once

#include "profile/capture.h"

// All the events of one name.
typedef struct sb_tally {
    const sb_event *first;
    size_t count;
    double total_ns;   // a sum, in which events that ran side by side each count
    double waves;      // the mean, or 0
    bool is_remainder; // of submissions, less the time that their labels account for
} sb_tally;

// The greatest total first.
typedef SB_ARRAY(sb_tally) sb_tallies;

// Counts what falls within `periods`, which are in order and do not overlap. A Vulkan submission
// counts only where none of its queue's labels covers it. Free `tallies->items` even on failure.
bool sb_tally_events(const sb_capture *capture, const sb_events *events, const sb_periods *periods,
                     sb_tallies *tallies, sb_error *error);
