// The main thread's part of a batch: all that touches the GPU or the terminal. It holds the queue's
// lock except while it does something slow.
#include "app/convert/batch.h"

#include <stdlib.h>
#include <string.h>

#include "app/convert/gpu.h"
#include "app/convert/jpeg_batch.h"
#include "app/convert/queue.h"
#include "base/clock.h"
#include "base/process.h"

typedef struct batch {
    sb_convert_queue *queue;
    sb_convert_gpu gpu;
    sb_convert_report *report;
    uint32_t frames_in_flight;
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

static bool may_need_gpu(const sb_convert_slot *slot)
{
    return slot->stage <= SB_STAGE_GPU;
}

static bool needs_pinning(const sb_convert_slot *slot)
{
    return may_need_gpu(slot) && slot->job.error.status == SB_OK && slot->buffer &&
           !slot->buffer->claimed && (slot->stage == SB_STAGE_GPU || !slot->job.expected.is_copy);
}

static bool needs_pinning_now(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_GPU && needs_pinning(slot);
}

static bool is_ready_for_gpu(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_GPU && slot->parts_begun == 0 && slot->buffer->claimed;
}

static bool is_pinned_but_past_gpu(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_ENCODE && slot->buffer->claimed;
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

static bool submit(batch *b, sb_convert_slot *slot, sb_error *error)
{
    sb_error cause;
    const int64_t begin_ns = begin_slow_step(b, "submit");
    const bool prepared = sb_convert_gpu_prepare(&b->gpu, &slot->job.task, &cause);
    const bool ok =
        !prepared || sb_convert_gpu_submit(&b->gpu, &slot->job, slot->buffer->pinned, error);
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

// The job may still be decoding. If the device refuses it, that stops too.
static void pin(batch *b, sb_convert_slot *slot)
{
    sb_pool_buffer *buffer = slot->buffer;
    buffer->claimed = slot->held = true;
    // The images come first: if they are past the device's limits, nothing need be pinned.
    sb_error cause;
    const int64_t begin_ns = begin_slow_step(b, "pin");
    const bool prepared = sb_convert_gpu_prepare(&b->gpu, &slot->job.expected, &cause);
    if (prepared)
        buffer->pinned = sb_convert_gpu_pin(&b->gpu, buffer->memory, buffer->size_bytes, &cause);
    end_slow_step(b, begin_ns, &b->report->pin_ns);
    slot->held = false;
    if (!prepared) {
        buffer->claimed = false;
        fail_job(slot, &cause);
    } else if (!buffer->pinned) {
        b->report->why_not_pinned = cause;
    }
}

static void unpin(batch *b, sb_pool_buffer *buffer)
{
    const int64_t begin_ns = begin_slow_step(b, "unpin");
    sb_resource_destroy(buffer->pinned);
    end_slow_step(b, begin_ns, &b->report->unpin_ns);
    buffer->pinned = NULL;
    buffer->claimed = false;
}

// A pinned buffer that the GPU will not use again, or NULL.
static sb_pool_buffer *find_spent(sb_convert_queue *queue)
{
    sb_pool_buffer *idle = sb_pool_find_idle(&queue->pool, true);
    // If a job waits while a buffer is idle, the buffer is too small, and is in the way.
    if (!sb_convert_queue_is_draining(queue))
        return sb_convert_queue_first(queue, sb_convert_slot_waits_for_memory) ? idle : NULL;
    const sb_convert_slot *encoding = sb_convert_queue_first(queue, is_pinned_but_past_gpu);
    return encoding && !idle ? encoding->buffer : idle;
}

// `ok` and the result are as for sb_engine_destroy.
static bool stop_gpu(batch *b, bool ok, sb_error *error)
{
    sb_pool *pool = &b->queue->pool;
    // Only a batch that was cut short can have frames in flight, and its workers have stopped.
    const bool at_rest = sb_graph_come_to_rest(b->gpu.engine->graph);
    for (uint32_t i = 0; i < pool->max_count; i++) {
        if (pool->buffers[i].claimed) {
            unpin(b, &pool->buffers[i]);
            pool->buffers[i].claimed = !at_rest;
        }
    }
    const int64_t begin_ns = begin_slow_step(b, "stop GPU");
    ok = sb_convert_gpu_destroy(&b->gpu, ok, error);
    end_slow_step(b, begin_ns, &b->report->stop_gpu_ns);
    return ok;
}

// Until a worker has news, but briefly, as Ctrl-C and the progress bar are polled.
static void rest(sb_convert_queue *queue)
{
    sb_monitor_wait(queue->monitor, 50 * SB_MILLISECOND);
}

// Does the most urgent thing that there is to do with the GPU, or waits a little. Frames come
// first, as they give the workers work. Pinning overlaps a running frame if a decoded file waits.
static bool drive_gpu(batch *b, sb_error *error)
{
    sb_convert_queue *queue = b->queue;
    sb_convert_slot *ready = sb_convert_queue_first(queue, is_ready_for_gpu);
    sb_convert_slot *on_gpu = sb_convert_queue_first(queue, is_on_gpu);
    sb_convert_slot *waiting = sb_convert_queue_first(queue, needs_pinning_now);
    sb_convert_slot *unpinned = waiting ? waiting : sb_convert_queue_first(queue, needs_pinning);
    sb_pool_buffer *spent = find_spent(queue);
    if (ready && b->frames_in_flight < 2)
        return submit(b, ready, error);
    if (on_gpu &&
        (ready || !waiting || sb_graph_finished_frame(b->gpu.engine->graph) >= on_gpu->frame))
        return collect(b, on_gpu, error);
    if (unpinned)
        pin(b, unpinned);
    else if (spent)
        unpin(b, spent);
    else if (sb_convert_queue_is_draining(queue) && !sb_convert_queue_first(queue, may_need_gpu))
        return stop_gpu(b, true, error); // while the last files encode
    else
        rest(queue);
    return true;
}

static bool take_step(batch *b, sb_error *error)
{
    sb_convert_slot *over = sb_convert_queue_first(b->queue, is_over);
    bool ok = true;
    if (over)
        retire(b, over);
    else if (b->gpu.engine)
        ok = drive_gpu(b, error);
    else if (sb_convert_queue_first(b->queue, needs_pinning))
        ok = start_gpu(b, error); // only once a header has passed: a bad file needs no GPU
    else
        rest(b->queue);
    sb_convert_queue_advance(b->queue);
    return ok;
}

static bool run_on_cpu(const sb_convert_plan *plan, const bool *finished, sb_trace *trace,
                       sb_convert_report *report, sb_error *error)
{
    sb_convert_queue *queue = sb_convert_queue_create(plan, finished, trace, error);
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
    sb_monitor_lock(queue->monitor);
    for (sb_convert_slot *slot; (slot = sb_convert_queue_first(queue, is_over));)
        retire(&b, slot);
    if (b.gpu.engine)
        ok = stop_gpu(&b, ok, error);
    report->worker_count = queue->worker_count;
    for (int stage = 0; stage < SB_STAGE_COUNT; stage++)
        report->stage_ns[stage] += queue->busy_ns[stage];
    sb_monitor_unlock(queue->monitor);
    sb_convert_queue_destroy(queue);
    return ok;
}

bool sb_convert_batch_run(const sb_convert_plan *plan, sb_trace *trace, sb_convert_report *report,
                          sb_error *error)
{
    bool *finished = sb_allocate(plan->inputs.count, sizeof *finished, error);
    const bool ok = finished && sb_convert_jpeg_batch_run(plan, trace, report, finished, error) &&
                    run_on_cpu(plan, finished, trace, report, error);
    free(finished);
    return ok;
}
