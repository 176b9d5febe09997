// The floor of a hand-off: two CUDA contexts take turns at an empty kernel, ordered by events, with
// no Vulkan and nothing shared. Each turn of the pair is two switches, as a cuda frame is.
#include "app/bench/bench.h"

#if SB_HAVE_CUDA

#include <cuda.h>

#include "base/clock.h"
#include "base/library.h"

// The form that every driver has. cuda.h renames cuCtxCreate to a later one in each version.
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);

#define FUNCTIONS(X)   \
    X(cuCtxCreate_v2)  \
    X(cuCtxDestroy)    \
    X(cuCtxGetDevice)  \
    X(cuCtxSetCurrent) \
    X(cuEventCreate)   \
    X(cuEventRecord)   \
    X(cuStreamCreate)  \
    X(cuStreamWaitEvent)
SB_LIBRARY(cu, SB_CUDA_LIBRARY, FUNCTIONS)

#define CALL(error, function, ...) \
    (cu.function(__VA_ARGS__) == CUDA_SUCCESS || sb_fail(error, SB_ERROR_CUDA, #function " failed"))

enum {
    TURN_COUNT = 100
};

// All but `cuda` goes with the context.
typedef struct side {
    CUcontext context;
    CUstream stream;
    CUevent done;
    sb_cuda *cuda;
    sb_cuda_function *empty;
} side;

static bool start_side(side *s, CUdevice device, sb_error *error)
{
    if (!CALL(error, cuCtxCreate_v2, &s->context, 0, device) ||
        !CALL(error, cuStreamCreate, &s->stream, CU_STREAM_NON_BLOCKING) ||
        !CALL(error, cuEventCreate, &s->done, CU_EVENT_DISABLE_TIMING))
        return false;
    s->cuda = sb_cuda_create(s->context, s->stream, error);
    sb_cuda_module *module =
        s->cuda ? sb_cuda_module_load(s->cuda, baselines_cu.fatbin, error) : NULL;
    s->empty = module ? sb_cuda_function_find(s->cuda, module, "empty", error) : NULL;
    return s->empty;
}

// The host enqueues a turn much sooner than the GPU runs one, so only the GPU's time counts.
static bool time_turns(const side sides[2], double *turn_us, sb_error *error)
{
    const VkExtent3D one = {1, 1, 1};
    const uint64_t no_surface = 0;
    const int64_t begin_ns = sb_clock_ns();
    for (int i = 0; i < 2 * TURN_COUNT; i++) {
        const side *s = &sides[i % 2];
        if (!CALL(error, cuCtxSetCurrent, s->context) ||
            !CALL(error, cuStreamWaitEvent, s->stream, sides[!(i % 2)].done, 0) ||
            !sb_cuda_launch(s->cuda, s->empty, one, one, SB_BLOB(no_surface), error) ||
            !CALL(error, cuEventRecord, s->done, s->stream))
            return false;
    }
    const bool ok = sb_cuda_drain(sides[1].cuda, 60 * SB_SECOND, error);
    *turn_us = (double)(sb_clock_ns() - begin_ns) / 1e3 / TURN_COUNT;
    return ok;
}

bool sb_bench_switches(sb_bench *bench, sb_error *error)
{
    if (!bench->engine->cuda)
        return true;
    side sides[2] = {0};
    CUdevice device;
    double samples_us[1 + SB_BENCH_MAX_ROUNDS]; // the first is a warm-up
    if (!load_cu(error))
        return false;
    bool ok = CALL(error, cuCtxGetDevice, &device) && start_side(&sides[0], device, error) &&
              start_side(&sides[1], device, error);
    for (uint32_t round = 0; ok && round <= bench->results->rounds; round++)
        ok = time_turns(sides, &samples_us[round], error);
    if (ok)
        bench->results->two_switches = sb_stat_of(samples_us + 1, bench->results->rounds);
    for (size_t i = 0; i < SB_COUNT(sides); i++) {
        sb_cuda_destroy(sides[i].cuda);
        if (sides[i].context)
            cu.cuCtxDestroy(sides[i].context);
    }
    cu.cuCtxSetCurrent(sb_bridge_describe(bench->engine->bridge)->cuda_context);
    return ok;
}

#else

bool sb_bench_switches(sb_bench *bench, sb_error *error)
{
    (void)bench, (void)error;
    return true;
}

#endif
