#include "gpu/inline_kernel.h"

bool sb_inline_module_create(const sb_gpu *gpu, const sb_blob *ptx, VkCuModuleNVX *module,
                             sb_error *error)
{
    if (!gpu->adapter.has_inline_kernels)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s is not enabled on %s",
                       VK_NVX_BINARY_IMPORT_EXTENSION_NAME, gpu->adapter.properties.deviceName);
    const VkCuModuleCreateInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
        .dataSize = ptx->size + 1,
        .pData = ptx->data,
    };
    return SB_VK_CREATE(error, *module, vkCreateCuModuleNVX, gpu->device, &info);
}

bool sb_inline_function_create(const sb_gpu *gpu, VkCuModuleNVX module, const char *name,
                               VkCuFunctionNVX *function, sb_error *error)
{
    const VkCuFunctionCreateInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
        .module = module,
        .pName = name,
    };
    return SB_VK_CREATE(error, *function, vkCreateCuFunctionNVX, gpu->device, &info);
}

uint64_t sb_inline_image_handle(const sb_gpu *gpu, VkImageView view, VkSampler sampler)
{
    const VkImageViewHandleInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
        .imageView = view,
        .descriptorType =
            sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        .sampler = sampler,
    };
    return vkGetImageViewHandleNVX(gpu->device, &info);
}

void sb_inline_launch(VkCommandBuffer commands, VkCuFunctionNVX function, VkExtent3D blocks,
                      VkExtent3D threads, sb_blob arguments)
{
    // CU_LAUNCH_PARAM_BUFFER_POINTER, _BUFFER_SIZE and _END, without needing cuda.h.
    const void *const extras[] = {(void *)1, arguments.data, (void *)2, &arguments.size, NULL};
    const VkCuLaunchInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
        .function = function,
        .gridDimX = blocks.width,
        .gridDimY = blocks.height,
        .gridDimZ = blocks.depth,
        .blockDimX = threads.width,
        .blockDimY = threads.height,
        .blockDimZ = threads.depth,
        .extraCount = 1,
        .pExtras = extras,
    };
    vkCmdCuLaunchKernelNVX(commands, &info);
}
