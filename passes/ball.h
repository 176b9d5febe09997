#pragma once

#include "passes/skybox.h"

// Puts a mirror ball in the middle of what sb_add_skybox drew for the same job. The target must be
// RGBA16F, with storage usage. It reads every mip of the cube.
void sb_add_ball(sb_graph *graph, const sb_skybox_job *job);
