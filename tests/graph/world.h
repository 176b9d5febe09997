// A seeded random renderer: images and buffers, some shared, some rings and some imported, and a
// list of passes that are toggled, and moved between the APIs, from frame to frame.
#pragma once

#include "graph/internal.h"
#include "tests/graph/simulator.h"

enum {
    WORLD_RESOURCES = 7,
    WORLD_PASSES = 12
};

// For a world whose frames really run. Its passes record nothing.
typedef struct world_device {
    sb_graph *graph;
    VkSemaphore timeline; // that each presenting frame waits for, and then raises
    uint64_t value;
    void (*run)(sb_pass *pass, const void *data);
} world_device;

typedef struct world_resource {
    char name[2];
    sb_resource *handle;
    bool kept, imported;
    VkImageLayout layout; // that an imported image was left in
    simulated_copy copies[SB_MAX_COPIES];
} world_resource;

typedef struct world_use {
    sb_frame_use use; // of the world's resources
    bool previous;    // if that is a ring at the time
} world_use;

typedef struct world_pass {
    bool enabled, could_be_cuda, is_cuda, keep;
    world_use uses[SB_MAX_USES];
    uint32_t use_count;
} world_pass;

typedef struct world {
    uint64_t seed;
    world_device *device;
    sb_graph *graph;
    world_resource resources[WORLD_RESOURCES], screen;
    world_pass passes[WORLD_PASSES];
    uint32_t resource_count, pass_count;
    bool presents;
    simulator simulator;
} world;

// With no device, its frames are only compiled.
world *world_create(uint64_t seed, world_device *device);
void world_destroy(world *w);

// Toggles, moves or replaces a few things, or nothing.
void world_change(world *w);

bool world_reads_previous(const world *w, uint32_t resource);

// Declares and submits the next frame.
sb_plan *world_compile(world *w);

// Simulates that frame's plan. Returns NULL if it is sound.
const char *world_simulate(world *w, const sb_plan *plan);
