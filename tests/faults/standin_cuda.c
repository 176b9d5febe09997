// A stand-in for libcuda.so.1 and nvcuda.dll, so that the host's side of interop runs on a machine
// with no GPU. It has one device and one stream, which is a thread that really waits for and
// signals Vulkan's timelines. No kernel runs, so what CUDA "writes" is undefined. One named `trap`
// faults, and one named `linger` takes as many milliseconds as its first argument says.
//
// STANDIN_CUDA_VERSION sets the version that it claims, such as 11080.
#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/faults/standin.h"

typedef struct operation {
    standin_timeline timeline;
    uint64_t value;
    enum {
        WAIT,
        SIGNAL,
        TRAP,
        LINGER
    } kind;
} operation;

#ifdef _WIN32
static const useconds_t idle_us = 1000; // anything less would not sleep
#else
static const useconds_t idle_us = 50;
#endif

static operation queue[1024];
static atomic_size_t enqueued, finished;
static atomic_bool stopping;
static _Atomic CUresult fault; // lasts for the process, as a real one does
static pthread_t stream_thread;
static int stream_users;
static char trap_kernel, linger_kernel, any_object;
static _Thread_local int pushed_contexts;

static void run(const operation *op)
{
    const standin_timeline *t = &op->timeline;
    if (op->kind == TRAP) {
        fault = CUDA_ERROR_LAUNCH_FAILED;
    } else if (op->kind == LINGER) {
        usleep((useconds_t)op->value * 1000);
    } else if (op->kind == WAIT) {
        const VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                          .semaphoreCount = 1, &t->semaphore, &op->value};
        VkResult result = VK_TIMEOUT;
        while (!stopping && result == VK_TIMEOUT)
            result = t->wait(t->device, &info, 1000000);
        while (!stopping && result != VK_SUCCESS) // CUDA never hears that Vulkan's device is lost
            usleep(1000);
    } else {
        uint64_t current = 0;
        t->read(t->device, t->semaphore, &current);
        standin_require(current < op->value, "a signal raises its timeline");
        t->signal(t->device, &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL,
                                                      t->semaphore, op->value});
    }
}

static void *run_stream(void *unused)
{
    while (!stopping && !fault) {
        if (finished == enqueued) {
            usleep(idle_us);
            continue;
        }
        run(&queue[finished % SB_COUNT(queue)]);
        finished += !fault;
    }
    return unused;
}

static CUresult enqueue(operation op)
{
    if (fault)
        return fault;
    if (!pushed_contexts)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (op.kind == WAIT)
        op.timeline.note_wait(op.timeline.semaphore, op.value);
    if (op.kind == SIGNAL)
        op.timeline.note_signal(op.timeline.semaphore, op.value, STANDIN_CUDA);
    queue[enqueued % SB_COUNT(queue)] = op;
    enqueued++;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
    (void)Flags;
    *phStream = (CUstream)&any_object;
    if (stream_users++)
        return CUDA_SUCCESS;
    stopping = false;
    return pthread_create(&stream_thread, NULL, run_stream, NULL) ? CUDA_ERROR_UNKNOWN
                                                                  : CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream)
{
    (void)hStream;
    if (--stream_users)
        return fault;
    stopping = true;
    pthread_join(stream_thread, NULL);
    return fault;
}

CUresult cuStreamQuery(CUstream hStream)
{
    (void)hStream;
    return fault ? fault : finished == enqueued ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    while (cuStreamQuery(hStream) == CUDA_ERROR_NOT_READY)
        usleep(idle_us);
    return fault;
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
    *pctx = (CUcontext)hStream;
    return CUDA_SUCCESS;
}

// An event is how many operations the stream had been given.
CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    (void)Flags;
    size_t *count = calloc(1, sizeof *count);
    *phEvent = (CUevent)count;
    return *phEvent ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuEventDestroy(CUevent hEvent)
{
    free(hEvent);
    return fault;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    (void)hStream;
    *(size_t *)hEvent = enqueued;
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent hEvent)
{
    return fault ? fault : finished >= *(size_t *)hEvent ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    pushed_contexts++;
    return ctx ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    *pctx = (CUcontext)&any_object;
    if (pushed_contexts-- == 0)
        abort();
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx)
{
    *pctx = pushed_contexts ? (CUcontext)&any_object : NULL;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra)
{
    (void)gridDimX, (void)gridDimY, (void)gridDimZ, (void)blockDimX, (void)blockDimY;
    (void)blockDimZ, (void)sharedMemBytes, (void)hStream, (void)kernelParams;
    if (f == (CUfunction)&linger_kernel)
        return enqueue((operation){.value = *(const unsigned *)extra[1], LINGER});
    return f == (CUfunction)&trap_kernel ? enqueue((operation){.kind = TRAP}) : fault;
}

