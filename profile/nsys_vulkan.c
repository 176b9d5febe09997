// Vulkan's tables of an Nsight Systems export, and the time that they fail to account for: nsys
// may give a submission no workload, or one a nanosecond long, though the GPU was busy with it.
#include <stdlib.h>
#include <string.h>

#include "profile/nsys.h"

static bool read_call(sb_nsys *nsys, sqlite3_stmt *row)
{
    const char *name = sb_capture_text(nsys->capture, sb_nsys_string(nsys, row, SB_NSYS_NAME));
    sb_nsys_queue_call call = {.queue = sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_QUEUE)};
    // The table also holds notes, such as "Vulkan profiling started".
    if (strncmp(name, "vk", 2) != 0 || !sb_nsys_period(row, &call.period))
        return true;
    if (!sb_nsys_add_call(nsys, row, &nsys->api_calls[SB_API_VULKAN]))
        return false;

    if (strcmp(name, "vkQueueWaitIdle") == 0)
        call.kind = SB_NSYS_DRAIN_QUEUE;
    else if (strcmp(name, "vkDeviceWaitIdle") == 0)
        call.kind = SB_NSYS_DRAIN_DEVICE;
    else if (strncmp(name, "vkQueueSubmit", 13) != 0)
        return true;
    else if (!sb_map_set(&nsys->submissions, sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_CORRELATION),
                         (uint32_t)nsys->queue_calls.count, nsys->error))
        return false;
    return sb_array_add(&nsys->queue_calls, call, nsys->error);
}

static void note_timed(sb_nsys *nsys, uint64_t key, sb_period period)
{
    const uint32_t index = sb_map_get(&nsys->submissions, key);
    if (index == SB_NONE)
        return;
    sb_nsys_queue_call *call = &nsys->queue_calls.items[index];
    call->work_begin_ns =
        call->is_timed ? SB_MIN(call->work_begin_ns, period.begin_ns) : period.begin_ns;
    call->is_timed = true;
}

static bool read_workload(sb_nsys *nsys, sqlite3_stmt *row)
{
    const uint64_t key = sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_CORRELATION);
    // A label's correlation id is that of the call that recorded it.
    const uint32_t call = sb_map_get(&nsys->submissions, key) == SB_NONE
                              ? SB_NONE
                              : sb_map_get(&nsys->api_calls[SB_API_VULKAN], key);
    sb_period period;
    if (!sb_nsys_period(row, &period))
        return true;
    if (sb_period_ns(period) > 1)
        note_timed(nsys, key, period);
    return sb_map_set(&nsys->queue_gpus, sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_QUEUE),
                      sb_nsys_workload_gpu(nsys, row), nsys->error) &&
           sb_nsys_add_workload(nsys, row, SB_API_VULKAN, call);
}

// Work with no time may have run from its submission until its queue is known to be past it: when
// later work there begins, or a wait for the queue or the device returns. Which submission a fence
// or a semaphore stands for is not in the export.
static bool find_unaccounted(sb_nsys *nsys)
{
    sb_nsys_queue_call *calls = nsys->queue_calls.items;
    qsort(calls, nsys->queue_calls.count, sizeof *calls, sb_compare_periods);
    int64_t all_past_ns = sb_nsys_end_ns(nsys);
    sb_map proofs = {0}; // a queue to its next call that shows how far it has come
    bool ok = true;
    for (uint32_t i = (uint32_t)nsys->queue_calls.count; ok && i-- > 0;) {
        if (calls[i].kind == SB_NSYS_DRAIN_DEVICE) {
            all_past_ns = calls[i].period.end_ns;
        } else if (calls[i].kind == SB_NSYS_DRAIN_QUEUE || calls[i].is_timed) {
            ok = sb_map_set(&proofs, calls[i].queue, i, nsys->error);
        } else {
            nsys->capture->untimed_submissions++;
            sb_period period = {calls[i].period.begin_ns, all_past_ns};
            const uint32_t next = sb_map_get(&proofs, calls[i].queue);
            if (next != SB_NONE)
                period.end_ns =
                    SB_MIN(all_past_ns, calls[next].is_timed ? calls[next].work_begin_ns
                                                             : calls[next].period.end_ns);
            ok = sb_nsys_add_unaccounted(nsys, sb_map_get(&nsys->queue_gpus, calls[i].queue),
                                         period);
        }
    }
    sb_map_free(&proofs);
    return ok;
}

bool sb_nsys_read_vulkan(sb_nsys *nsys)
{
    return sb_nsys_read_table(nsys, "VULKAN_API",
                              "start end globalTid correlationId nameId contextId", read_call) &&
           sb_nsys_read_table(nsys, "VULKAN_WORKLOAD",
                              "start end globalTid correlationId nameId contextId gpu textId",
                              read_workload) &&
           (nsys->queue_calls.count == 0 || find_unaccounted(nsys));
}
