#include "base/cuda.h"

#include <cuda.h>
#include <nvtx3/nvToolsExtCuda.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/library.h"
#include "base/process.h"

// Their header is in a package of its own.
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

#define CUDA_FUNCTIONS(X)                          \
    X(cuCtxGetDevice)                              \
    X(cuCtxSetCurrent)                             \
    X(cuDeviceGetAttribute)                        \
    X(cuDeviceGetName)                             \
    X(cuDevicePrimaryCtxSetFlags)                  \
    X(cuDriverGetVersion)                          \
    X(cuEventCreate)                               \
    X(cuEventDestroy)                              \
    X(cuEventRecord)                               \
    X(cuEventSynchronize)                          \
    X(cuFuncGetAttribute)                          \
    X(cuGetErrorName)                              \
    X(cuInit)                                      \
    X(cuLaunchKernel)                              \
    X(cuMemAlloc)                                  \
    X(cuMemFree)                                   \
    X(cuMemFreeHost)                               \
    X(cuMemGetInfo)                                \
    X(cuMemHostAlloc)                              \
    X(cuMemcpyAsync)                               \
    X(cuModuleGetFunction)                         \
    X(cuModuleLoadData)                            \
    X(cuModuleUnload)                              \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuProfilerStart)                             \
    X(cuProfilerStop)                              \
    X(cuStreamCreate)                              \
    X(cuStreamDestroy)                             \
    X(cuStreamQuery)                               \
    X(cuStreamSynchronize)
SB_LIBRARY(cu, SB_CUDA_LIBRARY, CUDA_FUNCTIONS)

#define CALL(error, function, ...) check(cu.function(__VA_ARGS__), #function, error)

struct sb_cuda {
    sb_cuda_device info;
    CUcontext context;
    CUstream stream;
    bool stuck; // the stream never drained, so any call that synchronises would hang
};

static bool check(CUresult result, const char *call, sb_error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL;
    cu.cuGetErrorName(result, &name);
    return sb_fail(error, SB_ERROR_CUDA, "%s returned %s (%d)", call, name ? name : "CUresult",
                   result);
}

void sb_cuda_ask_for_more_queues(void)
{
    sb_process_set_default("CUDA_DEVICE_MAX_CONNECTIONS", "16");
    sb_process_set_default("CUDA_DEVICE_MAX_COPY_CONNECTIONS", "8"); // or it would follow
}

bool sb_cuda_load(sb_error *error)
{
    if (!load_cu(error)) {
        sb_error_prefix(error, "no NVIDIA driver");
        return false;
    }
    // Within one major version, a driver runs machine code from any toolkit.
    int version = 0;
    cu.cuDriverGetVersion(&version);
    if (version / 1000 < CUDA_VERSION / 1000)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "the NVIDIA driver runs CUDA %d.%d, which is older than the kernels' %d.%d; "
                       "update it, or build with an older nvcc",
                       version / 1000, version % 1000 / 10, CUDA_VERSION / 1000,
                       CUDA_VERSION % 1000 / 10);
    return CALL(error, cuInit, 0);
}

static bool describe_device(sb_cuda_device *info, sb_error *error)
{
    int major = 0, minor = 0;
    const struct {
        CUdevice_attribute name;
        int *value;
    } attributes[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->multiprocessor_count},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, &info->threads_per_multiprocessor},
    };
    CUdevice device;
    bool ok = CALL(error, cuCtxGetDevice, &device);
    for (size_t i = 0; ok && i < SB_COUNT(attributes); i++)
        ok = CALL(error, cuDeviceGetAttribute, attributes[i].value, attributes[i].name, device);
    info->compute_capability = major * 10 + minor;
    return ok && CALL(error, cuDeviceGetName, info->name, sizeof info->name, device) &&
           CALL(error, cuDriverGetVersion, &info->driver_version) &&
           (info->compute_capability >= 75 ||
            sb_fail(error, SB_ERROR_UNSUPPORTED, "the kernels need Turing or newer, not %s",
                    info->name));
}

sb_cuda *sb_cuda_create(sb_cuda_context context, sb_cuda_stream stream, sb_error *error)
{
    sb_cuda *cuda = sb_cuda_load(error) ? sb_allocate(1, sizeof *cuda, error) : NULL;
    if (!cuda || !CALL(error, cuCtxSetCurrent, context) || !describe_device(&cuda->info, error)) {
        sb_cuda_destroy(cuda);
        return NULL;
    }
    cuda->context = context;
    cuda->stream = stream;
    nvtxNameCuStreamA(stream, "frame graph stream");
    return cuda;
}

void sb_cuda_destroy(sb_cuda *cuda)
{
    free(cuda);
}

void sb_cuda_join(sb_cuda *cuda)
{
    cu.cuCtxSetCurrent(cuda->context);
}

bool sb_cuda_sleep_in_waits(sb_error *error)
{
    CUdevice device;
    return CALL(error, cuCtxGetDevice, &device) &&
           CALL(error, cuDevicePrimaryCtxSetFlags, device, CU_CTX_SCHED_BLOCKING_SYNC);
}

const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda)
{
    return &cuda->info;
}

bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error)
{
    const int64_t start_ns = sb_clock_ns();
    CUresult result;
    while ((result = cu.cuStreamQuery(cuda->stream)) == CUDA_ERROR_NOT_READY) {
        const int64_t waited_ns = sb_clock_ns() - start_ns;
        cuda->stuck |= waited_ns > timeout_ns;
        if (cuda->stuck)
            return sb_fail(error, SB_ERROR_CUDA, "the CUDA stream does not finish its work");
        if (waited_ns > 100 * SB_MILLISECOND)
            sb_sleep(SB_MILLISECOND);
    }
    return check(result, "cuStreamQuery", error);
}

void sb_cuda_set_profiling(sb_cuda *cuda, bool on)
{
    (void)cuda; // it is for the current context
    (on ? cu.cuProfilerStart : cu.cuProfilerStop)();
}

size_t sb_cuda_free_bytes(void)
{
    size_t free_bytes = 0, total_bytes;
    cu.cuMemGetInfo(&free_bytes, &total_bytes);
    return free_bytes;
}

void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error)
{
    (void)cuda;
    union {
        CUdeviceptr device;
        void *pointer;
    } memory;
    const bool ok = place == SB_CUDA_DEVICE ? CALL(error, cuMemAlloc, &memory.device, size_bytes)
                                            : CALL(error, cuMemHostAlloc, &memory.pointer,
                                                   size_bytes, CU_MEMHOSTALLOC_DEVICEMAP);
    return ok ? memory.pointer : NULL;
}

void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory)
{
    if (!memory || cuda->stuck)
        return;
    if (place == SB_CUDA_DEVICE)
        cu.cuMemFree((CUdeviceptr)memory);
    else
        cu.cuMemFreeHost(memory);
}

bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error)
{
    return sb_cuda_stream_copy(cuda->stream, to, from, size_bytes, error);
}

sb_cuda_stream sb_cuda_stream_create(sb_error *error)
{
    CUstream stream;
    return CALL(error, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING) ? stream : NULL;
}

void sb_cuda_stream_destroy(sb_cuda_stream stream)
{
    if (stream)
        cu.cuStreamDestroy(stream);
}

bool sb_cuda_stream_copy(sb_cuda_stream stream, void *to, const void *from, size_t size_bytes,
                         sb_error *error)
{
    return CALL(error, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, size_bytes, stream);
}

bool sb_cuda_stream_finish(sb_cuda_stream stream, sb_error *error)
{
    return CALL(error, cuStreamSynchronize, stream);
}

sb_cuda_event *sb_cuda_event_create(sb_error *error)
{
    CUevent event;
    const unsigned flags = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
    return CALL(error, cuEventCreate, &event, flags) ? event : NULL;
}

void sb_cuda_event_destroy(sb_cuda_event *event)
{
    if (event)
        cu.cuEventDestroy(event);
}

bool sb_cuda_event_record(sb_cuda_event *event, sb_cuda_stream stream, sb_error *error)
{
    return CALL(error, cuEventRecord, event, stream);
}

bool sb_cuda_event_wait(sb_cuda_event *event, sb_error *error)
{
    return CALL(error, cuEventSynchronize, event);
}

sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error)
{
    (void)cuda;
    CUmodule module;
    return CALL(error, cuModuleLoadData, &module, image->data) ? module : NULL;
}

void sb_cuda_module_unload(sb_cuda *cuda, sb_cuda_module *module)
{
    if (module && !cuda->stuck)
        cu.cuModuleUnload(module);
}

sb_cuda_function *sb_cuda_function_find(sb_cuda *cuda, sb_cuda_module *module, const char *name,
                                        sb_error *error)
{
    (void)cuda;
    CUfunction function;
    return CALL(error, cuModuleGetFunction, &function, module, name) ? function : NULL;
}

bool sb_cuda_launch(sb_cuda *cuda, sb_cuda_function *function, VkExtent3D blocks,
                    VkExtent3D threads, sb_blob arguments, sb_error *error)
{
    void *extras[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)arguments.data,
                      CU_LAUNCH_PARAM_BUFFER_SIZE, &arguments.size, CU_LAUNCH_PARAM_END};
    return CALL(error, cuLaunchKernel, function, blocks.width, blocks.height, blocks.depth,
                threads.width, threads.height, threads.depth, 0, cuda->stream, NULL, extras);
}

bool sb_cuda_function_describe(sb_cuda *cuda, sb_cuda_function *function, int block_threads,
                               sb_cuda_function_info *info, sb_error *error)
{
    int ptx_version, binary_version;
    if (!CALL(error, cuFuncGetAttribute, &info->register_count, CU_FUNC_ATTRIBUTE_NUM_REGS,
              function) ||
        !CALL(error, cuFuncGetAttribute, &ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION, function) ||
        !CALL(error, cuFuncGetAttribute, &binary_version, CU_FUNC_ATTRIBUTE_BINARY_VERSION,
              function) ||
        !CALL(error, cuOccupancyMaxActiveBlocksPerMultiprocessor, &info->blocks_per_multiprocessor,
              function, block_threads, 0))
        return false;
    // The build makes each architecture's machine code from that architecture's own PTX.
    info->from_ptx = ptx_version != binary_version;
    info->occupancy = (double)info->blocks_per_multiprocessor * block_threads /
                      cuda->info.threads_per_multiprocessor;
    return true;
}
