// Turns a plan into queue submissions and work in the CUDA stream. Batches are enqueued in order,
// so every signal is enqueued before the wait for it, as both APIs require of a shared semaphore.
#include "graph/internal.h"

enum {
    BARRIERS_A_CALL = 32,
    // Allocated together, so that a frame with a few more batches than usual makes none.
    COMMAND_BUFFERS_A_CALL = 10
};

_Static_assert(SB_COUNT((sb_frame_slot){0}.commands) % COMMAND_BUFFERS_A_CALL == 0,
               "the last call must fit");

static bool share_with_cuda(sb_graph *graph, const sb_batch *batch, sb_error *error)
{
    for (uint32_t step = batch->steps.first; step < sb_span_end(batch->steps); step++) {
        const sb_frame_pass *pass = &graph->frame.passes[graph->plan.steps[step].pass];
        for (const sb_frame_use *use = pass->uses; use < pass->uses + pass->use_count; use++) {
            if (sb_shared_import(graph->resources[use->resource].copy->object, error))
                continue;
            // Whichever side refused, it is CUDA's passes that cannot go on.
            if (error->status != SB_ERROR_DEVICE_LOST)
                error->status = SB_ERROR_CUDA;
            sb_error_prefix(error, "cannot share '%s' with CUDA",
                            graph->frame.resources[use->resource].name);
            return false;
        }
    }
    return true;
}

static bool allocate_commands(const sb_vk *vk, sb_frame_slot *slot, sb_error *error)
{
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = slot->pool,
        .commandBufferCount = COMMAND_BUFFERS_A_CALL,
    };
    if (!SB_CALL(error, vk, vkAllocateCommandBuffers, vk->device, &info,
                 &slot->commands[slot->command_count]))
        return false;
    for (uint32_t i = 0; i < info.commandBufferCount; i++)
        sb_vk_name(vk, VK_OBJECT_TYPE_COMMAND_BUFFER, slot->commands[slot->command_count++],
                   "batch");
    return true;
}

bool sb_graph_prepare(sb_graph *graph, sb_error *error)
{
    if (graph->bridge->in_cuda)
        return sb_fail(error, SB_ERROR_USAGE,
                       "sb_graph_submit between sb_cuda_begin and sb_cuda_end");
    sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
    uint32_t submission_count = 0;
    for (uint32_t i = 0; i < graph->plan.batch_count; i++) {
        const sb_batch *batch = &graph->plan.batches[i];
        if (batch->executor == SB_CUDA ? !share_with_cuda(graph, batch, error)
                                       : ++submission_count > slot->command_count &&
                                             !allocate_commands(graph->vk, slot, error))
            return false;
    }
    return sb_timing_prepare(graph, error) &&
           SB_CALL(error, graph->vk, vkResetCommandPool, graph->vk->device, slot->pool, 0);
}

static void record_some_barriers(sb_graph *graph, VkCommandBuffer commands, sb_span span)
{
    VkImageMemoryBarrier2 images[BARRIERS_A_CALL];
    VkBufferMemoryBarrier2 buffers[BARRIERS_A_CALL];
    VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .pImageMemoryBarriers = images,
        .pBufferMemoryBarriers = buffers,
    };
    for (uint32_t i = span.first; i < sb_span_end(span); i++) {
        const sb_barrier *barrier = &graph->plan.barriers[i];
        const sb_shared *object = graph->resources[barrier->resource].copy->object;
        const uint32_t from = sb_family_before(barrier->transfer, graph->vk->queue_family);
        const uint32_t to = sb_family_after(barrier->transfer, graph->vk->queue_family);
        if (object->buffer.handle)
            buffers[dependency.bufferMemoryBarrierCount++] = (VkBufferMemoryBarrier2){
                .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                .srcStageMask = barrier->before.stages,
                .srcAccessMask = barrier->before.access,
                .dstStageMask = barrier->after.stages,
                .dstAccessMask = barrier->after.access,
                .srcQueueFamilyIndex = from,
                .dstQueueFamilyIndex = to,
                .buffer = object->buffer.handle,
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
                .image = object->image.handle,
                .subresourceRange = {sb_vk_aspects(object->image.info.format), barrier->first_mip,
                                     barrier->mip_count, 0, VK_REMAINING_ARRAY_LAYERS},
            };
    }
    graph->vk->vkCmdPipelineBarrier2(commands, &dependency);
}

static void record_barriers(sb_graph *graph, VkCommandBuffer commands, sb_span span)
{
    for (uint32_t i = 0; i < span.count; i += BARRIERS_A_CALL)
        record_some_barriers(graph, commands,
                             (sb_span){span.first + i, SB_MIN(span.count - i, BARRIERS_A_CALL)});
}

// Before the callback, so that it never launches with a view that could not be made.
static bool find_cuda_views(sb_pass *pass)
{
    for (uint32_t i = 0; i < sb_pass_declaration(pass)->use_count; i++) {
        const sb_use *use = sb_pass_use(pass, i);
        const sb_cuda_view_desc desc = {use->first_mip, use->nearest, use->wrap_u, use->srgb};
        pass->views[i] = sb_shared_view(sb_pass_object(pass, i), &desc, &pass->graph->mistake);
        if (!pass->views[i])
            return false;
    }
    return true;
}

