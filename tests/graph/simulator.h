// Runs plans on a model of one Vulkan queue and one CUDA stream, and names the first rule broken.
#pragma once

#include "tests/graph/memory_model.h"

// One copy of a resource. Zeroed, it is new.
typedef struct simulated_copy {
    bool released;          // to VK_QUEUE_FAMILY_EXTERNAL, and not acquired since
    uint64_t release_value; // that the batch with the release signals
    uint64_t cuda_value;    // that the last CUDA batch to use it signals
    sb_import_desc import;  // with every field filled in, if this frame imports it
    model_mip mips[SB_MAX_MIPS];
} simulated_copy;

// Zeroed, it is new.
typedef struct simulator {
    uint64_t signalled[2]; // by executor: the last value that it has been told to signal
    uint64_t awaited[2];   // the highest value that it has been told to wait for
} simulator;

// `copies` runs parallel to the frame's resources. Returns NULL if the plan is sound.
const char *simulate(simulator *sim, const sb_frame *frame, const sb_plan *plan,
                     simulated_copy *const *copies);
