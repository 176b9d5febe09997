// One mip under the rules of the Vulkan specification's chapter on synchronisation: execution
// dependency chains, availability and visibility. It keeps a history of accesses, where the graph
// keeps a summary, and takes nothing from graph/hazard.c.
//
// It is stricter than Vulkan in one way: only a barrier that names a mip orders that mip's
// accesses.
#pragma once

#include "graph/plan.h"

enum {
    MODEL_STAGE_COUNT = 11
};

// An access at one stage or, with no stage, what a barrier itself does to the memory.
typedef struct model_operation {
    VkPipelineStageFlags2 stage;
    VkAccessFlags2 access;
    VkPipelineStageFlags2 followers; // the stages of later commands that happen after it
    bool writes, available;
    VkAccessFlags2 visible[MODEL_STAGE_COUNT];
} model_operation;

// Zeroed, it is new.
typedef struct model_mip {
    VkImageLayout layout;
    // The last write and the reads since. A read replaces any earlier one at its stage.
    model_operation history[2 + MODEL_STAGE_COUNT];
    uint32_t count;
} model_mip;

// Each returns the rule that was broken, or NULL.
const char *model_barrier(model_mip *mip, const sb_barrier *barrier);
const char *model_access(model_mip *mip, sb_access access, bool draws, bool is_image);
