#include "graph/timing.h"

#include "base/clock.h"
#include "gpu/timestamp.h"
#include "graph/internal.h"

enum {
    STAMPS_PER_FRAME = 2 * SB_MAX_PASSES
};

void sb_graph_set_timing(sb_graph *graph, sb_timing_level level, sb_timing_listener *listener,
                         void *data)
{
    graph->timers.level = graph->trace ? SB_TIMING_PASSES : level;
    graph->timers.listener = listener;
    graph->timers.listener_data = data;
}

static uint32_t cuda_stamp_index(uint64_t frame, uint32_t stamp)
{
    return (uint32_t)(frame % SB_FRAME_SLOTS) * STAMPS_PER_FRAME + stamp;
}

bool sb_timing_prepare(sb_graph *graph)
{
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    slot->timing.frame = graph->begun;
    slot->timing.pass_count = slot->timestamp_counts[SB_VULKAN] = slot->timestamp_counts[SB_CUDA] =
        0;
    if (graph->timers.level == SB_TIMING_OFF)
        return true;
    const bool uses_cuda = graph->plan.timelines[SB_CUDA] > graph->frame.timelines[SB_CUDA];
    if (uses_cuda && !graph->timers.cuda) {
        graph->timers.cuda =
            sb_cuda_timer_create(graph->cuda, SB_FRAME_SLOTS * STAMPS_PER_FRAME, &graph->failure);
        if (!graph->timers.cuda)
            return false;
    }
    return slot->timestamps || sb_gpu_timestamps_create(graph->gpu, STAMPS_PER_FRAME,
                                                        &slot->timestamps, &graph->failure);
}

static bool write_stamp(sb_graph *graph, sb_executor executor, VkCommandBuffer commands)
{
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    const uint32_t stamp = slot->timestamp_counts[executor]++;
    if (executor == SB_CUDA)
        return sb_cuda_timer_write(graph->timers.cuda, cuda_stamp_index(graph->begun, stamp),
                                   &graph->failure);
    vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, slot->timestamps, stamp);
    // lavapipe takes a stamp only when it next flushes, which would be after a dispatch. A barrier
    // makes it flush, and an empty one hides no hazard from the validation layer.
    if (graph->gpu->adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO});
    return true;
}

static bool stamps_here(const sb_graph *graph, bool at_end_of_batch)
{
    return graph->timers.level >= (at_end_of_batch ? SB_TIMING_BATCHES : SB_TIMING_PASSES);
}

bool sb_timing_before_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                           VkCommandBuffer commands)
{
    const bool first = step == batch->steps.first;
    if (!stamps_here(graph, first))
        return true;
    const sb_frame_pass *pass = &graph->frame.passes[graph->plan.steps[step].pass];
    sb_frame_timing *timing = &sb_graph_slot(graph, graph->begun)->timing;
    timing->passes[timing->pass_count++] = (sb_timed_pass){
        .name = pass->name,
        .executor = batch->executor,
        .is_copy = pass->uses[0].access >= SB_ACCESS_COPY_READ,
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
    sb_frame_timing *timing = &sb_graph_slot(graph, graph->begun)->timing;
    timing->passes[timing->pass_count - 1].signal_value = last ? batch->signal_value : 0;
    return write_stamp(graph, batch->executor, commands);
}

static bool read_stamps(sb_graph *graph, sb_frame_slot *slot, int64_t stamps[2][STAMPS_PER_FRAME])
{
    for (uint32_t i = 0; i < slot->timestamp_counts[SB_CUDA]; i++)
        if (!sb_cuda_timer_take(graph->timers.cuda, cuda_stamp_index(slot->timing.frame, i),
                                &stamps[SB_CUDA][i], &graph->failure))
            return false;
    const uint32_t count = slot->timestamp_counts[SB_VULKAN];
    return count == 0 || sb_gpu_timestamps_take(graph->gpu, slot->timestamps, count,
                                                stamps[SB_VULKAN], &graph->failure);
}

static void trace_pass(sb_graph *graph, uint64_t frame, const sb_timed_pass *pass)
{
    const sb_trace_lane lane = pass->executor == SB_CUDA ? SB_LANE_CUDA : SB_LANE_VULKAN;
    sb_trace_add_pass(graph->trace, &(sb_trace_pass){pass->name, lane, pass->is_copy, frame,
                                                     pass->begin_ns, pass->end_ns});

    const size_t kept = SB_COUNT(graph->timers.signals[0]);
    sb_trace_handoff *awaited = &graph->timers.signals[!pass->executor][pass->wait_value % kept];
    if (pass->wait_value && awaited->value == pass->wait_value) {
        awaited->wait_ns = pass->begin_ns;
        sb_trace_add_handoff(graph->trace, awaited);
        awaited->value = 0; // a second wait for it hands nothing over
    }
    if (pass->signal_value)
        graph->timers.signals[pass->executor][pass->signal_value % kept] =
            (sb_trace_handoff){lane, pass->signal_value, pass->end_ns};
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
        sb_timed_pass *pass = &slot->timing.passes[i];
        pass->begin_ns = *next[pass->executor]++;
        pass->end_ns = *next[pass->executor]++;
        if (graph->trace)
            trace_pass(graph, frame, pass);
    }
    if (graph->timers.listener)
        graph->timers.listener(graph->timers.listener_data, &slot->timing);
    return true;
}

static void do_nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

// Times an empty frame, and notes when the host saw it finish. It spins, to see that soon.
static bool sample_clocks(sb_graph *graph, sb_resource *target, int64_t *gpu_ns, int64_t *host_ns,
                          sb_error *error)
{
    if (!sb_graph_begin_frame(graph, error))
        return false;
    sb_graph_add_pass(graph, &(sb_pass_desc){.name = "match clocks",
                                             .uses = {{target, SB_ACCESS_COPY_WRITE}},
                                             .run = do_nothing});
    sb_graph_keep(graph, target);
    if (!sb_graph_submit(graph, error))
        return false;
    const sb_frame_slot *slot = sb_graph_slot(graph, graph->submitted);
    while (!sb_timelines_reached(&graph->timelines, slot->end_values) &&
           sb_clock_ns() < slot->timing.host_end_ns + 2 * SB_MILLISECOND) {
    }
    if (!sb_graph_finish(graph, error))
        return false;
    *host_ns = sb_clock_ns();
    *gpu_ns = slot->timing.passes[0].end_ns;
    return true;
}

bool sb_graph_match_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error)
{
    if (!sb_graph_finish(graph, error))
        return false;
    // These frames are no one else's business.
    const sb_graph_timers timers = graph->timers;
    sb_trace *trace = graph->trace;
    graph->trace = NULL;
    sb_graph_set_timing(graph, SB_TIMING_BATCHES, NULL, NULL);

    sb_resource *target =
        sb_resource_create(graph, &(sb_resource_desc){"match clocks", .size_bytes = 4}, error);
    bool ok = target;
    int64_t gpu_ns = 0, host_ns = 0;
    for (int i = 0; ok && i < 8; i++) {
        ok = sample_clocks(graph, target, &gpu_ns, &host_ns, error);
        if (i == 0 || host_ns - gpu_ns < *gpu_to_host_ns)
            *gpu_to_host_ns = host_ns - gpu_ns;
    }
    sb_resource_destroy(target);

    graph->trace = trace;
    graph->timers = timers;
    if (ok)
        sb_trace_match_clocks(trace, gpu_ns, gpu_ns + *gpu_to_host_ns);
    return ok;
}
