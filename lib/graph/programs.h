// Pipelines and kernels, made when a pass first asks for them and kept. They are found by what
// their bytes hold, never by where those lie, so a shader may be reloaded in place.
#pragma once

#include "bridge/bridge.h"
#include "cuda/signature.h"
#include "vulkan/pipeline.h"

typedef struct sb_loaded_kernel {
    struct sb_loaded_kernel *next;
    void *function; // an sb_function for SB_CUDA, and a VkCuFunctionNVX for SB_VULKAN
    sb_signature signature;
    char name[];
} sb_loaded_kernel;

typedef struct sb_programs {
    sb_bridge *bridge;
    struct sb_cached_pipeline *pipelines[64]; // lists, by hash
    struct sb_loaded_code *codes[2];          // lists, by executor
} sb_programs;

const sb_vk_pipeline *sb_programs_pipeline(sb_programs *programs, const char *name,
                                           const sb_shader *shader, const sb_vk_interface *uses,
                                           sb_error *error);

// For SB_CUDA, the context must be current.
const sb_loaded_kernel *sb_programs_kernel(sb_programs *programs, sb_executor executor,
                                           const sb_kernel *kernel, sb_error *error);

void sb_programs_destroy(sb_programs *programs);
