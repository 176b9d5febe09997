// The names that sharing goes by on Windows: Vulkan's objects leave as NT handles.
#pragma once

#include "os/support.h"

// What vulkan_win32.h needs of <windows.h>, whose macros would otherwise reach every file.
typedef unsigned long DWORD;
typedef void *HANDLE;
typedef const wchar_t *LPCWSTR;
typedef struct HINSTANCE__ *HINSTANCE;
typedef struct HMONITOR__ *HMONITOR;
typedef struct HWND__ *HWND;
typedef struct _SECURITY_ATTRIBUTES SECURITY_ATTRIBUTES;

#include <vulkan/vulkan_win32.h>

typedef HANDLE sb_os_handle;

#define SB_EXPORT_MEMORY_EXTENSION VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME
#define SB_EXPORT_SEMAPHORE_EXTENSION VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME
#define SB_SEMAPHORE_HANDLE_TYPE VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT
#define SB_EXPORT_FUNCTIONS(X)   \
    X(vkGetMemoryWin32HandleKHR) \
    X(vkGetSemaphoreWin32HandleKHR)

#define SB_CUDA_MEMORY_HANDLE_TYPE CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32
#define SB_CUDA_TIMELINE_HANDLE_TYPE CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32
#define SB_CUDA_HANDLE handle.win32.handle // the member of CUDA's two descriptions of a handle

// CUDA takes a reference of its own, and never closes the handle.
#define SB_IMPORT_TAKES_HANDLE false

// Another handle of the same object, with the same rights. Close each.
bool sb_os_handle_duplicate(sb_os_handle handle, sb_os_handle *copy, sb_error *error);
