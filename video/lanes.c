#include "video/lanes.h"

#include <stdlib.h>

#include "base/clock.h"

void sb_queue_push(sb_queue *queue, sb_item *item)
{
    item->next = NULL;
    *(queue->count++ ? &queue->last->next : &queue->first) = item;
    queue->last = item;
    queue->whole_stretches += item->kind == SB_ITEM_NEXT_LANE;
}

sb_item *sb_queue_pop(sb_queue *queue)
{
    sb_item *item = queue->first;
    if (item) {
        queue->first = item->next;
        queue->count--;
        queue->whole_stretches -= item->kind == SB_ITEM_NEXT_LANE;
    }
    return item;
}

void sb_queue_clear(sb_queue *queue)
{
    while (queue->first)
        sb_item_free(sb_queue_pop(queue));
}

void sb_item_free(sb_item *item)
{
    av.av_packet_free(&item->packet.data);
    sb_video_frame_release(&item->frame);
    free(item);
}

static void ask_to_stop(sb_lanes *lanes, const sb_error *failure)
{
    sb_monitor_lock(lanes->monitor);
    lanes->stopping = true;
    if (failure)
        lanes->failure = *failure;
    sb_monitor_notify_all(lanes->monitor);
    sb_monitor_unlock(lanes->monitor);
}

sb_item *sb_lanes_new_item(sb_lanes *lanes, enum sb_item_kind kind)
{
    sb_error error;
    sb_item *item = sb_allocate(1, sizeof *item, &error);
    if (item)
        item->kind = kind;
    else
        ask_to_stop(lanes, &error);
    return item;
}

bool sb_lanes_put(sb_lanes *lanes, sb_queue *queue, uint32_t limit, sb_item *item)
{
    if (!item)
        return false;
    sb_monitor_lock(lanes->monitor);
    while (!lanes->stopping && (queue->count >= limit ||
                                (queue->whole_stretches && queue->count >= SB_AHEAD_OF_A_STRETCH)))
        sb_monitor_wait(lanes->monitor, SB_SECOND);
    const bool goes_on = !lanes->stopping;
    sb_queue_push(queue, item);
    sb_monitor_notify_all(lanes->monitor);
    sb_monitor_unlock(lanes->monitor);
    return goes_on;
}

// NULL if the time runs out, or the threads are to stop.
static sb_item *take(sb_lanes *lanes, sb_queue *queue, int64_t deadline_ns)
{
    sb_monitor_lock(lanes->monitor);
    for (int64_t now_ns;
         !lanes->stopping && !queue->count && (now_ns = sb_clock_ns()) < deadline_ns;)
        sb_monitor_wait(lanes->monitor, SB_MIN(deadline_ns - now_ns, SB_SECOND));
    sb_item *item = lanes->stopping ? NULL : sb_queue_pop(queue);
    if (item)
        sb_monitor_notify_all(lanes->monitor);
    sb_monitor_unlock(lanes->monitor);
    return item;
}

static bool pass_on(sb_lane *lane, sb_item *item)
{
    return sb_lanes_put(lane->all, &lane->frames, lane->all->frames_ahead, item);
}

// A lane among several runs a whole stretch ahead, which is more than NVDEC has surfaces for.
static bool finish_on_device(sb_lane *lane, sb_item *item)
{
    sb_nvdec *nvdec = lane->decoder.nvdec;
    if (item->frame.owner->format != AV_PIX_FMT_CUDA)
        return true;
    return (lane->all->count == 1 ||
            sb_nvdec_move_to_pool(nvdec, &item->frame.owner, &item->error)) &&
           sb_nvdec_finish(nvdec, &item->error);
}

