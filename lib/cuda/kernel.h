// Kernels in the stream. All but sb_module_unload are called with the context current.
#pragma once

#include "cuda/stream.h"

// CUmodule and CUfunction, by the names that cuda.h gives their structs.
typedef struct CUmod_st sb_module;
typedef struct CUfunc_st sb_function;

// Loads `fatbin`, or `ptx` if that is NULL. The error says so if the driver is too old for it.
sb_module *sb_module_load(sb_stream *stream, const void *fatbin, const char *ptx, sb_error *error);

// Accepts NULL.
void sb_module_unload(sb_stream *stream, sb_module *module);

// The function belongs to its module.
sb_function *sb_module_find(sb_stream *stream, sb_module *module, const char *name,
                            sb_error *error);

// `arguments` are the kernel's parameters, each at the offset that the kernel has it.
bool sb_stream_launch(sb_stream *stream, sb_function *function, const sb_kernel *kernel,
                      VkExtent3D blocks, sb_blob arguments, sb_error *error);
