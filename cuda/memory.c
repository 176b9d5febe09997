#include "cuda/memory.h"

#include "cuda/driver.h"

void *sb_cuda_allocate(sb_cuda *cuda, sb_cuda_place place, size_t size_bytes, sb_error *error)
{
    union {
        CUdeviceptr device;
        void *pointer;
    } memory;
    const bool ok = place == SB_CUDA_DEVICE
                        ? SB_CU(error, &cuda->driver, cuMemAlloc, &memory.device, size_bytes)
                        : SB_CU(error, &cuda->driver, cuMemHostAlloc, &memory.pointer, size_bytes,
                                CU_MEMHOSTALLOC_DEVICEMAP);
    return ok ? memory.pointer : NULL;
}

void sb_cuda_free(sb_cuda *cuda, sb_cuda_place place, void *memory)
{
    if (!memory || cuda->stuck)
        return;
    if (place == SB_CUDA_DEVICE)
        cuda->driver.cuMemFree((CUdeviceptr)memory);
    else
        cuda->driver.cuMemFreeHost(memory);
}

bool sb_cuda_copy(sb_cuda *cuda, void *to, const void *from, size_t size_bytes, sb_error *error)
{
    return SB_CU(error, &cuda->driver, cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from,
                 size_bytes, cuda->stream);
}
