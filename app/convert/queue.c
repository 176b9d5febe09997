#include "app/convert/queue.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"

static const uint64_t max_budget_bytes = UINT64_C(4608) << 20;
// A thread takes a stack, a heap of its own and the working memory of a codec.
static const uint64_t min_bytes_per_worker = 256 << 20;

uint64_t sb_convert_memory_budget(void)
{
    return SB_MIN(max_budget_bytes, sb_memory_bytes() / 4);
}

sb_convert_slot *sb_convert_queue_first(sb_convert_queue *queue,
                                        bool (*wanted)(const sb_convert_slot *slot))
{
    sb_convert_slot *first = NULL;
    for (sb_convert_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++)
        if (slot->occupied && wanted(slot) && (!first || slot->job.input < first->job.input))
            first = slot;
    return first;
}

void sb_convert_slot_fail(sb_convert_slot *slot, const sb_error *cause)
{
    if (slot->job.error.status == SB_OK)
        slot->job.error = *cause;
    slot->cancelled = true;
}

static void enter_stage(sb_convert_slot *slot, sb_convert_stage stage)
{
    slot->stage = stage;
    slot->parts_begun = slot->parts_done = 0;
    slot->part_count = stage == SB_STAGE_DECODE ? 0 : sb_convert_job_parts(&slot->job, stage);
    if (slot->buffer)
        slot->buffer->working_bytes = 0; // only decoding takes them
    if (stage == SB_STAGE_COUNT && slot->buffer) {
        slot->buffer->lent = false;
        slot->buffer = NULL;
    }
}

static void admit(sb_convert_queue *queue, sb_convert_slot *slot, size_t input, bool alone)
{
    *slot = (sb_convert_slot){true, {.plan = queue->plan, .input = input}, .alone = alone};
    enter_stage(slot, SB_STAGE_INSPECT);
}

static void move_on(sb_convert_queue *queue, sb_convert_slot *slot)
{
    if (slot->stage == SB_STAGE_COUNT || slot->parts_done < slot->parts_begun || slot->held)
        return;
    if (slot->job.error.status != SB_OK || slot->job.skipped)
        enter_stage(slot, SB_STAGE_COUNT);
    else if (slot->part_count > 0 && slot->parts_done == slot->part_count)
        enter_stage(slot, sb_convert_job_next_stage(&slot->job, slot->stage));
    // What a codec or the driver needs is outside the budget, and other files may have had it.
    if (slot->job.error.status == SB_ERROR_OUT_OF_MEMORY && !slot->alone &&
        queue->plan->inputs.count > 1)
        admit(queue, slot, slot->job.input, true);
}

// False if the job has to wait.
static bool lend_memory(sb_convert_queue *queue, sb_convert_slot *slot)
{
    sb_convert_job *job = &slot->job;
    if (!sb_pool_lend(&queue->pool, job->memory_bytes, job->source.working_bytes, slot->alone,
                      &slot->buffer, &job->error)) {
        sb_error_prefix(&job->error, "cannot convert %s", queue->plan->inputs.paths[job->input]);
        move_on(queue, slot);
        return true;
    }
    if (!slot->buffer)
        return false;
    job->memory = slot->buffer->memory;
    slot->part_count = sb_convert_job_parts(job, slot->stage);
    return true;
}

bool sb_convert_slot_waits_for_memory(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_DECODE && slot->part_count == 0;
}

static bool will_want_memory(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_INSPECT || sb_convert_slot_waits_for_memory(slot);
}

bool sb_convert_queue_is_draining(sb_convert_queue *queue)
{
    return queue->next_input == queue->plan->inputs.count &&
           !sb_convert_queue_first(queue, will_want_memory);
}

void sb_convert_queue_advance(sb_convert_queue *queue)
{
    for (sb_convert_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++) {
        while (queue->next_input < queue->plan->inputs.count && queue->finished[queue->next_input])
            queue->next_input++;
        if (slot->occupied)
            move_on(queue, slot);
        else if (queue->next_input < queue->plan->inputs.count)
            admit(queue, slot, queue->next_input++, false);
    }
    // Memory is lent in order, so that small files cannot keep a large one waiting.
    sb_convert_slot *slot;
    do
        slot = sb_convert_queue_first(queue, sb_convert_slot_waits_for_memory);
    while (slot && lend_memory(queue, slot));
    sb_monitor_notify_all(queue->monitor);
}

static bool has_part_for_worker(const sb_convert_slot *slot)
{
    return slot->stage != SB_STAGE_GPU && slot->stage != SB_STAGE_COUNT &&
           slot->parts_begun < slot->part_count && slot->job.error.status == SB_OK;
}

static bool has_part_to_read(const sb_convert_slot *slot)
{
    return slot->stage < SB_STAGE_GPU && has_part_for_worker(slot);
}

static bool has_part_to_write(const sb_convert_slot *slot)
{
    return slot->stage == SB_STAGE_ENCODE && has_part_for_worker(slot);
}

