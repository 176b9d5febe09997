// The CUDA driver API, loaded at run time so that one binary starts on any machine.
// Only code that is built with cuda.h may include this.
#pragma once

#include <cuda.h>

#include "cuda/stream.h"

// cuda.h renames many of these to a versioned symbol, such as cuMemFree_v2. The field, the look-up
// and every call go through the same renaming, so they agree.
#define SB_CUDA_FUNCTIONS(X)                   \
    X(cuInit)                                  \
    X(cuDriverGetVersion)                      \
    X(cuGetErrorName)                          \
    X(cuDeviceGet)                             \
    X(cuDeviceGetCount)                        \
    X(cuDeviceGetName)                         \
    X(cuDeviceGetUuid)                         \
    X(cuDevicePrimaryCtxRetain)                \
    X(cuDevicePrimaryCtxRelease)               \
    X(cuCtxPushCurrent)                        \
    X(cuCtxPopCurrent)                         \
    X(cuCtxGetDevice)                          \
    X(cuStreamCreate)                          \
    X(cuStreamDestroy)                         \
    X(cuStreamGetCtx)                          \
    X(cuStreamQuery)                           \
    X(cuStreamSynchronize)                     \
    X(cuModuleLoadData)                        \
    X(cuModuleUnload)                          \
    X(cuModuleGetFunction)                     \
    X(cuFuncSetAttribute)                      \
    X(cuLaunchKernel)                          \
    X(cuEventCreate)                           \
    X(cuEventDestroy)                          \
    X(cuEventQuery)                            \
    X(cuEventSynchronize)                      \
    X(cuEventRecord)                           \
    X(cuEventElapsedTime)                      \
    X(cuImportExternalMemory)                  \
    X(cuDestroyExternalMemory)                 \
    X(cuExternalMemoryGetMappedBuffer)         \
    X(cuExternalMemoryGetMappedMipmappedArray) \
    X(cuMipmappedArrayGetLevel)                \
    X(cuMipmappedArrayDestroy)                 \
    X(cuTexObjectCreate)                       \
    X(cuTexObjectDestroy)                      \
    X(cuSurfObjectCreate)                      \
    X(cuSurfObjectDestroy)                     \
    X(cuImportExternalSemaphore)               \
    X(cuDestroyExternalSemaphore)              \
    X(cuWaitExternalSemaphoresAsync)           \
    X(cuSignalExternalSemaphoresAsync)         \
    X(cuMemFree)                               \
    X(cuMemHostAlloc)                          \
    X(cuMemFreeHost)

// GCC and Clang have __typeof__, and so has MSVC from Visual Studio 2022 17.9.
typedef struct sb_cuda_driver {
#define SB_DECLARE(name) __typeof__(name) *(name);
    SB_CUDA_FUNCTIONS(SB_DECLARE)
#undef SB_DECLARE
} sb_cuda_driver;

// Loads and initialises the driver.
bool sb_cuda_driver_load(sb_cuda_driver *driver, sb_error *error);

// Calls a driver function. On failure, the error names it and its result.
#define SB_CU(error, driver, function, ...) \
    sb_cuda_driver_check(driver, (driver)->function(__VA_ARGS__), #function, error)

bool sb_cuda_driver_check(const sb_cuda_driver *driver, CUresult result, const char *call,
                          sb_error *error);

struct sb_stream {
    sb_cuda_driver driver;
    CUdevice device;
    CUcontext context;
    CUstream handle;
    bool owns_context, owns_handle;
    CUexternalSemaphore timelines[2]; // by the executor that signals it
    CUevent signal_events[16];        // one after each of its latest signals, by value
    bool abandoned;
};
