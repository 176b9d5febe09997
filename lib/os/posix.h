// The names that sharing goes by on Linux: Vulkan's objects leave as file descriptors.
#pragma once

typedef int sb_os_handle;

#define SB_EXPORT_MEMORY_EXTENSION VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME
#define SB_EXPORT_SEMAPHORE_EXTENSION VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
#define SB_SEMAPHORE_HANDLE_TYPE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT
#define SB_EXPORT_FUNCTIONS(X) \
    X(vkGetMemoryFdKHR)        \
    X(vkGetSemaphoreFdKHR)

#define SB_CUDA_MEMORY_HANDLE_TYPE CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD
#define SB_CUDA_TIMELINE_HANDLE_TYPE CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD
#define SB_CUDA_HANDLE handle.fd // the member of CUDA's two descriptions of a handle

// CUDA closes a descriptor that it has imported, and no other.
#define SB_IMPORT_TAKES_HANDLE true
