// The main thread's part of a batch: all that touches the GPU or the terminal. It holds the queue's
// lock except while it does something slow.
#include "app/convert/batch.h"

#include <string.h>

#include "app/convert/gpu.h"
#include "app/convert/queue.h"
#include "base/clock.h"
#include "base/process.h"
#include "passes/transfer.h"

typedef struct batch {
    sb_convert_queue *queue;
    sb_convert_gpu gpu;
    sb_convert_report *report;
    uint32_t frames_in_flight;
    bool pinning_failed; // so make do with the buffers that there are
    bool warned_of_area;
} batch;

static int64_t begin_slow_step(const batch *b, const char *name)
{
    sb_monitor_unlock(b->queue->monitor);
    sb_range_begin(b->queue->trace, name);
    return sb_clock_ns();
}

static void end_slow_step(const batch *b, int64_t begin_ns, int64_t *total_ns)
{
    *total_ns += sb_clock_ns() - begin_ns;
    sb_range_end(b->queue->trace);
    sb_monitor_lock(b->queue->monitor);
}

static bool is_any(const sb_convert_slot *slot)
{
    return slot->occupied;
}

static bool is_over(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_COUNT;
}

static bool will_need_staging(const sb_convert_slot *slot)
{
    return slot->job.error.status == SB_OK &&
           (slot->stage == SB_STAGE_DECODE || sb_convert_slot_waits_for_staging(slot));
}

static bool is_ready_for_gpu(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_GPU && slot->parts_begun == 0;
}

static bool is_on_gpu(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_GPU && slot->parts_begun > 0;
}

static void retire(batch *b, sb_convert_slot *slot)
{
    sb_convert_report_add(b->report, &slot->job);
    slot->occupied = false;
}

static bool start_gpu(batch *b, sb_error *error)
{
    const int64_t begin_ns = begin_slow_step(b, "start");
    const bool ok = sb_convert_gpu_init(&b->gpu, &b->queue->plan->options, b->queue->trace, error);
    end_slow_step(b, begin_ns, &b->report->start_gpu_ns);
    if (ok) {
        memcpy(b->report->device, b->gpu.engine->gpu->adapter.properties.deviceName,
               sizeof b->report->device);
        b->report->path = b->gpu.path;
    }
    return ok;
}

static void fail_job(sb_convert_slot *slot, sb_error *cause)
{
    sb_error_prefix(cause, "cannot convert %s", slot->job.plan->inputs.paths[slot->job.input]);
    sb_convert_slot_fail(slot, cause);
}

