// CUDA kernels recorded into a Vulkan command buffer, with no CUDA context. This rests on
// VK_NVX_binary_import and VK_NVX_image_view_handle, which are experimental: NVIDIA promises
// nothing about them, so check a known answer before trusting a result.
#pragma once

#include <skybridge/pass.h>

#include "vulkan/device.h"

// Compiles PTX. Give it nothing else: a cubin or a fatbin loads and runs without an error, and
// writes wrong pixels. Release with vkDestroyCuModuleNVX.
bool sb_inline_module_create(const sb_vk *vk, const char *ptx, VkCuModuleNVX *module,
                             sb_error *error);

// Release with vkDestroyCuFunctionNVX.
bool sb_inline_function_create(const sb_vk *vk, VkCuModuleNVX module, const char *name,
                               VkCuFunctionNVX *function, sb_error *error);

// What the kernel takes as a texture object or, with no sampler, as a surface object.
uint64_t sb_inline_image_handle(const sb_vk *vk, VkImageView view, VkSampler sampler);

uint64_t sb_inline_buffer_address(const sb_vk *vk, VkBuffer buffer);

// `arguments` are packed as for cuLaunchKernel's CU_LAUNCH_PARAM_BUFFER_POINTER.
void sb_inline_launch(const sb_vk *vk, VkCommandBuffer commands, VkCuFunctionNVX function,
                      const sb_kernel *kernel, VkExtent3D blocks, sb_blob arguments);
