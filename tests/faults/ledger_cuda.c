// Replaces entries of the driver's table as soon as it is loaded.
#include "cuda/driver.h"
#include "tests/faults/ledger.h"
#include "tests/faults/sabotage.h"

static sb_cuda_driver real;

static void note_import(sb_os_handle handle)
{
    if (SB_IMPORT_TAKES_HANDLE)
        ledger_lose_handle(handle);
}

// clang-format off
// X(name, parameters, arguments, objects made, what else to note if it succeeds). A call that
// destroys is never refused: nothing could be done about that.
#define CALLS(X)                                                                                   \
    X(cuDevicePrimaryCtxRetain, (CUcontext *a, CUdevice b), (a, b), 1, (void)0)                    \
    X(cuDevicePrimaryCtxRelease, (CUdevice a), (a), -1, (void)0)                                   \
    X(cuStreamCreate, (CUstream *a, unsigned b), (a, b), 1, (void)0)                               \
    X(cuStreamDestroy, (CUstream a), (a), -1, (void)0)                                             \
    X(cuModuleLoadData, (CUmodule *a, const void *b), (a, b), 1, (void)0)                          \
    X(cuModuleUnload, (CUmodule a), (a), -1, (void)0)                                              \
    X(cuModuleGetFunction, (CUfunction *a, CUmodule b, const char *c), (a, b, c), 0, (void)0)      \
    X(cuEventCreate, (CUevent *a, unsigned b), (a, b), 1, (void)0)                                 \
    X(cuEventDestroy, (CUevent a), (a), -1, (void)0)                                               \
    X(cuEventRecord, (CUevent a, CUstream b), (a, b), 0, (void)0)                                  \
    X(cuImportExternalMemory, (CUexternalMemory *a, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *b),    \
      (a, b), 1, (note_import(b->SB_CUDA_HANDLE), ledger.imports++))                               \
    X(cuDestroyExternalMemory, (CUexternalMemory a), (a), -1, (void)0)                             \
    X(cuExternalMemoryGetMappedBuffer,                                                             \
      (CUdeviceptr *a, CUexternalMemory b, const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *c),             \
      (a, b, c), 1, (void)0)                                                                       \
    X(cuMemFree, (CUdeviceptr a), (a), -1, (void)0)                                                \
    X(cuMemHostAlloc, (void **a, size_t b, unsigned c), (a, b, c), 1, (void)0)                     \
    X(cuMemFreeHost, (void *a), (a), -1, (void)0)                                                  \
    X(cuExternalMemoryGetMappedMipmappedArray,                                                     \
      (CUmipmappedArray *a, CUexternalMemory b,                                                    \
       const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *c), (a, b, c), 1, (void)0)                 \
    X(cuMipmappedArrayDestroy, (CUmipmappedArray a), (a), -1, (void)0)                             \
    X(cuMipmappedArrayGetLevel, (CUarray *a, CUmipmappedArray b, unsigned c), (a, b, c), 0,        \
      (void)0)                                                                                     \
    X(cuTexObjectCreate,                                                                           \
      (CUtexObject *a, const CUDA_RESOURCE_DESC *b, const CUDA_TEXTURE_DESC *c,                    \
       const CUDA_RESOURCE_VIEW_DESC *d), (a, b, c, d), 1, (void)0)                                \
    X(cuTexObjectDestroy, (CUtexObject a), (a), -1, (void)0)                                       \
    X(cuSurfObjectCreate, (CUsurfObject *a, const CUDA_RESOURCE_DESC *b), (a, b), 1, (void)0)      \
    X(cuSurfObjectDestroy, (CUsurfObject a), (a), -1, (void)0)                                     \
    X(cuImportExternalSemaphore,                                                                   \
      (CUexternalSemaphore *a, const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *b), (a, b), 1,           \
      note_import(b->SB_CUDA_HANDLE))                                                              \
    X(cuDestroyExternalSemaphore, (CUexternalSemaphore a), (a), -1, (void)0)                       \
    X(cuWaitExternalSemaphoresAsync,                                                               \
      (const CUexternalSemaphore *a, const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *b, unsigned c,     \
       CUstream d), (a, b, c, d), 0, (void)0)                                                      \
    X(cuSignalExternalSemaphoresAsync,                                                             \
      (const CUexternalSemaphore *a, const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *b, unsigned c,   \
       CUstream d), (a, b, c, d), 0, (void)0)                                                      \
    X(cuLaunchKernel,                                                                              \
      (CUfunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g,       \
       unsigned h, CUstream i, void **j, void **k), (a, b, c, d, e, f, g, h, i, j, k), 0,          \
      ledger.launches++)
// clang-format on

#define DEFINE(name, parameters, arguments, change, note)        \
    static CUresult counted_##name parameters                    \
    {                                                            \
        if ((change) >= 0 && ledger_refuses(LEDGER_CUDA, #name)) \
            return CUDA_ERROR_OUT_OF_MEMORY;                     \
        const CUresult result = real.name arguments;             \
        if (result == CUDA_SUCCESS || (change) < 0) {            \
            ledger_add(LEDGER_CUDA, #name, change);              \
            (note);                                              \
        }                                                        \
        return result;                                           \
    }
CALLS(DEFINE)

bool real_load_driver(sb_cuda_driver *driver, sb_error *error) LEDGER_REAL(sb_cuda_driver_load);
bool load_counted_driver(sb_cuda_driver *driver, sb_error *error)
    LEDGER_WRAPPER(sb_cuda_driver_load);

bool load_counted_driver(sb_cuda_driver *driver, sb_error *error)
{
    if (!real_load_driver(driver, error))
        return false;
    sabotage_cuda(driver);
    real = *driver;
#define REPLACE(name, ...) driver->name = counted_##name;
    CALLS(REPLACE)
    return true;
}
