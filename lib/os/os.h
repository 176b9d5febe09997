// All that the library asks of the operating system.
#pragma once

#include "os/support.h"

#ifdef _WIN32
#include "os/windows.h"
#else
#include "os/posix.h"
#endif

// The monotonic clock.
int64_t sb_os_now_ns(void);

// Loads CUDA's driver for the life of the process, since it does not survive being unloaded.
void *sb_os_open_cuda(sb_error *error);

// Stores the address of `name`, or NULL, in the function pointer that `function` points to.
bool sb_os_find(void *library, const char *name, void *function);

// Closes what an exported Vulkan object is passed by.
void sb_os_handle_close(sb_os_handle handle);
