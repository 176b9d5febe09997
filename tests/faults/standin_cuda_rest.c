// Each function of the library's table and the program's that standin_cuda.c does not define does
// nothing. The linker takes the first definition that it meets.
#include "cuda/driver.h"
#include "tests/faults/standin.h"

#define DOES_NOTHING(name)                              \
    CUresult nothing_##name(void) STANDIN_SYMBOL(name); \
    CUresult nothing_##name(void)                       \
    {                                                   \
        return CUDA_SUCCESS;                            \
    }

SB_CUDA_FUNCTIONS(DOES_NOTHING)
DOES_NOTHING(cuCtxSetCurrent)
DOES_NOTHING(cuMemcpy3DAsync)
DOES_NOTHING(cuMemcpyAsync)
DOES_NOTHING(cuDevicePrimaryCtxSetFlags)
DOES_NOTHING(cuMemGetInfo)
DOES_NOTHING(cuProfilerStart)
DOES_NOTHING(cuProfilerStop)
