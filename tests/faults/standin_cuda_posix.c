// The stand-in for CUDA imports file descriptors, and closes them.
#include <cuda.h>
#include <unistd.h>

#include "tests/faults/standin.h"

void standin_import_memory(const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *desc)
{
    standin_require(desc->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
                    "memory is imported as OPAQUE_FD");
    standin_require(close(desc->handle.fd) == 0, "an imported descriptor is open");
}

standin_timeline standin_import_timeline(const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *desc)
{
    standin_require(desc->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD,
                    "a timeline is imported as TIMELINE_SEMAPHORE_FD");
    standin_timeline timeline;
    standin_require(read(desc->handle.fd, &timeline, sizeof timeline) == sizeof timeline,
                    "an imported descriptor is open, and a semaphore's");
    close(desc->handle.fd);
    return timeline;
}
