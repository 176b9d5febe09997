#pragma once

#include "passes/skybox.h"
#include "passes/tonemap.h"

// Fills the skybox's cube from a panorama, or from the built-in sky if `path` is NULL, and sets the
// tone map's curve and exposure to suit it. Destroy the cube even if this fails.
bool demo_load_sky(sb_graph *graph, const char *path, sb_skybox_job *skybox,
                   sb_tonemap_job *tonemap, sb_error *error);