static void run_pass(sb_pass *pass)
{
    sb_graph *graph = pass->graph;
    const sb_declared_pass *declared = &graph->passes[pass->index];
    const bool draws = sb_pass_declaration(pass)->draws;
    if (draws ? sb_pass_begin_rendering(pass) : pass->commands || find_cuda_views(pass)) {
        declared->run(pass, declared->data);
        if (draws)
            graph->vk->vkCmdEndRendering(pass->commands);
    }
    if (graph->mistake.status != SB_OK)
        sb_error_prefix(&graph->mistake, "in the pass '%s'", sb_pass_declaration(pass)->name);
}

// `commands` is NULL in a CUDA batch, which has no barriers or labels. Once a pass has failed, the
// rest keep their barriers, so that every resource ends the frame in the state that was planned.
static bool run_steps(sb_graph *graph, const sb_batch *batch, VkCommandBuffer commands)
{
    bool ok = true;
    for (uint32_t i = batch->steps.first; ok && i < sb_span_end(batch->steps); i++) {
        const sb_step *step = &graph->plan.steps[i];
        const char *name = graph->frame.passes[step->pass].name;
        sb_graph_trace(graph, (sb_trace_event){SB_TRACE_BEGIN, name});
        if (commands) {
            sb_vk_begin_label(graph->vk, commands, name);
            record_barriers(graph, commands, step->barriers);
        }
        ok = sb_timing_before_step(graph, batch, i, commands);
        if (ok && graph->mistake.status == SB_OK)
            run_pass(&(sb_pass){graph, step->pass, commands});
        ok = ok && sb_timing_after_step(graph, batch, i, commands);
        if (commands)
            sb_vk_end_label(graph->vk, commands);
        sb_graph_trace(graph, (sb_trace_event){SB_TRACE_END});
    }
    return ok;
}

static void add_semaphore(VkSemaphoreSubmitInfo *list, uint32_t *count, sb_sync_point point,
                          VkPipelineStageFlags2 stages)
{
    if (point.semaphore)
        list[(*count)++] = (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                                   .semaphore = point.semaphore,
                                                   .value = point.value,
                                                   .stageMask = stages};
}

static void list_semaphores(sb_graph *graph, uint32_t index, VkSubmitInfo2 *info)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    const sb_batch *batch = &graph->plan.batches[index];
    const VkSemaphore *timelines = graph->bridge->timelines;
    uint32_t *waits = &info->waitSemaphoreInfoCount, *signals = &info->signalSemaphoreInfoCount;
    if (batch->wait_value)
        add_semaphore(graph->waits, waits, (sb_sync_point){timelines[SB_CUDA], batch->wait_value},
                      all);
    for (uint32_t i = 0; i < graph->import_count; i++) {
        const sb_declared_import *import = &graph->imports[i];
        if (index == graph->plan.entering_batches[import->resource])
            add_semaphore(graph->waits, waits, import->desc.wait, import->desc.stages);
        if (index + 1 == graph->plan.batch_count)
            add_semaphore(graph->signals, signals, import->desc.signal, all);
    }
    add_semaphore(graph->signals, signals,
                  (sb_sync_point){timelines[SB_VULKAN], batch->signal_value}, all);
    info->pWaitSemaphoreInfos = graph->waits;
    info->pSignalSemaphoreInfos = graph->signals;
}

static bool submit(sb_graph *graph, uint32_t index, VkCommandBuffer commands)
{
    const sb_graph_desc *desc = &graph->desc;
    VkSubmitInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
        .commandBufferInfoCount = 1,
        .pCommandBufferInfos =
            &(VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                         .commandBuffer = commands},
    };
    list_semaphores(graph, index, &info);
    const int64_t begin_ns = sb_os_now_ns();
    if (desc->lock_queue)
        desc->lock_queue(desc->user, true);
    const bool ok =
        SB_CALL(&graph->failure, graph->vk, vkQueueSubmit2, desc->queue, 1, &info, NULL);
    if (desc->lock_queue)
        desc->lock_queue(desc->user, false);
    sb_graph_trace(graph, (sb_trace_event){SB_TRACE_CALL, "vkQueueSubmit2", begin_ns});
    graph->bridge->enqueued[SB_VULKAN] += ok;
    return ok;
}

static bool run_vulkan_batch(sb_graph *graph, uint32_t index, VkCommandBuffer commands)
{
    const sb_batch *batch = &graph->plan.batches[index];
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!SB_CALL(&graph->failure, graph->vk, vkBeginCommandBuffer, commands, &begin))
        return false;
    record_barriers(graph, commands, batch->opening);
    if (!run_steps(graph, batch, commands))
        return false;
    record_barriers(graph, commands, batch->closing);
    return SB_CALL(&graph->failure, graph->vk, vkEndCommandBuffer, commands) &&
           submit(graph, index, commands);
}

static bool run_cuda_batch(sb_graph *graph, const sb_batch *batch)
{
    if (!sb_cuda_begin_after(graph->bridge, batch->wait_value, &graph->failure))
        return false;
    const bool ran = run_steps(graph, batch, NULL);
    sb_error second;
    return sb_cuda_end(graph->bridge, ran ? &graph->failure : &second) && ran;
}

bool sb_graph_execute(sb_graph *graph)
{
    const VkCommandBuffer *commands = sb_graph_slot(graph, graph->begun)->commands;
    for (uint32_t i = 0; i < graph->plan.batch_count; i++) {
        const sb_batch *batch = &graph->plan.batches[i];
        if (!(batch->executor == SB_CUDA ? run_cuda_batch(graph, batch)
                                         : run_vulkan_batch(graph, i, *commands++)))
            return false;
    }
    return true;
}
