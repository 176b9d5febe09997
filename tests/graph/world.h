// A seeded random renderer on a graph with no GPU: images and buffers, some shared and some rings,
// and a list of passes that are toggled, and moved between the APIs, from frame to frame.
#pragma once

#include "graph/graph.h"
#include "tests/graph/simulator.h"

enum {
    WORLD_RESOURCES = 7,
    WORLD_PASSES = 12
};

typedef struct world_resource {
    char name[2];
    sb_resource *handle;
    bool kept;
    simulated_copy copies[SB_MAX_COPIES];
} world_resource;

typedef struct world_pass {
    bool enabled, could_be_cuda, is_cuda;
    sb_frame_use uses[SB_MAX_USES]; // of the world's resources
    uint32_t use_count;
} world_pass;

typedef struct world {
    uint64_t seed;
    sb_graph *graph;
    world_resource resources[WORLD_RESOURCES];
    world_pass passes[WORLD_PASSES];
    uint32_t resource_count, pass_count;
    bool presents;
    simulator simulator;
    simulated_copy swapchain;
} world;

world *world_create(uint64_t seed);
void world_destroy(world *w);

// Toggles, moves or replaces a few things, or nothing.
void world_change(world *w);

// Declares and compiles the next frame.
const sb_plan *world_compile(world *w);

// Runs that frame's plan, or a stand-in for it. Returns NULL if it is sound.
const char *world_simulate(world *w, const sb_plan *plan);