static bool pass_frames_on(sb_lane *lane)
{
    for (;;) {
        sb_item *item = sb_lanes_new_item(lane->all, SB_ITEM_FRAME);
        if (!item)
            return false;
        const sb_video_result result =
            sb_decoder_receive(&lane->decoder, &item->frame, &item->error);
        if (result == SB_VIDEO_NOT_YET) {
            sb_item_free(item);
            return true;
        }
        const bool failed =
            result == SB_VIDEO_FRAME ? !finish_on_device(lane, item) : result == SB_VIDEO_FAILED;
        if (failed || result == SB_VIDEO_DAMAGED)
            item->kind = failed ? SB_ITEM_FAILURE : SB_ITEM_DAMAGE;
        if (!pass_on(lane, item) || failed)
            return false;
    }
}

static void run_lane(void *data)
{
    sb_lane *lane = data;
    sb_trace_name_thread(lane->all->desc.trace, "video decoder");
    bool goes_on = true;
    for (sb_item *item; goes_on && (item = take(lane->all, &lane->packets, INT64_MAX));) {
        const bool is_packet = item->kind == SB_ITEM_PACKET;
        sb_decoder_send(&lane->decoder, is_packet ? &item->packet : NULL);
        goes_on = pass_frames_on(lane);
        if (is_packet) {
            sb_item_free(item);
        } else {
            sb_decoder_reset(&lane->decoder);
            goes_on &= pass_on(lane, item);
        }
    }
}

bool sb_lanes_start(sb_lanes *lanes, sb_error *error)
{
    for (sb_lane *lane = lanes->lanes; lane < lanes->lanes + lanes->count; lane++) {
        lane->all = lanes;
        lane->thread = sb_thread_start("video decoder", run_lane, lane, error);
        if (!lane->thread)
            return false;
    }
    lanes->dealer = sb_thread_start("video reader", sb_lanes_deal, lanes, error);
    return lanes->dealer;
}

void sb_lanes_stop(sb_lanes *lanes)
{
    ask_to_stop(lanes, NULL);
    sb_thread_join(lanes->dealer);
    lanes->dealer = NULL;
    for (sb_lane *lane = lanes->lanes; lane < lanes->lanes + lanes->count; lane++) {
        sb_thread_join(lane->thread);
        lane->thread = NULL;
        sb_queue_clear(&lane->packets);
        sb_queue_clear(&lane->frames);
        sb_decoder_reset(&lane->decoder);
    }
    lanes->turn = 0;
    lanes->stopping = false;
    lanes->failure.status = SB_OK;
}

static sb_video_result say_why_nothing_came(sb_lanes *lanes, sb_error *error)
{
    sb_monitor_lock(lanes->monitor);
    const bool failed = lanes->failure.status != SB_OK;
    if (failed)
        *error = lanes->failure;
    sb_monitor_unlock(lanes->monitor);
    return failed ? SB_VIDEO_FAILED : SB_VIDEO_NOT_YET;
}

sb_video_result sb_lanes_next(sb_lanes *lanes, int64_t timeout_ns, sb_video_frame *frame,
                              sb_error *error)
{
    const int64_t deadline_ns = sb_clock_ns() + timeout_ns;
    for (sb_item *item; (item = take(lanes, &lanes->lanes[lanes->turn].frames, deadline_ns));) {
        const enum sb_item_kind kind = item->kind;
        if (kind == SB_ITEM_FRAME || kind == SB_ITEM_DAMAGE) {
            *frame = item->frame;
            item->frame.owner = NULL;
        }
        if (kind == SB_ITEM_DAMAGE || kind == SB_ITEM_FAILURE)
            *error = item->error;
        sb_item_free(item);
        if (kind != SB_ITEM_NEXT_LANE)
            return kind == SB_ITEM_FRAME    ? SB_VIDEO_FRAME
                   : kind == SB_ITEM_DAMAGE ? SB_VIDEO_DAMAGED
                   : kind == SB_ITEM_END    ? SB_VIDEO_END
                                            : SB_VIDEO_FAILED;
        lanes->turn = (lanes->turn + 1) % lanes->count;
    }
    return say_why_nothing_came(lanes, error);
}
