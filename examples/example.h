// What an example adds to main.c, which loads a panorama, fills its cube and saves the picture.
#pragma once

#include "passes/skybox.h"
#include "passes/tonemap.h"

// example_destroy is called even if this fails, and if it was never called.
bool example_create(sb_graph *graph, VkExtent3D size, sb_error *error);
void example_destroy(void);

// Adds a frame's passes. The skybox lacks only its target, and the tone map only its scene.
void example_declare(sb_graph *graph, sb_skybox_job skybox, sb_tonemap_job tonemap);
