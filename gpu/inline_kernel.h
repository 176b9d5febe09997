// CUDA kernels recorded into a Vulkan command buffer, with no CUDA context. This rests on
// VK_NVX_binary_import and VK_NVX_image_view_handle, which are experimental: NVIDIA promises
// nothing about them, so check a known answer before trusting a result.
#pragma once

#include "base/blob.h"
#include "gpu/device.h"

// Compiles PTX, which must be followed by a zero byte. Give it nothing else: a cubin or a fatbin
// loads and runs without an error, and writes wrong pixels. Release with vkDestroyCuModuleNVX.
bool sb_inline_module_create(const sb_gpu *gpu, const sb_blob *ptx, VkCuModuleNVX *module,
                             sb_error *error);

// Release with vkDestroyCuFunctionNVX.
bool sb_inline_function_create(const sb_gpu *gpu, VkCuModuleNVX module, const char *name,
                               VkCuFunctionNVX *function, sb_error *error);

// What the kernel takes as a texture object or, with no sampler, as a surface object.
uint64_t sb_inline_image_handle(const sb_gpu *gpu, VkImageView view, VkSampler sampler);

// `arguments` are packed as for cuLaunchKernel's CU_LAUNCH_PARAM_BUFFER_POINTER.
void sb_inline_launch(VkCommandBuffer commands, VkCuFunctionNVX function, VkExtent3D blocks,
                      VkExtent3D threads, sb_blob arguments);
