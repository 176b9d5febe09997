// Turns a plan into queue submissions and work in the CUDA stream. Batches are enqueued in order,
// so every signal is enqueued before the wait for it, as both APIs require of a shared semaphore.
#include "base/clock.h"
#include "graph/internal.h"

static void record_barriers(sb_graph *graph, VkCommandBuffer commands, sb_span span)
{
    VkImageMemoryBarrier2 images[SB_MAX_RESOURCES * SB_MAX_MIPS];
    VkBufferMemoryBarrier2 buffers[SB_MAX_RESOURCES];
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .pImageMemoryBarriers = images,
        .pBufferMemoryBarriers = buffers,
    };
    const uint32_t ours = graph->gpu->adapter.queue_family;

    for (uint32_t i = span.first; i < sb_span_end(span); i++) {
        const sb_barrier *barrier = &graph->plan.barriers[i];
        const sb_resource_copy *copy = sb_resource_current(graph->resources[barrier->resource]);
        const uint32_t from =
            barrier->transfer == SB_TRANSFER_ACQUIRE ? VK_QUEUE_FAMILY_EXTERNAL : ours;
        const uint32_t to =
            barrier->transfer == SB_TRANSFER_RELEASE ? VK_QUEUE_FAMILY_EXTERNAL : ours;
        if (copy->buffer.handle)
            buffers[dependency.bufferMemoryBarrierCount++] = (VkBufferMemoryBarrier2){
                .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                .srcStageMask = barrier->before.stages,
                .srcAccessMask = barrier->before.access,
                .dstStageMask = barrier->after.stages,
                .dstAccessMask = barrier->after.access,
                .srcQueueFamilyIndex = from,
                .dstQueueFamilyIndex = to,
                .buffer = copy->buffer.handle,
                .size = VK_WHOLE_SIZE,
            };
        else
            images[dependency.imageMemoryBarrierCount++] = (VkImageMemoryBarrier2){
                .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                .srcStageMask = barrier->before.stages,
                .srcAccessMask = barrier->before.access,
                .dstStageMask = barrier->after.stages,
                .dstAccessMask = barrier->after.access,
                .oldLayout = barrier->before.layout,
                .newLayout = barrier->after.layout,
                .srcQueueFamilyIndex = from,
                .dstQueueFamilyIndex = to,
                .image = copy->image.handle,
                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, barrier->first_mip,
                                     barrier->mip_count, 0, VK_REMAINING_ARRAY_LAYERS},
            };
    }
    if (span.count)
        vkCmdPipelineBarrier2(commands, &dependency);
}

// `commands` is NULL in a CUDA batch, which has no barriers or labels.
static bool run_steps(sb_graph *graph, const sb_batch *batch, VkCommandBuffer commands)
{
    bool ok = true;
    for (uint32_t i = batch->steps.first; ok && i < sb_span_end(batch->steps); i++) {
        const sb_step *step = &graph->plan.steps[i];
        const char *name = graph->frame.passes[step->pass].name;
        sb_range_begin(graph->trace, name);
        if (commands) {
            sb_gpu_begin_label(graph->gpu, commands, name);
            record_barriers(graph, commands, step->barriers);
        }
        ok = sb_timing_before_step(graph, batch, i, commands) &&
             sb_pass_run(&(sb_pass){graph, step->pass, commands}) &&
             sb_timing_after_step(graph, batch, i, commands);
        if (commands)
            sb_gpu_end_label(graph->gpu, commands);
        sb_range_end(graph->trace);
        if (!ok)
            sb_error_prefix(&graph->failure, "in the pass '%s'", name);
    }
    return ok;
}

static VkCommandBuffer begin_commands(sb_graph *graph)
{
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    VkCommandBuffer commands = slot->commands[slot->command_count++];
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return SB_VK(&graph->failure, vkBeginCommandBuffer, commands, &begin) ? commands : NULL;
}

static VkSemaphoreSubmitInfo semaphore_at(VkSemaphore semaphore, uint64_t value,
                                          VkPipelineStageFlags2 stages)
{
    return (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                   .semaphore = semaphore,
                                   .value = value,
                                   .stageMask = stages};
}

