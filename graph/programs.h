// Pipelines and kernels, made when a pass first asks for them and kept.
#pragma once

#include "graph/pass.h"

enum {
    SB_MAX_PIPELINES = 96,
    SB_MAX_MODULES = 8,
    SB_MAX_FUNCTIONS = 16
};

// A .cu file as one executor loaded it: CUmodule and CUfunction, or their NVX counterparts.
typedef struct sb_loaded_code {
    const sb_cuda_code *code;
    void *module;
    const char *names[SB_MAX_FUNCTIONS];
    void *functions[SB_MAX_FUNCTIONS];
} sb_loaded_code;

typedef struct sb_programs {
    sb_gpu *gpu;
    sb_cuda *cuda;
    sb_gpu_pipeline_desc descs[SB_MAX_PIPELINES];
    sb_gpu_pipeline pipelines[SB_MAX_PIPELINES];
    uint32_t pipeline_count;
    sb_loaded_code loaded[2][SB_MAX_MODULES]; // by executor
} sb_programs;

const sb_gpu_pipeline *sb_programs_pipeline(sb_programs *programs, const char *name,
                                            const sb_gpu_pipeline_desc *desc, sb_error *error);

// An sb_cuda_function for SB_CUDA, and a VkCuFunctionNVX for SB_VULKAN.
void *sb_programs_function(sb_programs *programs, sb_executor executor, const sb_kernel *kernel,
                           sb_error *error);

void sb_programs_destroy(sb_programs *programs);
