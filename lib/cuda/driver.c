#include "cuda/driver.h"

#include "os/os.h"

#define QUOTE(text) #text
#define SYMBOL(name) QUOTE(name)

// Whichever call comes next reports these, and so does every call after it.
static bool is_kernel_fault(CUresult result)
{
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_LAUNCH_TIMEOUT ||
           result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

bool sb_cuda_driver_check(const sb_cuda_driver *driver, CUresult result, const char *call,
                          sb_error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *name = NULL;
    driver->cuGetErrorName(result, &name);
    return sb_fail(error, SB_ERROR_CUDA, "%s%s returned %s (%d)",
                   is_kernel_fault(result) ? "a kernel faulted: " : "", call,
                   name ? name : "CUresult", result);
}

bool sb_cuda_driver_load(sb_cuda_driver *driver, sb_error *error)
{
    void *library = sb_os_open_cuda(error);
    if (!library)
        return false;
    const char *missing = NULL;
#define LOAD(name)                                         \
    if (!sb_os_find(library, SYMBOL(name), &driver->name)) \
        missing = SYMBOL(name);
    SB_CUDA_FUNCTIONS(LOAD)
#undef LOAD
    if (missing)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "the NVIDIA driver is too old: it lacks %s",
                       missing);
    if (SB_CU(error, driver, cuInit, 0))
        return true;
    error->status = SB_ERROR_UNSUPPORTED; // no GPU is visible, or the driver is unfit
    return false;
}
