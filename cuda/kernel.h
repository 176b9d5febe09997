#pragma once

#include <vulkan/vulkan_core.h>

#include "base/blob.h"
#include "cuda/context.h"

// One .cu file, as cmake/kernels.cmake embeds it.
typedef struct sb_cuda_code {
    const sb_blob *fatbin;
    const sb_blob *ptx;
} sb_cuda_code;

// CUmodule and CUfunction, by the names that cuda.h gives their structs.
typedef struct CUmod_st sb_cuda_module;
typedef struct CUfunc_st sb_cuda_function;

// `image` is a fatbin, or PTX for the driver to compile.
sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error);

// Accepts NULL.
void sb_cuda_module_unload(sb_cuda *cuda, sb_cuda_module *module);

// The function belongs to its module.
sb_cuda_function *sb_cuda_function_find(sb_cuda *cuda, sb_cuda_module *module, const char *name,
                                        sb_error *error);

// `arguments` are the kernel's parameters, laid out as in a struct.
bool sb_cuda_launch(sb_cuda *cuda, sb_cuda_function *function, VkExtent3D blocks,
                    VkExtent3D threads, sb_blob arguments, sb_error *error);

typedef struct sb_cuda_function_info {
    int register_count;
    int blocks_per_multiprocessor;
    double occupancy; // the share of a multiprocessor's threads that those blocks fill
    bool from_ptx;    // the driver compiled it, for want of machine code for this GPU
} sb_cuda_function_info;

bool sb_cuda_function_describe(sb_cuda *cuda, sb_cuda_function *function, int block_threads,
                               sb_cuda_function_info *info, sb_error *error);
