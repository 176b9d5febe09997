// The CUDA driver API, loaded at run time so that one binary starts on any machine.
// Only code that is built with nvcc's headers may include this.
#pragma once

#include <cuda.h>

#include "base/error.h"
#include "cuda/context.h"

// cuda.h renames many of these to a versioned symbol, such as cuMemAlloc_v2. The field, the
// look-up and every call go through the same renaming, so they agree.
#define SB_CUDA_FUNCTIONS(X)                       \
    X(cuInit)                                      \
    X(cuDriverGetVersion)                          \
    X(cuGetErrorName)                              \
    X(cuDeviceGet)                                 \
    X(cuDeviceGetAttribute)                        \
    X(cuDeviceGetCount)                            \
    X(cuDeviceGetName)                             \
    X(cuDeviceGetUuid)                             \
    X(cuDevicePrimaryCtxRetain)                    \
    X(cuDevicePrimaryCtxRelease)                   \
    X(cuCtxSetCurrent)                             \
    X(cuStreamCreate)                              \
    X(cuStreamDestroy)                             \
    X(cuStreamQuery)                               \
    X(cuModuleLoadData)                            \
    X(cuModuleUnload)                              \
    X(cuModuleGetFunction)                         \
    X(cuFuncGetAttribute)                          \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuLaunchKernel)                              \
    X(cuEventCreate)                               \
    X(cuEventDestroy)                              \
    X(cuEventSynchronize)                          \
    X(cuEventRecord)                               \
    X(cuEventElapsedTime)                          \
    X(cuImportExternalMemory)                      \
    X(cuDestroyExternalMemory)                     \
    X(cuExternalMemoryGetMappedBuffer)             \
    X(cuExternalMemoryGetMappedMipmappedArray)     \
    X(cuMipmappedArrayGetLevel)                    \
    X(cuMipmappedArrayDestroy)                     \
    X(cuTexObjectCreate)                           \
    X(cuTexObjectDestroy)                          \
    X(cuSurfObjectCreate)                          \
    X(cuSurfObjectDestroy)                         \
    X(cuImportExternalSemaphore)                   \
    X(cuDestroyExternalSemaphore)                  \
    X(cuWaitExternalSemaphoresAsync)               \
    X(cuSignalExternalSemaphoresAsync)             \
    X(cuMemAlloc)                                  \
    X(cuMemFree)                                   \
    X(cuMemHostAlloc)                              \
    X(cuMemFreeHost)                               \
    X(cuMemGetInfo)                                \
    X(cuMemcpyAsync)

typedef struct sb_cuda_driver {
#define SB_DECLARE(name) __typeof__(name) *(name);
    SB_CUDA_FUNCTIONS(SB_DECLARE)
#undef SB_DECLARE
    CUresult (*cuProfilerStart)(void);
    CUresult (*cuProfilerStop)(void);
} sb_cuda_driver;

// Loads and initialises the driver. Fails if it is older than the toolkit that built the kernels.
bool sb_cuda_driver_load(sb_cuda_driver *driver, sb_error *error);

// Calls a driver function. On failure, the error names it and its result.
#define SB_CU(error, driver, function, ...) \
    sb_cuda_check(driver, (driver)->function(__VA_ARGS__), #function, error)

bool sb_cuda_check(const sb_cuda_driver *driver, CUresult result, const char *call,
                   sb_error *error);

struct sb_cuda {
    sb_cuda_driver driver;
    sb_cuda_device info;
    CUdevice device;
    CUcontext context;
    CUstream stream;
    bool stuck; // the stream never drained, so any call that synchronises would hang
};
