#include "cuda/stream.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/driver.h"

static bool find_device(sb_cuda_driver *cu, const uint8_t uuid[VK_UUID_SIZE], CUdevice *device,
                        sb_error *error)
{
    int count;
    if (!sb_cuda_driver_load(cu, error) || !SB_CU(error, cu, cuDeviceGetCount, &count))
        return false;
    char name[256] = "none";
    for (int i = count - 1; i >= 0; i--) {
        CUuuid found;
        if (!SB_CU(error, cu, cuDeviceGet, device, i) ||
            !SB_CU(error, cu, cuDeviceGetUuid, &found, *device) ||
            !SB_CU(error, cu, cuDeviceGetName, name, sizeof name, *device))
            return false;
        if (memcmp(found.bytes, uuid, VK_UUID_SIZE) == 0)
            return true;
    }
    return sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "CUDA and Vulkan are on different GPUs: CUDA has %s", name);
}

bool sb_stream_check_device(const uint8_t uuid[VK_UUID_SIZE], sb_error *error)
{
    sb_cuda_driver driver;
    CUdevice device;
    return find_device(&driver, uuid, &device, error);
}

bool sb_stream_enter(sb_stream *stream, sb_error *error)
{
    return SB_CU(error, &stream->driver, cuCtxPushCurrent, stream->context);
}

void sb_stream_leave(sb_stream *stream)
{
    CUcontext ours;
    stream->driver.cuCtxPopCurrent(&ours);
}

static bool find_context(sb_stream *stream, const sb_bridge_desc *desc, sb_error *error)
{
    const sb_cuda_driver *cu = &stream->driver;
    stream->context = desc->cuda_context;
    if (stream->context)
        return true;
    if (desc->cuda_stream)
        return SB_CU(error, cu, cuStreamGetCtx, desc->cuda_stream, &stream->context);
    stream->owns_context =
        SB_CU(error, cu, cuDevicePrimaryCtxRetain, &stream->context, stream->device);
    return stream->owns_context;
}

static bool start(sb_stream *stream, const sb_bridge_desc *desc, sb_error *error)
{
    const sb_cuda_driver *cu = &stream->driver;
    CUdevice device;
    if (!SB_CU(error, cu, cuCtxGetDevice, &device))
        return false;
    if (device != stream->device)
        return sb_fail(error, SB_ERROR_USAGE, "the CUDA context is on another GPU than the device");
    stream->handle = desc->cuda_stream;
    if (!stream->handle)
        stream->owns_handle =
            SB_CU(error, cu, cuStreamCreate, &stream->handle, CU_STREAM_NON_BLOCKING);
    return desc->cuda_stream || stream->owns_handle;
}

sb_stream *sb_stream_create(const uint8_t uuid[VK_UUID_SIZE], sb_bridge_desc *desc, sb_error *error)
{
    sb_stream *stream = sb_calloc(1, sizeof *stream, error);
    if (!stream)
        return NULL;
    bool ok = find_device(&stream->driver, uuid, &stream->device, error) &&
              find_context(stream, desc, error) && sb_stream_enter(stream, error);
    if (ok) {
        ok = start(stream, desc, error);
        sb_stream_leave(stream);
    }
    if (!ok) {
        sb_stream_destroy(stream);
        return NULL;
    }
    desc->cuda_context = stream->context;
    desc->cuda_stream = stream->handle;
    return stream;
}

void sb_stream_destroy(sb_stream *stream)
{
    if (stream && !stream->abandoned) {
        const sb_cuda_driver *cu = &stream->driver;
        if (stream->handle && sb_stream_enter(stream, &(sb_error){0})) {
            for (size_t i = 0; i < SB_COUNT(stream->signal_events); i++)
                if (stream->signal_events[i])
                    cu->cuEventDestroy(stream->signal_events[i]);
            for (size_t i = 0; i < SB_COUNT(stream->timelines); i++)
                if (stream->timelines[i])
                    cu->cuDestroyExternalSemaphore(stream->timelines[i]);
            if (stream->owns_handle)
                cu->cuStreamDestroy(stream->handle);
            sb_stream_leave(stream);
        }
        if (stream->owns_context)
            cu->cuDevicePrimaryCtxRelease(stream->device);
    }
    free(stream);
}

bool sb_stream_import_timeline(sb_stream *stream, sb_executor signaller, sb_os_handle handle,
                               sb_error *error)
{
    const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC desc = {
        .type = SB_CUDA_TIMELINE_HANDLE_TYPE,
        .SB_CUDA_HANDLE = handle,
    };
    CUexternalSemaphore timeline;
    bool ok = sb_stream_enter(stream, error);
    if (ok) {
        ok = SB_CU(error, &stream->driver, cuImportExternalSemaphore, &timeline, &desc);
        sb_stream_leave(stream);
    }
    if (ok)
        stream->timelines[signaller] = timeline;
    if (!ok || !SB_IMPORT_TAKES_HANDLE)
        sb_os_handle_close(handle);
    return ok;
}

bool sb_stream_await(sb_stream *stream, uint64_t value, sb_error *error)
{
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS wait = {.params.fence.value = value};
    return SB_CU(error, &stream->driver, cuWaitExternalSemaphoresAsync,
                 &stream->timelines[SB_VULKAN], &wait, 1, stream->handle);
}

static CUevent *event_after(sb_stream *stream, uint64_t value)
{
    return &stream->signal_events[value % SB_COUNT(stream->signal_events)];
}

// The event that follows the signal is what tells a lost signal from a slow kernel.
bool sb_stream_signal(sb_stream *stream, uint64_t value, sb_error *error)
{
    const sb_cuda_driver *cu = &stream->driver;
    const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS signal = {.params.fence.value = value};
    CUevent *event = event_after(stream, value);
    return (*event || SB_CU(error, cu, cuEventCreate, event, CU_EVENT_DISABLE_TIMING)) &&
           SB_CU(error, cu, cuSignalExternalSemaphoresAsync, &stream->timelines[SB_CUDA], &signal,
                 1, stream->handle) &&
           SB_CU(error, cu, cuEventRecord, *event, stream->handle);
}

uint64_t sb_stream_passed(sb_stream *stream, uint64_t enqueued)
{
    if (!sb_stream_enter(stream, &(sb_error){0}))
        return 0;
    const uint64_t forgotten = enqueued - SB_MIN(enqueued, SB_COUNT(stream->signal_events));
    uint64_t value = enqueued;
    while (value > forgotten && stream->driver.cuEventQuery(*event_after(stream, value)))
        value--;
    sb_stream_leave(stream);
    return value > forgotten ? value : 0;
}

bool sb_stream_poll(sb_stream *stream, bool *idle, sb_error *error)
{
    *idle = true;
    if (!sb_stream_enter(stream, error))
        return false;
    const CUresult result = stream->driver.cuStreamQuery(stream->handle);
    sb_stream_leave(stream);
    *idle = result != CUDA_ERROR_NOT_READY;
    return !*idle || sb_cuda_driver_check(&stream->driver, result, "cuStreamQuery", error);
}

void sb_stream_finish(sb_stream *stream)
{
    if (sb_stream_enter(stream, &(sb_error){0})) {
        stream->driver.cuStreamSynchronize(stream->handle);
        sb_stream_leave(stream);
    }
}

void sb_stream_abandon(sb_stream *stream)
{
    stream->abandoned = true;
}
