#include "cuda/kernel.h"

#include "cuda/driver.h"

sb_cuda_module *sb_cuda_module_load(sb_cuda *cuda, const sb_blob *image, sb_error *error)
{
    CUmodule module;
    const CUresult result = cuda->driver.cuModuleLoadData(&module, image->data);
    if (sb_cuda_check(&cuda->driver, result, "cuModuleLoadData", error))
        return module;
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        sb_error_prefix(error, "the NVIDIA driver is older than the kernels");
    return NULL;
}

void sb_cuda_module_unload(sb_cuda *cuda, sb_cuda_module *module)
{
    if (module && !cuda->stuck)
        cuda->driver.cuModuleUnload(module);
}

sb_cuda_function *sb_cuda_function_find(sb_cuda *cuda, sb_cuda_module *module, const char *name,
                                        sb_error *error)
{
    CUfunction function;
    if (SB_CU(error, &cuda->driver, cuModuleGetFunction, &function, module, name))
        return function;
    sb_error_prefix(error, "cannot load the kernel %s", name);
    return NULL;
}

bool sb_cuda_launch(sb_cuda *cuda, sb_cuda_function *function, VkExtent3D blocks,
                    VkExtent3D threads, sb_blob arguments, sb_error *error)
{
    void *extras[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, (void *)arguments.data,
                      CU_LAUNCH_PARAM_BUFFER_SIZE, &arguments.size, CU_LAUNCH_PARAM_END};
    return SB_CU(error, &cuda->driver, cuLaunchKernel, function, blocks.width, blocks.height,
                 blocks.depth, threads.width, threads.height, threads.depth, 0, cuda->stream, NULL,
                 arguments.size ? extras : NULL);
}

bool sb_cuda_function_describe(sb_cuda *cuda, sb_cuda_function *function, int block_threads,
                               sb_cuda_function_info *info, sb_error *error)
{
    const sb_cuda_driver *cu = &cuda->driver;
    int ptx_version, binary_version;
    if (!SB_CU(error, cu, cuFuncGetAttribute, &info->register_count, CU_FUNC_ATTRIBUTE_NUM_REGS,
               function) ||
        !SB_CU(error, cu, cuFuncGetAttribute, &ptx_version, CU_FUNC_ATTRIBUTE_PTX_VERSION,
               function) ||
        !SB_CU(error, cu, cuFuncGetAttribute, &binary_version, CU_FUNC_ATTRIBUTE_BINARY_VERSION,
               function) ||
        !SB_CU(error, cu, cuOccupancyMaxActiveBlocksPerMultiprocessor,
               &info->blocks_per_multiprocessor, function, block_threads, 0))
        return false;
    // The build makes each architecture's machine code from that architecture's own PTX.
    info->from_ptx = ptx_version != binary_version;
    info->occupancy = (double)info->blocks_per_multiprocessor * block_threads /
                      cuda->info.threads_per_multiprocessor;
    return true;
}
