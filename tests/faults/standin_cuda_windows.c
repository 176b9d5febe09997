// The stand-in for CUDA imports NT handles, and leaves them open.
#include <cuda.h>
#include <string.h>
#include <windows.h>

#include "tests/faults/standin.h"

// Each handle is of a section that holds a size, and then a record of that size.
static void read_record(HANDLE handle, const void *name, void *record, size_t size_bytes)
{
    standin_require(handle && !name, "an import has a handle, and no name");
    const size_t *view = MapViewOfFile(handle, FILE_MAP_READ | FILE_MAP_WRITE, 0, 0, 0);
    standin_require(view, "an imported handle is open, with the rights to read and write");
    standin_require(view[0] == size_bytes, "an imported handle is of the right kind of object");
    memcpy(record, view + 1, size_bytes);
    UnmapViewOfFile(view);
    DWORD flags;
    standin_require(GetHandleInformation(handle, &flags) && !(flags & HANDLE_FLAG_INHERIT),
                    "no child process inherits a handle");
}

void standin_import_memory(const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *desc)
{
    standin_require(desc->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32,
                    "memory is imported as OPAQUE_WIN32");
    standin_memory memory;
    read_record(desc->handle.win32.handle, desc->handle.win32.name, &memory, sizeof memory);
    standin_require(desc->size == memory.size_bytes, "an import has its allocation's size");
    standin_require(desc->flags == (memory.dedicated ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0U),
                    "an import is dedicated just if its allocation is");
}

standin_timeline standin_import_timeline(const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *desc)
{
    standin_require(desc->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32,
                    "a timeline is imported as TIMELINE_SEMAPHORE_WIN32");
    standin_timeline timeline;
    read_record(desc->handle.win32.handle, desc->handle.win32.name, &timeline, sizeof timeline);
    return timeline;
}
