// What the program asks of CUDA's driver itself, as any user of the library may: memory, and the
// launches and facts that `bench` and `info` report. Destructors accept NULL.
#pragma once

#include <skybridge/bridge.h>

#include "base/error.h"

// Before the driver is loaded, and while there is one thread: gives streams 16 hardware queues
// in place of 8, unless the environment has chosen.
void sb_cuda_ask_for_more_queues(void);

// Loads and initialises the driver. Fails if it is older than the toolkit that built the kernels.
bool sb_cuda_load(sb_error *error);

typedef struct sb_cuda_device {
    char name[256];
    int compute_capability; // 90 for 9.0
    int multiprocessor_count;
    int threads_per_multiprocessor;
    int driver_version; // 13000 for 13.0
} sb_cuda_device;

typedef struct sb_cuda sb_cuda;

// Borrows a context and a stream, such as a bridge's, and makes the context current on this thread,
// which may then use it. Fails if the GPU is too old for the kernels.
sb_cuda *sb_cuda_create(sb_cuda_context context, sb_cuda_stream stream, sb_error *error);
void sb_cuda_destroy(sb_cuda *cuda);

// Lets the calling thread use it too. A failure shows in that thread's next call.
void sb_cuda_join(sb_cuda *cuda);

// Makes a thread that waits for the primary context sleep, where it would keep a core busy.
bool sb_cuda_sleep_in_waits(sb_error *error);

const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda);

// Waits for the stream, as cuStreamSynchronize would if it had a time limit. If time runs out, the
// destructors here leave the driver's objects alone from then on, since they would hang.
bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error);

// Starts or stops a profiler that was told to wait for cuProfilerStart.
void sb_cuda_set_profiling(sb_cuda *cuda, bool on);

// Kernels and copies take either kind of memory by the same pointer.
typedef enum sb_cuda_place {
    SB_CUDA_DEVICE,
    SB_CUDA_PINNED, // on the host
} sb_cuda_place;

// On the device; 0 if the driver does not say.
size_t sb_cuda_free_bytes(void);

void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error);
void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory);

// Goes into the stream. Either end may also be ordinary host memory.
bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error);

// Further streams, and events to order them by, in this thread's context.
typedef struct CUevent_st sb_cuda_event;

sb_cuda_stream sb_cuda_stream_create(sb_error *error);
void sb_cuda_stream_destroy(sb_cuda_stream stream);
bool sb_cuda_stream_copy(sb_cuda_stream stream, void *to, const void *from, size_t size_bytes,
                         sb_error *error);
bool sb_cuda_stream_finish(sb_cuda_stream stream, sb_error *error);

sb_cuda_event *sb_cuda_event_create(sb_error *error);
void sb_cuda_event_destroy(sb_cuda_event *event);
bool sb_cuda_event_record(sb_cuda_event *event, sb_cuda_stream stream, sb_error *error);
bool sb_cuda_event_wait(sb_cuda_event *event, sb_error *error);

// CUmodule and CUfunction, by the names that cuda.h gives their structs.
typedef struct CUmod_st sb_cuda_module;
typedef struct CUfunc_st sb_cuda_function;

// `image` is a fatbin, or PTX for the driver to compile.
sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error);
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
