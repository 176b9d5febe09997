// The shortest way to try a pass: define these three and link example_main, which runs them as
// common/demo.h describes.
#pragma once

#include "passes/skybox.h"
#include "passes/tonemap.h"

// example_destroy is called even if this fails. Both are called again when the window is resized.
bool example_create(sb_graph *graph, VkExtent3D size, sb_error *error);
void example_destroy(void);

// Adds a frame's passes. The skybox lacks only its target, and the tone map only its scene.
void example_declare(sb_graph *graph, sb_skybox_job skybox, sb_tonemap_job tonemap);