// Reading comes first, as far as the pool allows. A decode cannot be split, so a batch that ended
// on one would leave cores idle; this way it ends on encodes, during which the GPU can stop.
static sb_convert_slot *most_urgent(sb_convert_queue *queue, bool is_spare)
{
    sb_convert_slot *slot = is_spare ? NULL : sb_convert_queue_first(queue, has_part_to_read);
    return slot ? slot : sb_convert_queue_first(queue, has_part_to_write);
}

static void run_part(sb_convert_queue *queue, sb_convert_slot *slot)
{
    const sb_convert_stage stage = slot->stage;
    const uint32_t part = slot->parts_begun++;
    // An encoder with threads of its own shares the cores with those that may run beside it.
    const size_t files_left = queue->plan->inputs.count - slot->job.input;
    const size_t rivals =
        SB_CLAMP(sb_pool_lent_count(&queue->pool), 1, files_left) * slot->part_count;
    const uint32_t thread_count = (uint32_t)SB_DIVIDE_UP(sb_core_count(), rivals);
    sb_monitor_unlock(queue->monitor);

    const int64_t begin_ns = sb_clock_ns();
    sb_range_begin(queue->trace, sb_convert_stage_names[stage]);
    sb_error error;
    sb_cancel_on(&slot->cancelled);
    const bool ok = sb_convert_job_run(&slot->job, stage, part, thread_count, &error);
    sb_cancel_on(NULL);
    sb_range_end(queue->trace);
    const int64_t duration_ns = sb_clock_ns() - begin_ns;

    sb_monitor_lock(queue->monitor);
    queue->busy_ns[stage] += duration_ns;
    slot->parts_done++;
    if (!ok)
        sb_convert_slot_fail(slot, &error);
    sb_convert_queue_advance(queue);
}

// Freeing gigabytes takes a while, so the workers share it out while the last files finish.
static bool free_spare_memory(sb_convert_queue *queue)
{
    sb_pool_buffer *spare =
        sb_convert_queue_is_draining(queue) ? sb_pool_find_idle(&queue->pool, false) : NULL;
    if (!spare)
        return false;
    void *memory = sb_pool_remove(spare);
    sb_monitor_unlock(queue->monitor);
    free(memory);
    sb_monitor_lock(queue->monitor);
    return true;
}

static void work(void *data)
{
    sb_convert_queue *queue = data;
    sb_monitor_lock(queue->monitor);
    char name[32];
    const bool is_spare = ++queue->started_threads > queue->worker_count;
    snprintf(name, sizeof name, "worker %u", queue->started_threads);
    sb_trace_name_thread(queue->trace, name);
    while (!queue->stopping && !sb_interrupted()) {
        if (free_spare_memory(queue))
            continue;
        sb_convert_slot *slot = most_urgent(queue, is_spare);
        if (slot)
            run_part(queue, slot);
        else
            sb_monitor_wait(queue->monitor, SB_SECOND);
    }
    sb_monitor_unlock(queue->monitor);
}

sb_convert_queue *sb_convert_queue_create(const sb_convert_plan *plan, const bool *finished,
                                          sb_trace *trace, sb_error *error)
{
    sb_convert_queue *queue = sb_allocate(1, sizeof *queue, error);
    if (!queue)
        return NULL;
    const uint64_t memory_bytes = sb_memory_bytes();
    const uint32_t cores = SB_MIN(sb_core_count(), SB_CONVERT_MAX_WORKERS);
    const uint32_t workers = (uint32_t)SB_CLAMP(memory_bytes / min_bytes_per_worker, 1, cores);
    queue->plan = plan;
    queue->finished = finished;
    queue->trace = trace;
    queue->worker_count = workers;
    queue->slot_count = 2 * workers + 2;
    // Two buffers keep a worker decoding for about as long as a GPU takes to start.
    queue->pool = (sb_pool){.max_count = 2 * workers, .budget_bytes = sb_convert_memory_budget()};
    queue->monitor = sb_monitor_create(error);
    if (!queue->monitor)
        goto error;
    sb_convert_queue_advance(queue);
    // Under a limit on threads, those that start do all the work.
    for (uint32_t i = 0; i < workers + SB_DIVIDE_UP(workers, 2); i++)
        queue->threads[i] = sb_thread_start("convert worker", work, queue, error);
    if (queue->threads[0])
        return queue;

error:
    sb_convert_queue_destroy(queue);
    return NULL;
}

void sb_convert_queue_stop(sb_convert_queue *queue)
{
    sb_monitor_lock(queue->monitor);
    queue->stopping = true;
    for (uint32_t i = 0; i < queue->slot_count; i++)
        if (queue->slots[i].stage < SB_STAGE_GPU)
            queue->slots[i].cancelled = true;
    sb_monitor_notify_all(queue->monitor);
    sb_monitor_unlock(queue->monitor);
    for (uint32_t i = 0; i < SB_COUNT(queue->threads); i++) {
        sb_thread_join(queue->threads[i]);
        queue->threads[i] = NULL;
    }
}

void sb_convert_queue_destroy(sb_convert_queue *queue)
{
    if (!queue)
        return;
    if (queue->monitor)
        sb_convert_queue_stop(queue);
    sb_pool_destroy(&queue->pool);
    sb_monitor_destroy(queue->monitor);
    free(queue);
}
