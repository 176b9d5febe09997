#include "python/native/stream.h"

#include "base/cuda.h"

#if SB_HAVE_CUDA

#include <cuda.h>
#include <pthread.h>
#include <skybridge/pass.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/library.h"

#define CUDA_FUNCTIONS(X)       \
    X(cuCtxPopCurrent)          \
    X(cuCtxPushCurrent)         \
    X(cuDeviceGet)              \
    X(cuDevicePrimaryCtxRetain) \
    X(cuEventCreate)            \
    X(cuEventDestroy)           \
    X(cuEventQuery)             \
    X(cuEventRecord)            \
    X(cuGetErrorName)           \
    X(cuLaunchKernel)           \
    X(cuMemAllocAsync)          \
    X(cuMemFreeAsync)           \
    X(cuMemcpyAsync)            \
    X(cuModuleGetFunction)      \
    X(cuModuleLoadData)         \
    X(cuStreamCreate)           \
    X(cuStreamIsCapturing)      \
    X(cuStreamSynchronize)      \
    X(cuStreamWaitEvent)        \
    X(cuThreadExchangeStreamCaptureMode)
SB_LIBRARY(cu, "libcuda.so.1", CUDA_FUNCTIONS)

#define CALL(error, function, ...) check(cu.function(__VA_ARGS__), #function, error)

extern const sb_cuda_code kernels_cu;

enum {
    MAX_DEVICES = 64,
    MAX_ITEMS_A_LAUNCH = 65535, // CUDA's limit on a grid's depth
};

static const char *const kernel_names[SB_KERNEL_COUNT] = {"pack", "upright", "tilted", "view",
                                                          "unwrap"};
static const char *const element_names[SB_ELEMENT_COUNT] = {"byte", "half", "float"};

// Each is made at its first use, and kept for the life of the process.
static struct gpu {
    atomic_bool ready;
    CUcontext context;
    CUstream readback, disposal;
    CUfunction functions[SB_KERNEL_COUNT][SB_ELEMENT_COUNT];
} gpus[MAX_DEVICES];

static bool check(CUresult result, const char *call, sb_error *error)
{
    const char *name = "an unknown error";
    if (result != CUDA_SUCCESS)
        cu.cuGetErrorName(result, &name);
    return result == CUDA_SUCCESS ||
           sb_fail(error,
                   result == CUDA_ERROR_OUT_OF_MEMORY ? SB_ERROR_OUT_OF_MEMORY : SB_ERROR_CUDA,
                   "%s returned %s", call, name);
}

static bool leave(bool ok)
{
    cu.cuCtxPopCurrent(&(CUcontext){NULL});
    return ok;
}

static bool start(struct gpu *gpu, int ordinal, sb_error *error)
{
    CUdevice device;
    if (!sb_cuda_load(error) || !load_cu(error) || !CALL(error, cuDeviceGet, &device, ordinal) ||
        !CALL(error, cuDevicePrimaryCtxRetain, &gpu->context, device) ||
        !CALL(error, cuCtxPushCurrent, gpu->context))
        return false;
    CUmodule module;
    bool ok = CALL(error, cuModuleLoadData, &module, kernels_cu.fatbin->data);
    for (size_t kernel = 0; kernel < SB_KERNEL_COUNT; kernel++) {
        for (size_t element = 0; ok && element < SB_ELEMENT_COUNT; element++) {
            char name[32];
            snprintf(name, sizeof name, "%s_%s", kernel_names[kernel], element_names[element]);
            ok = CALL(error, cuModuleGetFunction, &gpu->functions[kernel][element], module, name);
        }
    }
    return leave(ok && CALL(error, cuStreamCreate, &gpu->readback, CU_STREAM_NON_BLOCKING) &&
                 CALL(error, cuStreamCreate, &gpu->disposal, CU_STREAM_NON_BLOCKING));
}

// If this succeeds, call `leave`.
static bool enter(int device, sb_error *error)
{
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    if (device < 0 || device >= MAX_DEVICES)
        return sb_fail(error, SB_ERROR_LIMIT, "CUDA device %d is not among the first %d", device,
                       MAX_DEVICES);
    struct gpu *gpu = &gpus[device];
    if (!gpu->ready) {
        pthread_mutex_lock(&starting);
        const bool ready = gpu->ready || start(gpu, device, error);
        gpu->ready = ready;
        pthread_mutex_unlock(&starting);
        if (!ready)
            return false;
    }
    return CALL(error, cuCtxPushCurrent, gpu->context);
}

bool sb_array_stream_launch(sb_array_stream stream, const sb_array_job *job, sb_error *error)
{
    if (!enter(stream.device, error))
        return false;
    const sb_array *result = &job->result;
    const unsigned channels = job->kernel == SB_KERNEL_PACK ? 1 : (unsigned)result->channels;
    const unsigned columns = job->kernel == SB_KERNEL_PACK ? 32 : 16, rows = 4; // the fastest tried
    const VkExtent3D block = result->channel_bytes > result->column_bytes // as kernels.cu expects
                                 ? (VkExtent3D){columns, rows, channels}
                                 : (VkExtent3D){channels, columns, rows};
    bool ok = true;
    for (int64_t first = 0; ok && first < result->count; first += MAX_ITEMS_A_LAUNCH) {
        sb_array_job part = *job;
        part.source.data += first * part.source.item_bytes;
        part.result.data += first * part.result.item_bytes;
        ok = CALL(error, cuLaunchKernel,
                  gpus[stream.device].functions[job->kernel][job->source.element],
                  SB_DIVIDE_UP((unsigned)result->width, columns),
                  SB_DIVIDE_UP((unsigned)result->height, rows),
                  (unsigned)SB_MIN(result->count - first, MAX_ITEMS_A_LAUNCH), block.width,
                  block.height, block.depth, 0, stream.handle, (void *[]){&part}, NULL);
    }
    return leave(ok);
}

