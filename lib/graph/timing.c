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
        if (sb_graph_wait_for_bridge(graph, error))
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

static void do_nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

// Times an empty frame, and notes when the host saw it finish. It spins, to see that soon.
static bool sample_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error)
{
    if (!sb_graph_begin_frame(graph, error))
        return false;
    sb_graph_add_pass(graph, &(sb_pass_desc){"match clocks", .run = do_nothing, .keep = true});
    if (!sb_graph_submit(graph, error))
        return false;
    const sb_frame_slot *slot = sb_graph_slot(graph, graph->submitted);
    while (!sb_timelines_reached(graph->bridge, slot->end_values) &&
           sb_os_now_ns() < slot->timing.host_end_ns + 2 * SB_MILLISECOND) {
    }
    if (!sb_graph_finish(graph, error))
        return false;
    *gpu_to_host_ns = sb_os_now_ns() - slot->timed_passes[0].end_ns;
    return true;
}

bool sb_graph_match_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error)
{
    if (!graph->vk)
        return sb_fail(error, SB_ERROR_USAGE, "a graph with no bridge has no clock");
    if (!sb_graph_finish(graph, error))
        return false;
    // These frames are no one else's business.
    const sb_timing_choice timing = graph->timing;
    const sb_graph_desc desc = graph->desc;
    graph->desc.trace = NULL;
    sb_graph_set_timing(graph, SB_TIMING_BATCHES, NULL, NULL);

    bool ok = true;
    *gpu_to_host_ns = INT64_MAX;
    for (int i = 0; ok && i < 8; i++) {
        int64_t sample_ns = INT64_MAX;
        ok = sample_clocks(graph, &sample_ns, error);
        *gpu_to_host_ns = SB_MIN(*gpu_to_host_ns, sample_ns);
    }
    graph->desc = desc;
    graph->timing = timing;
    return ok;
}
