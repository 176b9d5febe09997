// Vulkan's tables of an Nsight Systems export, and the time that they fail to account for: nsys
// may give a submission no workload, or one a nanosecond long, though the GPU was busy with it.
#include <stdlib.h>
#include <string.h>

#include "profile/nsys.h"

enum {
    PROCESS = 2,
    CORRELATION,
    NAME,
    QUEUE,
    GPU,
    LABEL
};

static bool read_call(sb_nsys *nsys, sqlite3_stmt *row)
{
    const char *name = sb_capture_text(nsys->capture, sb_nsys_string(nsys, row, NAME));
    sb_nsys_queue_call call = {.queue = sb_nsys_key(row, PROCESS, QUEUE)};
    // The table also holds notes, such as "Vulkan profiling started".
    if (strncmp(name, "vk", 2) != 0 || !sb_nsys_period(row, &call.period))
        return true;
    if (!sb_nsys_add_call(nsys, row, &nsys->vulkan_calls))
        return false;

    if (strcmp(name, "vkQueueWaitIdle") == 0)
        call.kind = SB_NSYS_DRAIN_QUEUE;
    else if (strcmp(name, "vkDeviceWaitIdle") == 0)
        call.kind = SB_NSYS_DRAIN_DEVICE;
    else if (strncmp(name, "vkQueueSubmit", 13) != 0)
        return true;
    else if (!sb_map_set(&nsys->submissions, sb_nsys_key(row, PROCESS, CORRELATION),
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

// A submission and its command buffer may each have a row, which would count the work twice.
static bool merge_with_last(sb_nsys *nsys, const sb_nsys_work *work)
{
    for (size_t i = 0; i < nsys->capture->gpus.count; i++) {
        const sb_capture_gpu *gpu = &nsys->capture->gpus.items[i];
        if (gpu->id != work->gpu_id || gpu->work.count == 0)
            continue;
        sb_event *last = &gpu->work.items[gpu->work.count - 1];
        if (last->name != work->event.name ||
            !sb_period_ns(sb_period_clip(last->period, work->event.period)))
            return false;
        last->period = sb_period_join(last->period, work->event.period);
        return true;
    }
    return false;
}

static bool read_workload(sb_nsys *nsys, sqlite3_stmt *row)
{
    const uint64_t key = sb_nsys_key(row, PROCESS, CORRELATION);
    const sb_name label = sb_nsys_string(nsys, row, LABEL);
    const bool is_label = label != nsys->no_name;
    sb_nsys_work work = {
        .event = {.name = is_label ? label : sb_nsys_string(nsys, row, NAME)},
        .gpu_id =
            nsys->gpus.count == 1 ? nsys->gpus.items[0].id : (uint32_t)sqlite3_column_int(row, GPU),
        // A label's correlation id is that of the call that recorded it.
        .call = sb_map_get(&nsys->submissions, key) == SB_NONE
                    ? SB_NONE
                    : sb_map_get(&nsys->vulkan_calls, key),
        .lane = {.kind = is_label ? SB_LANE_LABELS : SB_LANE_COMPUTE, .is_vulkan = true},
        .lane_name = is_label ? "Vulkan labels" : "Vulkan queue",
        .lane_key = sb_nsys_key(row, PROCESS, QUEUE),
        .is_numbered = true,
    };
    if (!sb_nsys_period(row, &work.event.period))
        return true;
    if (sb_period_ns(work.event.period) > 1)
        note_timed(nsys, key, work.event.period);
    else if (!is_label &&
             !sb_names_add(&nsys->capture->names, "(not timed)", &work.event.name, nsys->error))
        return false;

    const bool is_same_submission = !is_label && (uint32_t)key && key == nsys->last_workload;
    nsys->last_workload = is_label ? 0 : key;
    return (is_same_submission && merge_with_last(nsys, &work)) ||
           (sb_map_set(&nsys->queue_gpus, work.lane_key, work.gpu_id, nsys->error) &&
            sb_nsys_add_work(nsys, work));
}

// With SB_NONE for `gpu_id`, any GPU may have done the work.
static bool add_unaccounted(sb_nsys *nsys, uint32_t gpu_id, sb_period period)
{
    for (size_t i = 0; i < nsys->capture->gpus.count; i++) {
        sb_capture_gpu *gpu = &nsys->capture->gpus.items[i];
        if ((gpu_id == SB_NONE || gpu_id == gpu->id) && sb_period_ns(period) &&
            !sb_array_add(&gpu->unaccounted, period, nsys->error))
            return false;
    }
    return true;
}

static int64_t last_end_ns(const sb_events *events, int64_t end_ns)
{
    for (size_t i = 0; i < events->count; i++)
        end_ns = SB_MAX(end_ns, events->items[i].period.end_ns);
    return end_ns;
}

static int64_t capture_end_ns(const sb_capture *capture)
{
    int64_t end_ns = last_end_ns(&capture->ranges, last_end_ns(&capture->calls, -SB_TIME_LIMIT_NS));
    for (size_t i = 0; i < capture->gpus.count; i++)
        end_ns = last_end_ns(&capture->gpus.items[i].work, end_ns);
    return end_ns;
}

// Work with no time may have run from its submission until its queue is known to be past it: when
// later work there begins, or a wait for the queue or the device returns. Which submission a fence
// or a semaphore stands for is not in the export.
static bool find_unaccounted(sb_nsys *nsys)
{
    sb_nsys_queue_call *calls = nsys->queue_calls.items;
    qsort(calls, nsys->queue_calls.count, sizeof *calls, sb_compare_periods);
    int64_t all_past_ns = capture_end_ns(nsys->capture);
    sb_map proofs = {0}; // a queue to its next call that shows how far it has come
    bool ok = true;
    for (uint32_t i = (uint32_t)nsys->queue_calls.count; ok && i-- > 0;) {
        if (calls[i].kind == SB_NSYS_DRAIN_DEVICE) {
            all_past_ns = calls[i].period.end_ns;
        } else if (calls[i].kind == SB_NSYS_DRAIN_QUEUE || calls[i].is_timed) {
            ok = sb_map_set(&proofs, calls[i].queue, i, nsys->error);
        } else {
            sb_period period = {calls[i].period.begin_ns, all_past_ns};
            const uint32_t next = sb_map_get(&proofs, calls[i].queue);
            if (next != SB_NONE)
                period.end_ns =
                    SB_MIN(all_past_ns, calls[next].is_timed ? calls[next].work_begin_ns
                                                             : calls[next].period.end_ns);
            ok = add_unaccounted(nsys, sb_map_get(&nsys->queue_gpus, calls[i].queue), period);
        }
    }
    sb_map_free(&proofs);
    return ok;
}

// CUDA waits on another API's semaphore, and that API was not traced: any gap may be its work.
static bool find_untraced_api(sb_nsys *nsys)
{
    const sb_capture *capture = nsys->capture;
    sb_period period = {SB_TIME_LIMIT_NS, capture_end_ns(capture)};
    const char *const functions[] = {"cuWaitExternalSemaphoresAsync",
                                     "cudaWaitExternalSemaphoresAsync",
                                     "cudaWaitExternalSemaphoresAsync_v2"};
    for (size_t f = 0; f < SB_COUNT(functions); f++) {
        sb_name name;
        if (sb_names_find(&capture->names, functions[f], &name))
            for (size_t i = 0; i < capture->calls.count; i++)
                if (capture->calls.items[i].name == name)
                    period.begin_ns =
                        SB_MIN(period.begin_ns, capture->calls.items[i].period.begin_ns);
    }
    return add_unaccounted(nsys, SB_NONE, period);
}

bool sb_nsys_read_vulkan(sb_nsys *nsys)
{
    if (!sb_nsys_read_table(nsys, "VULKAN_API",
                            "start end globalTid correlationId nameId contextId", read_call) ||
        !sb_nsys_read_table(nsys, "VULKAN_WORKLOAD",
                            "start end globalTid correlationId nameId contextId gpu textId",
                            read_workload))
        return false;
    if (nsys->queue_calls.count)
        return find_unaccounted(nsys);
    return nsys->queue_gpus.count || find_untraced_api(nsys);
}