bool sb_array_stream_check_live(sb_array_stream stream, sb_error *error)
{
    CUstreamCaptureStatus status;
    return enter(stream.device, error) &&
           leave(CALL(error, cuStreamIsCapturing, stream.handle, &status)) &&
           (status == CU_STREAM_CAPTURE_STATUS_NONE ||
            sb_fail(error, SB_ERROR_UNSUPPORTED,
                    "the stream is recording a CUDA graph; show the picture after replaying it"));
}

void sb_array_stream_ignore_recordings(void)
{
    if (load_cu(&(sb_error){0}))
        cu.cuThreadExchangeStreamCaptureMode(
            &(CUstreamCaptureMode){CU_STREAM_CAPTURE_MODE_RELAXED});
}

bool sb_array_stream_reallocate(sb_array_stream stream, void **memory, size_t size_bytes,
                                sb_error *error)
{
    if (!enter(stream.device, error))
        return false;
    union {
        CUdeviceptr device;
        void *pointer;
    } fresh;
    const bool ok =
        (!*memory || CALL(error, cuMemFreeAsync, (CUdeviceptr)*memory, stream.handle)) &&
        CALL(error, cuMemAllocAsync, &fresh.device, size_bytes, stream.handle);
    *memory = ok ? fresh.pointer : NULL;
    return leave(ok);
}

bool sb_array_stream_copy(sb_array_stream stream, void *to, const void *from, size_t size_bytes,
                          sb_error *error)
{
    return enter(stream.device, error) && leave(CALL(error, cuMemcpyAsync, (CUdeviceptr)to,
                                                     (CUdeviceptr)from, size_bytes, stream.handle));
}

bool sb_device_copy_to_host(int device, void *to, const void *from, size_t size_bytes,
                            sb_error *error)
{
    return enter(device, error) &&
           leave(sb_array_stream_copy((sb_array_stream){device, gpus[device].readback}, to, from,
                                      size_bytes, error) &&
                 CALL(error, cuStreamSynchronize, gpus[device].readback));
}

bool sb_device_has_context(int device, sb_cuda_context context)
{
    return gpus[device].context == context;
}

bool sb_mark_set(sb_mark *mark, sb_array_stream stream, sb_error *error)
{
    mark->device = stream.device;
    return enter(stream.device, error) &&
           leave(
               (mark->event || CALL(error, cuEventCreate, &mark->event, CU_EVENT_DISABLE_TIMING)) &&
               CALL(error, cuEventRecord, mark->event, stream.handle));
}

bool sb_mark_poll(const sb_mark *mark, bool *passed, sb_error *error)
{
    *passed = true;
    if (!mark->event)
        return true;
    if (!enter(mark->device, error))
        return false;
    const CUresult result = cu.cuEventQuery(mark->event);
    *passed = result != CUDA_ERROR_NOT_READY;
    return leave(!*passed || check(result, "cuEventQuery", error));
}

bool sb_mark_await(const sb_mark *mark, sb_array_stream stream, sb_error *error)
{
    return !mark->event || (enter(stream.device, error) &&
                            leave(CALL(error, cuStreamWaitEvent, stream.handle, mark->event, 0)));
}

void sb_mark_destroy(sb_mark *mark, void *memory)
{
    if ((mark->event || memory) && enter(mark->device, &(sb_error){0})) {
        CUstream disposal = gpus[mark->device].disposal;
        if (memory && (!mark->event || cu.cuStreamWaitEvent(disposal, mark->event, 0) == 0))
            cu.cuMemFreeAsync((CUdeviceptr)memory, disposal);
        if (mark->event)
            cu.cuEventDestroy(mark->event);
        leave(true);
    }
    *mark = (sb_mark){0};
}

#else // Without nvcc, sb_cuda_load fails and says so. No mark is ever set.

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
bool sb_array_stream_launch(sb_array_stream stream, const sb_array_job *job, sb_error *error) { return sb_cuda_load(error); }
bool sb_array_stream_check_live(sb_array_stream stream, sb_error *error) { return sb_cuda_load(error); }
void sb_array_stream_ignore_recordings(void) {}
bool sb_array_stream_reallocate(sb_array_stream stream, void **memory, size_t size_bytes, sb_error *error) { return sb_cuda_load(error); }
bool sb_array_stream_copy(sb_array_stream stream, void *to, const void *from, size_t size_bytes, sb_error *error) { return sb_cuda_load(error); }
bool sb_device_copy_to_host(int device, void *to, const void *from, size_t size_bytes, sb_error *error) { return sb_cuda_load(error); }
bool sb_device_has_context(int device, sb_cuda_context context) { return false; }
bool sb_mark_set(sb_mark *mark, sb_array_stream stream, sb_error *error) { return sb_cuda_load(error); }
bool sb_mark_poll(const sb_mark *mark, bool *passed, sb_error *error) { return *passed = true; }
bool sb_mark_await(const sb_mark *mark, sb_array_stream stream, sb_error *error) { return true; }
void sb_mark_destroy(sb_mark *mark, void *memory) {}
// clang-format on
// NOLINTEND(misc-unused-parameters)

#endif
