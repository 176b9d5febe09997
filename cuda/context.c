#include "cuda/context.h"

#include <nvtx3/nvToolsExtCuda.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cuda/driver.h"

static bool describe(const sb_cuda_driver *cu, CUdevice device, sb_cuda_device *info,
                     sb_error *error)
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
    for (size_t i = 0; i < SB_COUNT(attributes); i++)
        if (!SB_CU(error, cu, cuDeviceGetAttribute, attributes[i].value, attributes[i].name,
                   device))
            return false;
    info->compute_capability = major * 10 + minor;

    CUuuid uuid;
    if (!SB_CU(error, cu, cuDeviceGetUuid, &uuid, device))
        return false;
    memcpy(info->uuid, uuid.bytes, sizeof info->uuid);
    return SB_CU(error, cu, cuDeviceGetName, info->name, sizeof info->name, device) &&
           SB_CU(error, cu, cuDriverGetVersion, &info->driver_version);
}

static bool load_and_list(sb_cuda_driver *cu, sb_cuda_device_list *list, sb_error *error)
{
    list->count = 0;
    int count;
    if (!sb_cuda_driver_load(cu, error) || !SB_CU(error, cu, cuDeviceGetCount, &count))
        return false;
    count = SB_MIN(count, SB_CUDA_MAX_DEVICES);
    for (int i = 0; i < count; i++) {
        CUdevice device;
        if (!SB_CU(error, cu, cuDeviceGet, &device, i) ||
            !describe(cu, device, &list->items[i], error))
            return false;
    }
    list->count = (uint32_t)count;
    return true;
}

bool sb_cuda_list_devices(sb_cuda_device_list *list, sb_error *error)
{
    sb_cuda_driver driver;
    return load_and_list(&driver, list, error);
}

static bool find_device(sb_cuda *cuda, const uint8_t uuid[16], sb_error *error)
{
    sb_cuda_device_list list;
    if (!load_and_list(&cuda->driver, &list, error))
        return false;
    for (uint32_t i = 0; i < list.count; i++) {
        if (memcmp(list.items[i].uuid, uuid, sizeof list.items[i].uuid) == 0) {
            cuda->info = list.items[i];
            return SB_CU(error, &cuda->driver, cuDeviceGet, &cuda->device, (int)i);
        }
    }
    return sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "CUDA and Vulkan are on different GPUs: CUDA has %s",
                   list.count ? list.items[0].name : "none");
}

sb_cuda *sb_cuda_create(const uint8_t uuid[16], sb_error *error)
{
    sb_cuda *cuda = sb_allocate(1, sizeof *cuda, error);
    if (!cuda)
        return NULL;
    const sb_cuda_driver *cu = &cuda->driver;
    if (!find_device(cuda, uuid, error))
        goto error;
    if (cuda->info.compute_capability < 75) {
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "the kernels need Turing or newer, not %s",
                     cuda->info.name);
        goto error;
    }
    // The primary context is the one that the runtime API and CUDA's libraries would share.
    if (!SB_CU(error, cu, cuDevicePrimaryCtxRetain, &cuda->context, cuda->device) ||
        !SB_CU(error, cu, cuCtxSetCurrent, cuda->context) ||
        !SB_CU(error, cu, cuStreamCreate, &cuda->stream, CU_STREAM_NON_BLOCKING))
        goto error;
    nvtxNameCuStreamA(cuda->stream, "frame graph stream");
    return cuda;

error:
    sb_cuda_destroy(cuda);
    return NULL;
}

void sb_cuda_destroy(sb_cuda *cuda)
{
    if (cuda && !cuda->stuck) {
        if (cuda->stream)
            cuda->driver.cuStreamDestroy(cuda->stream);
        if (cuda->context)
            cuda->driver.cuDevicePrimaryCtxRelease(cuda->device);
    }
    free(cuda);
}

const sb_cuda_device *sb_cuda_get_device(const sb_cuda *cuda)
{
    return &cuda->info;
}

bool sb_cuda_poll(sb_cuda *cuda, bool *idle, sb_error *error)
{
    const CUresult result = cuda->driver.cuStreamQuery(cuda->stream);
    *idle = result != CUDA_ERROR_NOT_READY;
    return !*idle || sb_cuda_check(&cuda->driver, result, "cuStreamQuery", error);
}

bool sb_cuda_drain(sb_cuda *cuda, int64_t timeout_ns, sb_error *error)
{
    const int64_t start_ns = sb_clock_ns();
    for (bool idle; sb_cuda_poll(cuda, &idle, error);) {
        if (idle)
            return true;
        const int64_t waited_ns = sb_clock_ns() - start_ns;
        if (cuda->stuck || waited_ns > timeout_ns) {
            cuda->stuck = true;
            return sb_fail(error, SB_ERROR_CUDA, "the CUDA stream does not finish its work");
        }
        if (waited_ns > 100 * SB_MILLISECOND)
            sb_sleep(SB_MILLISECOND);
    }
    return false;
}

void sb_cuda_set_profiling(sb_cuda *cuda, bool on)
{
    if (on)
        cuda->driver.cuProfilerStart();
    else
        cuda->driver.cuProfilerStop();
}