// The steps that use the swapchain image; none if this frame has none.
static sb_span swapchain_lifetime(const sb_graph *graph)
{
    for (uint32_t i = 0; i < graph->frame.resource_count; i++)
        if (graph->resources[i] == &graph->swapchain)
            return graph->plan.lifetimes[i];
    return (sb_span){0};
}

static bool submit(sb_graph *graph, const sb_batch *batch, VkCommandBuffer commands)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    const VkSemaphore *timelines = graph->timelines.semaphores;
    VkSemaphoreSubmitInfo waits[2], signals[2];
    uint32_t wait_count = 0, signal_count = 0;
    if (batch->wait_value)
        waits[wait_count++] = semaphore_at(timelines[SB_CUDA], batch->wait_value, all);

    const sb_span shown = swapchain_lifetime(graph);
    if (shown.count && sb_span_has(batch->steps, shown.first))
        waits[wait_count++] =
            semaphore_at(graph->swapchain_image.acquired, 0, VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT);
    if (shown.count && sb_span_has(batch->steps, sb_span_end(shown) - 1))
        signals[signal_count++] = semaphore_at(graph->swapchain_image.presentable, 0, all);
    signals[signal_count++] = semaphore_at(timelines[SB_VULKAN], batch->signal_value, all);

    const VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .waitSemaphoreInfoCount = wait_count,
        .pWaitSemaphoreInfos = waits,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos =
            &(VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                         .commandBuffer = commands},
        .signalSemaphoreInfoCount = signal_count,
        .pSignalSemaphoreInfos = signals,
    };
    const int64_t begin_ns = sb_clock_ns();
    const bool ok = SB_VK(&graph->failure, vkQueueSubmit2, graph->gpu->queue, 1, &info, NULL);
    sb_trace_add_call(graph->trace, "vkQueueSubmit2", begin_ns);
    return ok;
}

static bool run_vulkan_batch(sb_graph *graph, const sb_batch *batch)
{
    VkCommandBuffer commands = begin_commands(graph);
    if (!commands)
        return false;
    record_barriers(graph, commands, batch->opening);
    if (!run_steps(graph, batch, commands))
        return false;
    record_barriers(graph, commands, batch->closing);
    return SB_VK(&graph->failure, vkEndCommandBuffer, commands) && submit(graph, batch, commands);
}

static bool run_cuda_batch(sb_graph *graph, const sb_batch *batch)
{
    sb_cuda_timeline *const *timelines = graph->timelines.imported;
    return sb_cuda_timeline_wait(timelines[SB_VULKAN], batch->wait_value, &graph->failure) &&
           run_steps(graph, batch, NULL) &&
           sb_cuda_timeline_signal(timelines[SB_CUDA], batch->signal_value, &graph->failure);
}

static bool share_with_cuda(sb_graph *graph)
{
    for (uint32_t step = 0; step < graph->plan.step_count; step++) {
        const sb_frame_pass *pass = &graph->frame.passes[graph->plan.steps[step].pass];
        for (uint32_t i = 0; pass->executor == SB_CUDA && i < pass->use_count; i++)
            if (!sb_resource_share(graph->resources[pass->uses[i].resource], &graph->failure))
                return false;
    }
    return true;
}

bool sb_graph_execute(sb_graph *graph)
{
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    slot->command_count = 0;
    if (!share_with_cuda(graph) || !sb_timing_prepare(graph) ||
        !SB_VK(&graph->failure, vkResetCommandPool, graph->gpu->device, slot->pool, 0))
        return false;

    for (uint32_t i = 0; i < graph->plan.batch_count; i++) {
        const sb_batch *batch = &graph->plan.batches[i];
        if (!(batch->executor == SB_CUDA ? run_cuda_batch : run_vulkan_batch)(graph, batch))
            return false;
        graph->timelines.enqueued[batch->executor] = batch->signal_value;
    }
    return true;
}
