// When each pass ran on the GPU. Times are read once their frame has finished.
#include "graph/internal.h"
#include "vulkan/timestamp.h"

enum {
    STAMPS_PER_FRAME = 2 * SB_MAX_PASSES
};

void sb_graph_set_timing(sb_graph *graph, sb_timing_level level, sb_timing_listener *listener,
                         void *user)
{
    graph->timing = (sb_timing_choice){level, listener, user};
}

static sb_timing_level level_of(const sb_graph *graph)
{
    return graph->desc.trace_passes ? SB_TIMING_PASSES : graph->timing.level;
}

static uint32_t first_cuda_stamp(uint64_t frame)
{
    return (uint32_t)(frame % SB_FRAME_SLOTS) * STAMPS_PER_FRAME;
}

bool sb_timing_prepare(sb_graph *graph, sb_error *error)
{
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    slot->timing.frame = graph->begun;
    slot->timing.passes = slot->timed_passes;
    slot->timing.pass_count = 0;
    slot->timestamp_counts[SB_VULKAN] = slot->timestamp_counts[SB_CUDA] = 0;
    if (level_of(graph) == SB_TIMING_OFF)
        return true;
    const bool uses_cuda = graph->plan.timelines[SB_CUDA] > graph->frame.timelines[SB_CUDA];
    if (uses_cuda && !graph->cuda_timer) {
        if (sb_graph_await(graph, graph->bridge->enqueued, error))
            graph->cuda_timer =
                sb_timer_create(graph->bridge->stream, SB_FRAME_SLOTS * STAMPS_PER_FRAME, error);
        if (!graph->cuda_timer)
            return false;
    }
    return slot->timestamps ||
           sb_vk_timestamps_create(graph->vk, STAMPS_PER_FRAME, &slot->timestamps, error);
}

static bool write_stamp(sb_graph *graph, sb_executor executor, VkCommandBuffer commands)
{
    const sb_vk *vk = graph->vk;
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    const uint32_t stamp = slot->timestamp_counts[executor]++;
    if (executor == SB_CUDA)
        return sb_timer_write(graph->cuda_timer, first_cuda_stamp(graph->begun) + stamp,
                              &graph->failure);
    vk->vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, slot->timestamps,
                             stamp);
    // lavapipe takes a stamp only when it next flushes, which would be after a dispatch. A barrier
    // makes it flush, and an empty one hides no hazard from the validation layer.
    if (vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        vk->vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO});
    return true;
}

static bool stamps_here(const sb_graph *graph, bool at_end_of_batch)
{
    return level_of(graph) >= (at_end_of_batch ? SB_TIMING_BATCHES : SB_TIMING_PASSES);
}

bool sb_timing_before_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                           VkCommandBuffer commands)
{
    const bool first = step == batch->steps.first;
    if (!stamps_here(graph, first))
        return true;
    const sb_frame_pass *pass = &graph->frame.passes[graph->plan.steps[step].pass];
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    slot->timed_passes[slot->timing.pass_count++] = (sb_timed_pass){
        .name = pass->name,
        .executor = batch->executor,
        .is_copy = pass->use_count && sb_accesses[pass->uses[0].access].role == SB_ROLE_COPY,
        .wait_value = first ? batch->wait_value : 0,
    };
    return write_stamp(graph, batch->executor, commands);
}

bool sb_timing_after_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                          VkCommandBuffer commands)
{
    const bool last = step + 1 == sb_span_end(batch->steps);
    if (!stamps_here(graph, last))
        return true;
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    slot->timed_passes[slot->timing.pass_count - 1].signal_value = last ? batch->signal_value : 0;
    return write_stamp(graph, batch->executor, commands);
}

static bool read_stamps(sb_graph *graph, sb_frame_slot *slot, int64_t stamps[2][STAMPS_PER_FRAME])
{
    const uint32_t *counts = slot->timestamp_counts;
    return (counts[SB_CUDA] == 0 ||
            sb_timer_take(graph->cuda_timer, first_cuda_stamp(slot->timing.frame), counts[SB_CUDA],
                          stamps[SB_CUDA], &graph->failure)) &&
           (counts[SB_VULKAN] == 0 ||
            sb_vk_timestamps_take(graph->vk, slot->timestamps, counts[SB_VULKAN], stamps[SB_VULKAN],
                                  &graph->last_ticks, &graph->failure));
}

bool sb_timing_report(sb_graph *graph, uint64_t frame)
{
    sb_frame_slot *slot = sb_graph_slot(graph, frame);
    if (slot->timing.pass_count == 0)
        return true;
    int64_t stamps[2][STAMPS_PER_FRAME] = {0};
    if (!read_stamps(graph, slot, stamps))
        return false;

    const int64_t *next[2] = {stamps[SB_VULKAN], stamps[SB_CUDA]};
    for (uint32_t i = 0; i < slot->timing.pass_count; i++) {
        sb_timed_pass *pass = &slot->timed_passes[i];
        pass->begin_ns = *next[pass->executor]++;
        pass->end_ns = *next[pass->executor]++;
    }
    sb_graph_trace(graph, (sb_trace_event){SB_TRACE_FRAME, .timing = &slot->timing});
    if (graph->timing.listener)
        graph->timing.listener(graph->timing.user, &slot->timing);
    return true;
}