CUresult cuImportExternalSemaphore(CUexternalSemaphore *extSem_out,
                                   const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *semHandleDesc)
{
    standin_timeline *timeline = malloc(sizeof *timeline);
    if (!timeline)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *timeline = standin_import_timeline(semHandleDesc);
    *extSem_out = (CUexternalSemaphore)timeline;
    return CUDA_SUCCESS;
}

CUresult cuDestroyExternalSemaphore(CUexternalSemaphore extSem)
{
    free(extSem);
    return fault;
}

CUresult cuWaitExternalSemaphoresAsync(const CUexternalSemaphore *extSemArray,
                                       const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *paramsArray,
                                       unsigned numExtSems, CUstream stream)
{
    (void)numExtSems, (void)stream;
    return enqueue(
        (operation){*(standin_timeline *)*extSemArray, paramsArray->params.fence.value, WAIT});
}

CUresult cuSignalExternalSemaphoresAsync(const CUexternalSemaphore *extSemArray,
                                         const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *paramsArray,
                                         unsigned numExtSems, CUstream stream)
{
    (void)numExtSems, (void)stream;
    return enqueue(
        (operation){*(standin_timeline *)*extSemArray, paramsArray->params.fence.value, SIGNAL});
}

CUresult cuImportExternalMemory(CUexternalMemory *extMem_out,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *memHandleDesc)
{
    *extMem_out = (CUexternalMemory)&any_object;
    standin_import_memory(memHandleDesc);
    return CUDA_SUCCESS;
}

// A driver compiles no PTX of a later toolkit, and runs no machine code of a later major version.
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    const uint32_t fatbin_magic = 0xBA55ED50;
    int version;
    cuDriverGetVersion(&version);
    *module = (CUmodule)&any_object;
    if (memcmp(image, &fatbin_magic, sizeof fatbin_magic) == 0)
        return version / 1000 < CUDA_VERSION / 1000 ? CUDA_ERROR_INVALID_IMAGE : fault;
    return version < CUDA_VERSION ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : fault;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    (void)hmod;
    *hfunc = (CUfunction)(strcmp(name, "trap") == 0     ? &trap_kernel
                          : strcmp(name, "linger") == 0 ? &linger_kernel
                                                        : &any_object);
    return fault;
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags)
{
    (void)Flags;
    *pp = calloc(1, bytesize);
    return *pp ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFreeHost(void *p)
{
    free(p);
    return fault;
}

CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd)
{
    (void)hStart, (void)hEnd;
    *pMilliseconds = 0;
    return fault;
}

CUresult cuInit(unsigned Flags)
{
    (void)Flags;
    const char *none = getenv("STANDIN_NO_DEVICE");
    return none && *none ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    const char *claimed = getenv("STANDIN_CUDA_VERSION");
    *driverVersion = claimed ? (int)strtol(claimed, NULL, 10) : CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_LAUNCH_FAILED   ? "CUDA_ERROR_LAUNCH_FAILED"
            : error == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
                                                : NULL;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    snprintf(name, (size_t)len, "Stand-in GPU %d", dev);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice dev)
{
    (void)dev;
    memset(uuid, STANDIN_UUID_BYTE, sizeof *uuid);
    return CUDA_SUCCESS;
}

// These ignore their arguments after the first, and so are declared without them.
#define DEFINE(name, Type, statement)                         \
    CUresult standin_##name(Type first) STANDIN_SYMBOL(name); \
    CUresult standin_##name(Type first)                       \
    {                                                         \
        statement;                                            \
        return fault;                                         \
    }
#define MAKES_HANDLE(name) DEFINE(name, void **, *first = &any_object)
#define ANSWERS(name, value) DEFINE(name, int *, *first = (value))

// clang-format off
ANSWERS(cuCtxGetDevice, 0)
ANSWERS(cuDeviceGetCount, 1)
ANSWERS(cuDeviceGet, 0)
ANSWERS(cuDeviceGetAttribute, 8)
ANSWERS(cuFuncGetAttribute, 1)
ANSWERS(cuOccupancyMaxActiveBlocksPerMultiprocessor, 1)
MAKES_HANDLE(cuDevicePrimaryCtxRetain)
MAKES_HANDLE(cuExternalMemoryGetMappedBuffer)
MAKES_HANDLE(cuExternalMemoryGetMappedMipmappedArray)
MAKES_HANDLE(cuMemAlloc)
MAKES_HANDLE(cuMipmappedArrayGetLevel)
MAKES_HANDLE(cuSurfObjectCreate)
MAKES_HANDLE(cuTexObjectCreate)
// clang-format on
