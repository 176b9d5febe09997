// The Vulkan functions that the library calls. They come from the caller's vkGetInstanceProcAddr
// into a table of each bridge's own, so the library links no loader and cannot clash with one.
#pragma once

#include "os/os.h" // for SB_EXPORT_FUNCTIONS

#define SB_INSTANCE_FUNCTIONS(X)                      \
    X(vkEnumerateDeviceExtensionProperties)           \
    X(vkGetDeviceProcAddr)                            \
    X(vkGetPhysicalDeviceExternalBufferProperties)    \
    X(vkGetPhysicalDeviceExternalSemaphoreProperties) \
    X(vkGetPhysicalDeviceImageFormatProperties2)      \
    X(vkGetPhysicalDeviceMemoryProperties)            \
    X(vkGetPhysicalDeviceProperties2)                 \
    X(vkGetPhysicalDeviceQueueFamilyProperties)

// NULL unless the instance has VK_EXT_debug_utils.
#define SB_LABEL_FUNCTIONS(X)       \
    X(vkCmdBeginDebugUtilsLabelEXT) \
    X(vkCmdEndDebugUtilsLabelEXT)   \
    X(vkSetDebugUtilsObjectNameEXT)

#define SB_BRIDGE_FUNCTIONS(X)       \
    X(vkAllocateMemory)              \
    X(vkBindBufferMemory)            \
    X(vkBindImageMemory)             \
    X(vkCmdPipelineBarrier)          \
    X(vkCreateBuffer)                \
    X(vkCreateImage)                 \
    X(vkCreateImageView)             \
    X(vkCreateSemaphore)             \
    X(vkDestroyBuffer)               \
    X(vkDestroyImage)                \
    X(vkDestroyImageView)            \
    X(vkDestroySemaphore)            \
    X(vkFreeMemory)                  \
    X(vkGetBufferMemoryRequirements) \
    X(vkGetImageMemoryRequirements)  \
    X(vkGetImageSubresourceLayout)   \
    X(vkGetSemaphoreCounterValue)    \
    X(vkMapMemory)                   \
    X(vkSignalSemaphore)             \
    X(vkWaitSemaphores)

#define SB_GRAPH_FUNCTIONS(X)       \
    X(vkAllocateCommandBuffers)     \
    X(vkBeginCommandBuffer)         \
    X(vkCmdBeginRendering)          \
    X(vkCmdBindIndexBuffer)         \
    X(vkCmdBindPipeline)            \
    X(vkCmdBindVertexBuffers)       \
    X(vkCmdDispatch)                \
    X(vkCmdDispatchIndirect)        \
    X(vkCmdDraw)                    \
    X(vkCmdDrawIndexed)             \
    X(vkCmdDrawIndexedIndirect)     \
    X(vkCmdDrawIndirect)            \
    X(vkCmdEndRendering)            \
    X(vkCmdPipelineBarrier2)        \
    X(vkCmdPushConstants)           \
    X(vkCmdPushDescriptorSetKHR)    \
    X(vkCmdSetScissor)              \
    X(vkCmdSetViewport)             \
    X(vkCmdWriteTimestamp2)         \
    X(vkCreateCommandPool)          \
    X(vkCreateComputePipelines)     \
    X(vkCreateDescriptorSetLayout)  \
    X(vkCreateGraphicsPipelines)    \
    X(vkCreatePipelineLayout)       \
    X(vkCreateQueryPool)            \
    X(vkCreateSampler)              \
    X(vkCreateShaderModule)         \
    X(vkDestroyCommandPool)         \
    X(vkDestroyDescriptorSetLayout) \
    X(vkDestroyPipeline)            \
    X(vkDestroyPipelineLayout)      \
    X(vkDestroyQueryPool)           \
    X(vkDestroySampler)             \
    X(vkDestroyShaderModule)        \
    X(vkEndCommandBuffer)           \
    X(vkGetQueryPoolResults)        \
    X(vkQueueSubmit2)               \
    X(vkResetCommandPool)           \
    X(vkResetQueryPool)

#define SB_INLINE_FUNCTIONS(X)  \
    X(vkCmdCuLaunchKernelNVX)   \
    X(vkCreateCuFunctionNVX)    \
    X(vkCreateCuModuleNVX)      \
    X(vkDestroyCuFunctionNVX)   \
    X(vkDestroyCuModuleNVX)     \
    X(vkGetBufferDeviceAddress) \
    X(vkGetImageViewHandleNVX)

#define SB_HOST_MEMORY_FUNCTIONS(X) X(vkGetMemoryHostPointerPropertiesEXT)

#define SB_VULKAN_FUNCTIONS(X) \
    SB_INSTANCE_FUNCTIONS(X)   \
    SB_LABEL_FUNCTIONS(X)      \
    SB_BRIDGE_FUNCTIONS(X)     \
    SB_EXPORT_FUNCTIONS(X)     \
    SB_GRAPH_FUNCTIONS(X)      \
    SB_INLINE_FUNCTIONS(X)     \
    SB_HOST_MEMORY_FUNCTIONS(X)
