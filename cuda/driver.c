#include "cuda/driver.h"

#include "base/process.h"

#define QUOTE(text) #text
#define SYMBOL(name) QUOTE(name)

// Whichever call comes next reports these, and so does every call after it.
static bool is_kernel_fault(CUresult result)
{
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

bool sb_cuda_check(const sb_cuda_driver *driver, CUresult result, const char *call, sb_error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL;
    driver->cuGetErrorName(result, &name);
    return sb_fail(error, SB_ERROR_CUDA, "%s%s returned %s (%d)",
                   is_kernel_fault(result) ? "a kernel faulted: " : "", call,
                   name ? name : "CUresult", result);
}

// Within one major version, a driver runs machine code from any toolkit.
static bool check_version(const sb_cuda_driver *driver, sb_error *error)
{
    int version = 0;
    if (driver->cuDriverGetVersion)
        driver->cuDriverGetVersion(&version);
    if (version / 1000 >= CUDA_VERSION / 1000)
        return true;
    return sb_fail(error, SB_ERROR_UNSUPPORTED,
                   "the NVIDIA driver runs CUDA %d.%d, which is older than the kernels' %d.%d; "
                   "update it, or build with an older nvcc",
                   version / 1000, version % 1000 / 10, CUDA_VERSION / 1000,
                   CUDA_VERSION % 1000 / 10);
}

bool sb_cuda_driver_load(sb_cuda_driver *driver, sb_error *error)
{
    void *library = sb_library_open("libcuda.so.1", error);
    if (!library) {
        sb_error_prefix(error, "no NVIDIA driver");
        return false;
    }
    const char *missing = NULL;
#define LOAD(name)                                              \
    if (!sb_library_find(library, SYMBOL(name), &driver->name)) \
        missing = SYMBOL(name);
    SB_CUDA_FUNCTIONS(LOAD)
    LOAD(cuProfilerStart)
    LOAD(cuProfilerStop)
#undef LOAD
    if (!check_version(driver, error))
        return false;
    if (missing)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the NVIDIA driver is too old: it lacks %s",
                       missing);
    return SB_CU(error, driver, cuInit, 0);
}
