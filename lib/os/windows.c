#include "os/os.h"

#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

int64_t sb_os_now_ns(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    // In one product, the usual 10 MHz would overflow after a quarter of an hour.
    const int64_t second_ns = 1000 * SB_MILLISECOND;
    return ticks.QuadPart / rate.QuadPart * second_ns +
           ticks.QuadPart % rate.QuadPart * second_ns / rate.QuadPart;
}

// The driver installs it in System32. A wider search would run any file of that name in the
// working folder.
void *sb_os_open_cuda(sb_error *error)
{
    HMODULE library = LoadLibraryExW(L"nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        sb_error_set(error, SB_ERROR_UNSUPPORTED,
                     "no NVIDIA driver: cannot load nvcuda.dll (Windows error %lu)",
                     GetLastError());
    return library;
}

bool sb_os_find(void *library, const char *name, void *function)
{
    const FARPROC address = GetProcAddress(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

bool sb_os_handle_duplicate(sb_os_handle handle, sb_os_handle *copy, sb_error *error)
{
    HANDLE process = GetCurrentProcess();
    return DuplicateHandle(process, handle, process, copy, 0, FALSE, DUPLICATE_SAME_ACCESS) ||
           sb_fail(error, SB_ERROR_IO, "DuplicateHandle failed (Windows error %lu)",
                   GetLastError());
}

void sb_os_handle_close(sb_os_handle handle)
{
    CloseHandle(handle);
}
