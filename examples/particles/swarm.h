// A million particles in orbit. Kernels move them and list those in view, and Vulkan draws the list
// without the host ever learning its length.
#pragma once

#include <skybridge/skybridge.h>

#include "examples/particles/layout.h"

typedef struct swarm {
    sb_graph *graph;
    sb_executor executor;   // SB_VULKAN runs the same kernels inline
    sb_resource *particles; // SWARM_COUNT of `particle`
    sb_resource *sparks;    // as many of `spark` at most, in no order
    sb_resource *command;   // a VkDrawIndirectCommand that counts those
    bool scattered;
} swarm;

// Destroy it even if this fails.
bool swarm_init(swarm *s, sb_graph *graph, sb_executor executor, sb_error *error);
void swarm_destroy(swarm *s);

// Adds the passes that move the particles, and fill `sparks` and `command`.
void swarm_add_step(swarm *s, const swarm_step *step);

// Adds the passes that draw onto `scene`: a glass orb that mirrors the cube `sky`, and the sparks
// that it does not hide.
void swarm_add_draw(const swarm *s, const swarm_camera *camera, sb_resource *sky,
                    sb_resource *scene, sb_resource *depth);
