#include "os/os.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int64_t sb_os_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 * SB_MILLISECOND + now.tv_nsec;
}

void *sb_os_open_cuda(sb_error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "no NVIDIA driver: %s", dlerror());
    return library;
}

bool sb_os_find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

void sb_os_handle_close(sb_os_handle handle)
{
    close(handle);
}
