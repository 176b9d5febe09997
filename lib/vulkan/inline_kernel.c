#include "vulkan/inline_kernel.h"

#include <string.h>

bool sb_inline_module_create(const sb_vk *vk, const char *ptx, VkCuModuleNVX *module,
                             sb_error *error)
{
    if (!(vk->abilities & SB_ABILITY_INLINE_KERNELS))
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s is not enabled on %s",
                       VK_NVX_BINARY_IMPORT_EXTENSION_NAME, vk->properties.deviceName);
    const VkCuModuleCreateInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
        .dataSize = strlen(ptx) + 1,
        .pData = ptx,
    };
    if (SB_CREATE(error, vk, *module, vkCreateCuModuleNVX, &info))
        return true;
    // Vulkan gives no reason, nor the version of PTX that the driver knows.
    if (error->status == SB_ERROR_VULKAN)
        sb_error_prefix(error,
                        "the NVIDIA driver cannot compile the kernels' PTX, and may be older "
                        "than their toolkit");
    return false;
}

bool sb_inline_function_create(const sb_vk *vk, VkCuModuleNVX module, const char *name,
                               VkCuFunctionNVX *function, sb_error *error)
{
    const VkCuFunctionCreateInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
        .module = module,
        .pName = name,
    };
    return SB_CREATE(error, vk, *function, vkCreateCuFunctionNVX, &info);
}

uint64_t sb_inline_image_handle(const sb_vk *vk, VkImageView view, VkSampler sampler)
{
    const VkImageViewHandleInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_HANDLE_INFO_NVX,
        .imageView = view,
        .descriptorType =
            sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        .sampler = sampler,
    };
    return vk->vkGetImageViewHandleNVX(vk->device, &info);
}

uint64_t sb_inline_buffer_address(const sb_vk *vk, VkBuffer buffer)
{
    const VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                            .buffer = buffer};
    return vk->vkGetBufferDeviceAddress(vk->device, &info);
}

void sb_inline_launch(const sb_vk *vk, VkCommandBuffer commands, VkCuFunctionNVX function,
                      const sb_kernel *kernel, VkExtent3D blocks, sb_blob arguments)
{
    // CU_LAUNCH_PARAM_BUFFER_POINTER, _BUFFER_SIZE and _END, without needing cuda.h.
    const void *const extras[] = {(void *)1, arguments.data, (void *)2, &arguments.size, NULL};
    const VkCuLaunchInfoNVX info = {
        .sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
        .function = function,
        .gridDimX = blocks.width,
        .gridDimY = blocks.height,
        .gridDimZ = blocks.depth,
        .blockDimX = kernel->threads.width,
        .blockDimY = kernel->threads.height,
        .blockDimZ = kernel->threads.depth,
        .sharedMemBytes = kernel->shared_bytes,
        .extraCount = arguments.size != 0,
        .pExtras = extras,
    };
    vk->vkCmdCuLaunchKernelNVX(commands, &info);
}
