#pragma once

#include "passes/sampling.h"

// The stops that the viewer's automatic exposure would choose for `count` pictures or faces of
// linear light, which follow each other in memory from `first`. A cube or a panorama is metered by
// solid angle.
double sb_meter_stops(const sb_image *first, uint32_t count, sb_surface surface);
