#include "cuda/kernel.h"

#include "cuda/driver.h"

enum {
    DEFAULT_SHARED_BYTES = 48 << 10 // a kernel may have more only once it has asked
};

sb_module *sb_module_load(sb_stream *stream, const void *image, sb_error *error)
{
    CUmodule module;
    const CUresult result = stream->driver.cuModuleLoadData(&module, image);
    if (sb_cuda_driver_check(&stream->driver, result, "cuModuleLoadData", error))
        return module;
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        sb_error_prefix(error, "the NVIDIA driver is older than the kernels");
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
