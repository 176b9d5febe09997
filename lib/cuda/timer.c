// CUDA's events give only differences. One event beside a kernel that reads the GPU's clock
// anchors them all.
#include "cuda/timer.h"

#include <stdlib.h>

#include "cuda/driver.h"
#include "cuda/kernel.h"

// %globaltimer is the clock of Vulkan's timestamps too, in nanoseconds.
static const char clock_ptx[] = ".version 6.3\n"
                                ".target sm_60\n"
                                ".address_size 64\n"
                                ".visible .entry read_clock(.param .u64 result)\n"
                                "{\n"
                                "    .reg .b64 address, now;\n"
                                "    ld.param.u64 address, [result];\n"
                                "    mov.u64 now, %globaltimer;\n"
                                "    st.u64 [address], now;\n"
                                "    ret;\n"
                                "}\n";

struct sb_timer {
    sb_stream *stream;
    CUevent anchor;
    int64_t anchor_ns;
    uint32_t count;
    CUevent events[];
};

static bool record(sb_stream *stream, CUevent *event, sb_error *error)
{
    return (*event || SB_CU(error, &stream->driver, cuEventCreate, event, CU_EVENT_DEFAULT)) &&
           SB_CU(error, &stream->driver, cuEventRecord, *event, stream->handle);
}

// Reads the clock just before and just after the anchor. The first rounds pay for loading the
// kernel, and any may be interrupted, so this repeats until the two readings are close.
static bool bracket_anchor(sb_timer *timer, sb_function *read_clock, int64_t times_ns[2],
                           sb_error *error)
{
    sb_stream *stream = timer->stream;
    const sb_kernel one = {.threads = {1, 1, 1}};
    int64_t *before = &times_ns[0], *after = &times_ns[1];
    for (int round = 0; round < 16; round++) {
        if (!sb_stream_launch(stream, read_clock, &one, one.threads, SB_BLOB(before), error) ||
            !record(stream, &timer->anchor, error) ||
            !sb_stream_launch(stream, read_clock, &one, one.threads, SB_BLOB(after), error) ||
            !SB_CU(error, &stream->driver, cuStreamSynchronize, stream->handle))
            return false;
        if (*after - *before < 8000)
            break;
    }
    timer->anchor_ns = *before + (*after - *before) / 2;
    return true;
}

static bool set_anchor(sb_timer *timer, sb_error *error)
{
    sb_stream *stream = timer->stream;
    if (!sb_stream_enter(stream, error))
        return false;
    sb_module *module = sb_module_load(stream, NULL, clock_ptx, error);
    sb_function *read_clock = module ? sb_module_find(stream, module, "read_clock", error) : NULL;
    void *pinned = NULL;
    const bool ok = read_clock &&
                    SB_CU(error, &stream->driver, cuMemHostAlloc, &pinned, 2 * sizeof(int64_t),
                          CU_MEMHOSTALLOC_DEVICEMAP) &&
                    bracket_anchor(timer, read_clock, pinned, error);
    if (pinned)
        stream->driver.cuMemFreeHost(pinned);
    sb_stream_leave(stream);
    sb_module_unload(stream, module);
    return ok;
}

sb_timer *sb_timer_create(sb_stream *stream, uint32_t count, sb_error *error)
{
    sb_timer *timer = sb_calloc(1, sizeof *timer + count * sizeof(CUevent), error);
    if (!timer)
        return NULL;
    timer->stream = stream;
    timer->count = count;
    if (set_anchor(timer, error))
        return timer;
    sb_timer_destroy(timer);
    return NULL;
}

void sb_timer_destroy(sb_timer *timer)
{
    if (timer && !timer->stream->abandoned && sb_stream_enter(timer->stream, &(sb_error){0})) {
        for (uint32_t i = 0; i < timer->count; i++)
            if (timer->events[i])
                timer->stream->driver.cuEventDestroy(timer->events[i]);
        if (timer->anchor)
            timer->stream->driver.cuEventDestroy(timer->anchor);
        sb_stream_leave(timer->stream);
    }
    free(timer);
}

bool sb_timer_write(sb_timer *timer, uint32_t index, sb_error *error)
{
    return record(timer->stream, &timer->events[index], error);
}

static bool take(sb_timer *timer, uint32_t index, int64_t *time_ns, sb_error *error)
{
    const sb_cuda_driver *cu = &timer->stream->driver;
    CUevent event = timer->events[index];
    float elapsed_ms;
    // Vulkan can see the stream's signal a moment before the driver sees the event before it.
    if (!SB_CU(error, cu, cuEventSynchronize, event) ||
        !SB_CU(error, cu, cuEventElapsedTime, &elapsed_ms, timer->anchor, event))
        return false;
    *time_ns = timer->anchor_ns + (int64_t)((double)elapsed_ms * 1e6 + 0.5);

    // A float of milliseconds is good to a microsecond for only ten seconds: move the anchor up.
    if (elapsed_ms > 100) {
        timer->events[index] = timer->anchor;
        timer->anchor = event;
        timer->anchor_ns = *time_ns;
    }
    return true;
}

bool sb_timer_take(sb_timer *timer, uint32_t first, uint32_t count, int64_t *times_ns,
                   sb_error *error)
{
    if (!sb_stream_enter(timer->stream, error))
        return false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = take(timer, first + i, &times_ns[i], error);
    sb_stream_leave(timer->stream);
    return ok;
}