static void warn_if_slow(batch *b, const sb_convert_job *job)
{
    if (b->warned_of_area || job->cube.filter != SB_FILTER_AREA || job->panorama.width < 4096 ||
        b->gpu.engine->gpu->adapter.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
        return;
    b->warned_of_area = true;
    sb_convert_report_say(b->report, "with no GPU, the area filter can take minutes at this width; "
                                     "--filter bilinear is quick, but aliases");
}

static bool submit(batch *b, sb_convert_slot *slot, sb_error *error)
{
    warn_if_slow(b, &slot->job);
    sb_error cause;
    const int64_t begin_ns = begin_slow_step(b, "submit");
    const bool prepared = sb_convert_gpu_prepare(&b->gpu, &slot->job, &cause);
    const bool ok =
        !prepared || sb_convert_gpu_submit(&b->gpu, &slot->job, slot->staging->resource, error);
    end_slow_step(b, begin_ns, &b->report->stage_ns[SB_STAGE_GPU]);
    if (prepared) {
        slot->parts_begun++;
        slot->frame = sb_graph_frame(b->gpu.engine->graph);
        b->frames_in_flight++;
    } else {
        fail_job(slot, &cause);
    }
    return ok;
}

static bool collect(batch *b, sb_convert_slot *slot, sb_error *error)
{
    const int64_t begin_ns = begin_slow_step(b, "wait for GPU");
    const bool ok = sb_graph_wait(b->gpu.engine->graph, slot->frame, error);
    end_slow_step(b, begin_ns, &b->report->stage_ns[SB_STAGE_GPU]);
    slot->parts_done += ok;
    b->frames_in_flight--;
    return ok;
}

// Pinning is slow, so a job gets a new buffer only if none is large enough, in which case it is
// made while the job decodes, or if workers are idle for want of one. False if none was called for.
static bool pin(batch *b)
{
    sb_convert_queue *queue = b->queue;
    sb_convert_slot *slot = sb_convert_queue_first(queue, sb_convert_slot_waits_for_staging);
    const bool starved = slot && queue->busy_workers < queue->worker_count && !b->pinning_failed;
    if (!slot)
        slot = sb_convert_queue_first(queue, will_need_staging);
    if (!slot)
        return false;
    const size_t size_bytes = slot->job.staging_bytes;
    const bool can_wait = sb_pool_find(&queue->staging, size_bytes) != NULL;
    sb_pool_buffer *place =
        starved || !can_wait ? sb_pool_make_room(&queue->staging, size_bytes) : NULL;
    if (!place)
        return false;

    // The images come first: if they are past the device's limits, that is the error to give.
    sb_error cause;
    const int64_t begin_ns = begin_slow_step(b, "allocate");
    sb_resource *staging =
        sb_convert_gpu_prepare(&b->gpu, &slot->job, &cause)
            ? sb_staging_create(b->gpu.engine->graph, "staging", size_bytes, 1, &cause)
            : NULL;
    end_slow_step(b, begin_ns, &b->report->allocate_ns);
    if (staging)
        *place = (sb_pool_buffer){sb_resource_mapped(staging, 0), size_bytes, staging};
    else if (can_wait)
        b->pinning_failed = true;
    else
        fail_job(slot, &cause);
    return true;
}

// Until a worker has news, but briefly, as Ctrl-C and the progress bar are polled.
static bool rest(sb_convert_queue *queue)
{
    sb_monitor_wait(queue->monitor, 50 * SB_MILLISECOND);
    return true;
}

// Does the most urgent thing that there is to do, or waits a little.
static bool take_step(batch *b, sb_error *error)
{
    sb_convert_queue *queue = b->queue;
    sb_convert_slot *over = sb_convert_queue_first(queue, is_over);
    sb_convert_slot *ready = sb_convert_queue_first(queue, is_ready_for_gpu);
    sb_convert_slot *on_gpu = sb_convert_queue_first(queue, is_on_gpu);
    bool ok = true;
    if (over) {
        retire(b, over);
    } else if (!b->gpu.engine) {
        // Only once a header has passed, so that a bad file is refused without a GPU.
        if (!sb_convert_queue_first(queue, will_need_staging))
            return rest(queue);
        ok = start_gpu(b, error);
    } else if (ready && b->frames_in_flight < 2) {
        ok = submit(b, ready, error);
    } else if (on_gpu) {
        ok = collect(b, on_gpu, error);
    } else if (!pin(b)) {
        return rest(queue);
    }
    sb_convert_queue_advance(queue);
    return ok;
}

bool sb_convert_batch_run(const sb_convert_plan *plan, sb_trace *trace, sb_convert_report *report,
                          sb_error *error)
{
    sb_convert_queue *queue = sb_convert_queue_create(plan, trace, error);
    if (!queue)
        return false;
    batch b = {.queue = queue, .report = report};
    bool ok = true;
    sb_monitor_lock(queue->monitor);
    while (ok && sb_convert_queue_first(queue, is_any)) {
        sb_convert_report_progress(report);
        ok = sb_check_interrupt(error) && take_step(&b, error);
    }
    sb_monitor_unlock(queue->monitor);

    // A batch that was cut short may have finished more files while it stopped.
    sb_convert_queue_stop(queue);
    for (sb_convert_slot *slot; (slot = sb_convert_queue_first(queue, is_over));)
        retire(&b, slot);
    report->worker_count = queue->worker_count;
    for (int stage = 0; stage < SB_STAGE_COUNT; stage++)
        report->stage_ns[stage] += queue->busy_ns[stage];

    const int64_t begin_ns = sb_clock_ns();
    sb_range_begin(trace, "stop GPU");
    sb_convert_queue_destroy(queue);
    ok = sb_convert_gpu_destroy(&b.gpu, ok, error);
    sb_range_end(trace);
    report->stop_gpu_ns = sb_clock_ns() - begin_ns;
    return ok;
}
