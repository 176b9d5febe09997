#pragma once

#include "passes/cubemap.h"

// Fills small cubes by `path`, in both formats, upright and tilted, and fails with SB_ERROR_CHECK
// unless they match the host's. The panorama is so coarse that a wrong filter or wrap mode shows.
// Runs frames of its own, and waits for them.
bool sb_check_known_answer(sb_graph *graph, sb_path path, sb_error *error);
