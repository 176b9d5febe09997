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

static sb_events *work_of(const sb_nsys *nsys, uint32_t gpu_id)
{
    for (size_t i = 0; i < nsys->capture->gpus.count; i++)
        if (nsys->capture->gpus.items[i].id == gpu_id)
            return &nsys->capture->gpus.items[i].work;
    return NULL;
}

// A submission has a row, and so may each command buffer and dispatch inside it, all alike but for
// their times. Apart, they would count the work twice.
static bool merge_into_submission(sb_nsys *nsys, uint64_t key, const sb_nsys_work *work)
{
    const sb_events *events = work_of(nsys, work->gpu_id);
    const uint32_t index = sb_map_get(&nsys->workloads, key);
    if (!events || index >= events->count)
        return false;
    sb_event *submission = &events->items[index];
    if (!sb_period_ns(sb_period_clip(submission->period, work->event.period)) ||
        submission->name != work->event.name)
        return false;
    submission->period = sb_period_join(submission->period, work->event.period);
    return true;
}

static bool add_to_queue(sb_nsys *nsys, sb_nsys_work work)
{
    const uint32_t known = sb_map_get(&nsys->queue_numbers, work.lane_key);
    work.lane.queue = known == SB_NONE ? (uint32_t)nsys->queue_numbers.count : known;
    return sb_map_set(&nsys->queue_numbers, work.lane_key, work.lane.queue, nsys->error) &&
           sb_map_set(&nsys->queue_gpus, work.lane_key, work.gpu_id, nsys->error) &&
           sb_nsys_add_work(nsys, work);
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

    if (is_label || (uint32_t)key == 0)
        return add_to_queue(nsys, work);
    return merge_into_submission(nsys, key, &work) ||
           (add_to_queue(nsys, work) &&
            sb_map_set(&nsys->workloads, key, (uint32_t)work_of(nsys, work.gpu_id)->count - 1,
                       nsys->error));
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
            nsys->capture->untimed_submissions++;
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
