#include "app/convert/reel.h"

#include "app/convert/encode.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "passes/transfer.h"

static sb_reel_slot *slot_of(sb_reel *reel, uint64_t count)
{
    return &reel->slots[count % reel->slot_count];
}

static sb_reel_slot *find_work(sb_reel *reel)
{
    for (uint64_t i = reel->retired; i < reel->collected; i++)
        if (slot_of(reel, i)->parts_begun < reel->part_count)
            return slot_of(reel, i);
    return NULL;
}

static void write_part(sb_reel *reel, sb_reel_slot *slot)
{
    const uint32_t part = slot->parts_begun++;
    sb_monitor_unlock(reel->monitor);
    sb_range_begin(reel->trace, "write");
    sb_error error;
    const bool ok = reel->y4m ? sb_y4m_write(reel->y4m, slot->job.memory, &error)
                              : sb_convert_encode(&slot->job, part, 1, &error);
    sb_range_end(reel->trace);
    sb_monitor_lock(reel->monitor);
    slot->parts_done += ok;
    if (!ok && !reel->stopping)
        reel->failure = error;
    reel->stopping |= !ok;
    while (reel->retired < reel->collected &&
           slot_of(reel, reel->retired)->parts_done == reel->part_count)
        reel->retired++;
    sb_monitor_notify_all(reel->monitor);
}

static void work(void *data)
{
    sb_reel *reel = data;
    sb_trace_name_thread(reel->trace, "writer");
    sb_monitor_lock(reel->monitor);
    while (!reel->stopping) {
        sb_reel_slot *slot = find_work(reel);
        if (slot)
            write_part(reel, slot);
        else
            sb_monitor_wait(reel->monitor, SB_SECOND);
    }
    sb_monitor_unlock(reel->monitor);
}

// Enough frames for every worker to have a part, and two more on the GPU. One worker keeps Y4M in
// order.
bool sb_reel_init(sb_reel *reel, sb_error *error)
{
    const uint32_t cores = reel->y4m ? 1 : SB_MIN(sb_core_count(), SB_REEL_MAX_WORKERS);
    const uint64_t affordable =
        SB_CLAMP(sb_memory_bytes() / 8 / reel->results_bytes, 1, SB_REEL_MAX_SLOTS);
    reel->slot_count = (uint32_t)SB_MIN(SB_DIVIDE_UP(cores, reel->part_count) + 3, affordable);
    reel->monitor = sb_monitor_create(error);
    while (reel->monitor && reel->worker_count < cores) {
        reel->workers[reel->worker_count] = sb_thread_start("writer", work, reel, error);
        if (!reel->workers[reel->worker_count])
            break;
        reel->worker_count++;
    }
    return reel->worker_count > 0;
}

void sb_reel_destroy(sb_reel *reel)
{
    if (!reel->monitor)
        return;
    sb_monitor_lock(reel->monitor);
    reel->stopping = true;
    sb_monitor_notify_all(reel->monitor);
    sb_monitor_unlock(reel->monitor);
    for (uint32_t i = 0; i < reel->worker_count; i++)
        sb_thread_join(reel->workers[i]);
    for (uint32_t i = 0; i < reel->slot_count; i++) {
        sb_resource_destroy(reel->slots[i].results);
        sb_video_frame_release(&reel->slots[i].frame);
    }
    sb_monitor_destroy(reel->monitor);
    reel->monitor = NULL;
}

bool sb_reel_collect(sb_reel *reel, uint32_t most_on_gpu, sb_error *error)
{
    while (reel->collected < reel->submitted) {
        sb_reel_slot *slot = slot_of(reel, reel->collected);
        if (reel->submitted - reel->collected <= most_on_gpu &&
            sb_graph_finished_frame(reel->graph) < slot->graph_frame)
            break;
        if (!sb_graph_wait(reel->graph, slot->graph_frame, error))
            return false;
        sb_video_frame_release(&slot->frame);
        sb_monitor_lock(reel->monitor);
        slot->parts_begun = slot->parts_done = 0;
        reel->collected++;
        sb_monitor_notify_all(reel->monitor);
        sb_monitor_unlock(reel->monitor);
    }
    return true;
}

static bool wait_for_workers(sb_reel *reel, uint32_t most_unwritten, sb_error *error)
{
    bool ok = sb_reel_collect(reel, most_unwritten, error);
    sb_monitor_lock(reel->monitor);
    while (ok && !reel->stopping && reel->submitted - reel->retired > most_unwritten) {
        sb_monitor_wait(reel->monitor, 50 * SB_MILLISECOND);
        ok = sb_check_interrupt(error);
    }
    if (ok && reel->stopping) {
        *error = reel->failure;
        ok = false;
    }
    sb_monitor_unlock(reel->monitor);
    return ok;
}

sb_reel_slot *sb_reel_claim(sb_reel *reel, sb_error *error)
{
    if (!wait_for_workers(reel, reel->slot_count - 1, error))
        return NULL;
    sb_reel_slot *slot = slot_of(reel, reel->submitted);
    if (!slot->results)
        slot->results = sb_staging_create(reel->graph, "results", reel->results_bytes, 1, error);
    return slot->results ? slot : NULL;
}

bool sb_reel_finish(sb_reel *reel, sb_error *error)
{
    return wait_for_workers(reel, 0, error);
}
