#include "cuda/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/driver.h"

enum {
    DEFAULT_SHARED_BYTES = 48 << 10 // a kernel may have more only once it has asked
};

// As cuDriverGetVersion counts, from the comment that nvcc puts first; or 0 if there is none.
static int toolkit_version(const char *ptx)
{
    static const char heading[] = "Cuda compilation tools, release ";
    const char *found = strstr(ptx, heading);
    if (!found)
        return 0;
    char *dot;
    const long major = strtol(found + strlen(heading), &dot, 10);
    const long minor = *dot == '.' ? strtol(dot + 1, NULL, 10) : 0;
    return major > 0 && major < 100 && minor >= 0 && minor < 100 ? (int)(1000 * major + 10 * minor)
                                                                 : 0;
}

// A driver has a result of its own for PTX that is too new. To it, machine code of a later major
// version is merely invalid, or for another GPU.
static void blame_old_driver(const sb_cuda_driver *cu, CUresult result, const char *ptx,
                             sb_error *error)
{
    const bool new_ptx = result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    if (!new_ptx && result != CUDA_ERROR_INVALID_IMAGE && result != CUDA_ERROR_NO_BINARY_FOR_GPU &&
        result != CUDA_ERROR_INVALID_PTX)
        return;
    const int toolkit = toolkit_version(ptx);
    int driver = 0;
    cu->cuDriverGetVersion(&driver);
    if (new_ptx ? toolkit > driver : toolkit / 1000 > driver / 1000)
        sb_error_prefix(
            error,
            "the NVIDIA driver runs CUDA %d.%d, which is older than the kernels' %d.%d; "
            "update it, or build with an older nvcc",
            driver / 1000, driver % 1000 / 10, toolkit / 1000, toolkit % 1000 / 10);
    else if (new_ptx)
        sb_error_prefix(error, "the NVIDIA driver is older than the kernels' PTX; update it");
}

sb_module *sb_module_load(sb_stream *stream, const void *fatbin, const char *ptx, sb_error *error)
{
    CUmodule module;
    const CUresult result = stream->driver.cuModuleLoadData(&module, fatbin ? fatbin : ptx);
    if (sb_cuda_driver_check(&stream->driver, result, "cuModuleLoadData", error))
        return module;
    blame_old_driver(&stream->driver, result, ptx, error);
    return NULL;
}

void sb_module_unload(sb_stream *stream, sb_module *module)
{
    if (module && !stream->abandoned && sb_stream_enter(stream, &(sb_error){0})) {
        stream->driver.cuModuleUnload(module);
        sb_stream_leave(stream);
    }
}

sb_function *sb_module_find(sb_stream *stream, sb_module *module, const char *name, sb_error *error)
{
    CUfunction function;
    if (SB_CU(error, &stream->driver, cuModuleGetFunction, &function, module, name))
        return function;
    sb_error_prefix(error, "cannot load the kernel %s", name);
    return NULL;
}

bool sb_stream_launch(sb_stream *stream, sb_function *function, const sb_kernel *kernel,
                      VkExtent3D blocks, sb_blob arguments, sb_error *error)
{
    const sb_cuda_driver *cu = &stream->driver;
    if (kernel->shared_bytes > DEFAULT_SHARED_BYTES &&
        !SB_CU(error, cu, cuFuncSetAttribute, function,
               CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)kernel->shared_bytes))
        return false;
    void *extras[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)arguments.data,
                      CU_LAUNCH_PARAM_BUFFER_SIZE, &arguments.size, CU_LAUNCH_PARAM_END};
    return SB_CU(error, cu, cuLaunchKernel, function, blocks.width, blocks.height, blocks.depth,
                 kernel->threads.width, kernel->threads.height, kernel->threads.depth,
                 kernel->shared_bytes, stream->handle, NULL, arguments.size ? extras : NULL);
}
