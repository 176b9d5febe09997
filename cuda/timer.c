// CUDA's events give only differences. One event beside a kernel that reads the GPU's clock
// anchors them all.
#include "cuda/timer.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "cuda/driver.h"
#include "cuda/kernel.h"
#include "cuda/memory.h"

extern const sb_cuda_code clock_cu;

struct sb_cuda_timer {
    sb_cuda *cuda;
    CUevent anchor;
    int64_t anchor_ns;
    uint32_t count;
    CUevent events[];
};

static bool record(sb_cuda *cuda, CUevent *event, sb_error *error)
{
    return (*event || SB_CU(error, &cuda->driver, cuEventCreate, event, CU_EVENT_DEFAULT)) &&
           SB_CU(error, &cuda->driver, cuEventRecord, *event, cuda->stream);
}

// Reads the clock just before and just after the anchor. The first rounds pay for loading the
// kernel, and any may be interrupted, so this repeats until the two readings are close.
static bool bracket_anchor(sb_cuda_timer *timer, sb_cuda_function *read_clock, int64_t times_ns[2],
                           sb_error *error)
{
    sb_cuda *cuda = timer->cuda;
    const VkExtent3D one = {1, 1, 1};
    int64_t *before = &times_ns[0], *after = &times_ns[1];
    for (int round = 0; round < 16; round++) {
        if (!sb_cuda_launch(cuda, read_clock, one, one, SB_BLOB(before), error) ||
            !record(cuda, &timer->anchor, error) ||
            !sb_cuda_launch(cuda, read_clock, one, one, SB_BLOB(after), error) ||
            !sb_cuda_drain(cuda, 4 * SB_SECOND, error))
            return false;
        if (*after - *before < 8 * SB_MICROSECOND)
            break;
    }
    timer->anchor_ns = *before + (*after - *before) / 2;
    return true;
}

static bool set_anchor(sb_cuda_timer *timer, sb_error *error)
{
    sb_cuda *cuda = timer->cuda;
    sb_cuda_module *module = sb_cuda_module_load(cuda, clock_cu.fatbin, error);
    sb_cuda_function *read_clock =
        module ? sb_cuda_function_find(cuda, module, "read_clock", error) : NULL;
    int64_t *times_ns =
        read_clock ? sb_cuda_allocate(cuda, SB_CUDA_PINNED, 2 * sizeof *times_ns, error) : NULL;
    const bool ok = times_ns && bracket_anchor(timer, read_clock, times_ns, error);
    sb_cuda_free(cuda, SB_CUDA_PINNED, times_ns);
    sb_cuda_module_unload(cuda, module);
    return ok;
}

sb_cuda_timer *sb_cuda_timer_create(sb_cuda *cuda, uint32_t count, sb_error *error)
{
    sb_cuda_timer *timer = sb_allocate(1, sizeof *timer + count * sizeof(CUevent), error);
    if (!timer)
        return NULL;
    timer->cuda = cuda;
    timer->count = count;
    if (set_anchor(timer, error))
        return timer;
    sb_cuda_timer_destroy(timer);
    return NULL;
}

void sb_cuda_timer_destroy(sb_cuda_timer *timer)
{
    if (timer && !timer->cuda->stuck) {
        for (uint32_t i = 0; i < timer->count; i++)
            if (timer->events[i])
                timer->cuda->driver.cuEventDestroy(timer->events[i]);
        if (timer->anchor)
            timer->cuda->driver.cuEventDestroy(timer->anchor);
    }
    free(timer);
}

bool sb_cuda_timer_write(sb_cuda_timer *timer, uint32_t index, sb_error *error)
{
    return record(timer->cuda, &timer->events[index], error);
}

bool sb_cuda_timer_take(sb_cuda_timer *timer, uint32_t index, int64_t *time_ns, sb_error *error)
{
    CUevent event = timer->events[index];
    float elapsed_ms;
    // Vulkan can see the stream's signal a moment before the driver sees the event that preceded
    // it.
    if (!SB_CU(error, &timer->cuda->driver, cuEventSynchronize, event) ||
        !SB_CU(error, &timer->cuda->driver, cuEventElapsedTime, &elapsed_ms, timer->anchor, event))
        return false;
    *time_ns = timer->anchor_ns + llround((double)elapsed_ms * 1e6);

    // A float of milliseconds is good to a microsecond for only ten seconds: move the anchor up.
    if (elapsed_ms > 100) {
        timer->events[index] = timer->anchor;
        timer->anchor = event;
        timer->anchor_ns = *time_ns;
    }
    return true;
}
