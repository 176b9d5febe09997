#include "app/convert/jpeg_queue.h"

#include "app/convert/queue.h"
#include "base/clock.h"
#include "base/process.h"

static const uint64_t max_device_bytes = UINT64_C(16) << 30;

uint32_t sb_jpeg_queue_count(const sb_jpeg_queue *queue, sb_jpeg_state state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < queue->slot_count; i++)
        count += queue->slots[i].state == state;
    return count;
}

static bool has_output_to_begin(const sb_jpeg_slot *slot)
{
    return slot->outputs_begun < slot->file.coded.picture_count &&
           slot->file.job.error.status == SB_OK;
}

sb_jpeg_slot *sb_jpeg_queue_first(sb_jpeg_queue *queue, sb_jpeg_state state)
{
    sb_jpeg_slot *first = NULL;
    for (sb_jpeg_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++)
        if (slot->state == state && (state != SB_JPEG_WRITING || has_output_to_begin(slot)) &&
            (!first || slot->file.job.input < first->file.job.input))
            first = slot;
    return first;
}

// The lowest is taken, so that a batch has only as much memory as it keeps busy.
static sb_jpeg_slot *find_room_to_read(sb_jpeg_queue *queue)
{
    const uint32_t reading = sb_jpeg_queue_count(queue, SB_JPEG_READING);
    if (queue->next_input == queue->plan->inputs.count ||
        reading + sb_jpeg_queue_count(queue, SB_JPEG_READ) >= queue->batch_count)
        return NULL;
    for (sb_jpeg_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++)
        if (slot->state == SB_JPEG_FREE)
            return slot;
    return NULL;
}

// CUDA's memory is slow to get and to free, and a file that is being written is done with it.
static void take_spare_memory(sb_jpeg_queue *queue, sb_jpeg_file *file)
{
    for (sb_jpeg_slot *slot = queue->slots; slot < queue->slots + queue->slot_count; slot++) {
        const bool is_past_gpu = slot->state == SB_JPEG_FREE || slot->state >= SB_JPEG_WRITING;
        if (is_past_gpu && !file->pinned.start && !file->device.start) {
            file->pinned = slot->file.pinned;
            file->device = slot->file.device;
            slot->file.pinned = slot->file.device = (sb_jpeg_memory){0};
        }
    }
}

static int64_t begin_step(sb_jpeg_queue *queue, const char *name)
{
    sb_monitor_unlock(queue->monitor);
    sb_range_begin(queue->trace, name);
    return sb_clock_ns();
}

static void end_step(sb_jpeg_queue *queue, int64_t begin_ns, int64_t *total_ns)
{
    const int64_t duration_ns = sb_clock_ns() - begin_ns;
    sb_range_end(queue->trace);
    sb_monitor_lock(queue->monitor);
    *total_ns += duration_ns;
}

static void read_next(sb_jpeg_queue *queue, sb_jpeg_slot *slot)
{
    const size_t input = queue->next_input++;
    slot->state = SB_JPEG_READING;
    take_spare_memory(queue, &slot->file);
    const int64_t begin_ns = begin_step(queue, "read");
    const bool ok = sb_jpeg_file_read(&slot->file, queue->plan, input, queue->cuda, queue->limit) &&
                    sb_nvjpeg_admit(queue->codec, slot->file.coded.upload);
    end_step(queue, begin_ns, &queue->read_ns);
    slot->state = ok ? SB_JPEG_READ : SB_JPEG_FREE;
    if (sb_jpeg_queue_count(queue, SB_JPEG_READING) == 0)
        sb_monitor_notify_all(queue->monitor);
}

static void write_next(sb_jpeg_queue *queue, sb_jpeg_slot *slot)
{
    const uint32_t output = slot->outputs_begun++;
    sb_error error;
    const int64_t begin_ns = begin_step(queue, "write");
    const bool ok = sb_jpeg_file_write(&slot->file, output, &error);
    end_step(queue, begin_ns, &queue->write_ns);
    if (!ok && slot->file.job.error.status == SB_OK)
        slot->file.job.error = error;
    if (++slot->outputs_done == slot->outputs_begun && !has_output_to_begin(slot)) {
        slot->state = SB_JPEG_OVER;
        sb_monitor_notify_all(queue->monitor);
    }
}

static void work(void *data)
{
    sb_jpeg_queue *queue = data;
    sb_monitor_lock(queue->monitor);
    char name[32];
    snprintf(name, sizeof name, "files %u", ++queue->started_threads);
    sb_trace_name_thread(queue->trace, name);
    while (!queue->stopping && !sb_interrupted()) {
        sb_jpeg_slot *slot = find_room_to_read(queue);
        if (slot)
            read_next(queue, slot);
        else if ((slot = sb_jpeg_queue_first(queue, SB_JPEG_WRITING)))
            write_next(queue, slot);
        else
            sb_monitor_wait(queue->monitor, SB_SECOND);
    }
    sb_monitor_unlock(queue->monitor);
}

void sb_jpeg_queue_encoded(void *queue, sb_nvjpeg_job *job)
{
    sb_jpeg_queue *q = queue;
    sb_jpeg_slot *slot = (sb_jpeg_slot *)((char *)job - offsetof(sb_jpeg_slot, file.coded));
    sb_monitor_lock(q->monitor);
    if (job->error.status != SB_OK)
        q->last_refusal = job->error;
    slot->state = job->error.status == SB_OK ? SB_JPEG_WRITING : SB_JPEG_FREE;
    slot->outputs_begun = slot->outputs_done = 0;
    sb_monitor_notify_all(q->monitor);
    sb_monitor_unlock(q->monitor);
}

bool sb_jpeg_queue_start(sb_jpeg_queue *queue, uint32_t batch_count, sb_jpeg_needs largest,
                         sb_error *error)
{
    const sb_jpeg_needs budget = {sb_convert_memory_budget(),
                                  SB_MIN(max_device_bytes, sb_cuda_free_bytes() / 2)};
    const uint64_t affordable =
        SB_MIN(budget.host_bytes / largest.host_bytes, budget.device_bytes / largest.device_bytes);
    if (affordable == 0)
        return sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "a file would not fit in its memory");
    // With room for files a little larger than the sample's.
    queue->slot_count =
        (uint32_t)SB_MIN(affordable - affordable / 4, (uint64_t)SB_JPEG_BATCHES * batch_count);
    queue->batch_count = SB_MIN(batch_count, SB_DIVIDE_UP(queue->slot_count, 2));
    queue->limit = (sb_jpeg_needs){budget.host_bytes / queue->slot_count,
                                   budget.device_bytes / queue->slot_count};
    // They spend their time waiting for the disk. Under a limit on threads, fewer do the work.
    const uint32_t worker_count = SB_MIN(16 + 5 * sb_core_count(), SB_JPEG_MAX_WORKERS);
    for (uint32_t i = 0; i < SB_MIN(worker_count, SB_FACE_COUNT * queue->slot_count); i++)
        queue->threads[i] = sb_thread_start("convert files", work, queue, error);
    return queue->threads[0];
}

void sb_jpeg_queue_stop(sb_jpeg_queue *queue)
{
    sb_monitor_lock(queue->monitor);
    queue->stopping = true;
    sb_monitor_notify_all(queue->monitor);
    sb_monitor_unlock(queue->monitor);
    for (uint32_t i = 0; i < SB_JPEG_MAX_WORKERS; i++) {
        sb_thread_join(queue->threads[i]);
        queue->threads[i] = NULL;
    }
}
