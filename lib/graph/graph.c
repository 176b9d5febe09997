// A graph's life, and the beginning and the end of its frames.
#include <stdlib.h>

#include "graph/internal.h"

static bool create_sampler(sb_graph *graph, bool nearest, bool wraps, sb_error *error)
{
    static const char *const names[2][2] = {{"linear", "linear, wrapping"},
                                            {"nearest", "nearest, wrapping"}};
    const VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode =
            nearest || wraps ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU =
            wraps ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VkSampler *sampler = &graph->samplers[nearest][wraps];
    if (!SB_CREATE(error, graph->vk, *sampler, vkCreateSampler, &info))
        return false;
    sb_vk_name(graph->vk, VK_OBJECT_TYPE_SAMPLER, *sampler, names[nearest][wraps]);
    return true;
}

static bool create_objects(sb_graph *graph, sb_error *error)
{
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = graph->vk->queue_family,
    };
    for (sb_frame_slot *slot = graph->slots; slot < graph->slots + SB_FRAME_SLOTS; slot++) {
        if (!SB_CREATE(error, graph->vk, slot->pool, vkCreateCommandPool, &pool))
            return false;
        sb_vk_name(graph->vk, VK_OBJECT_TYPE_COMMAND_POOL, slot->pool, "frame commands");
    }
    for (int i = 0; i < 4; i++)
        if (!create_sampler(graph, i / 2, i % 2, error))
            return false;
    return true;
}

sb_graph *sb_graph_create(const sb_graph_desc *desc, sb_error *error)
{
    if (!SB_CHECK_RESERVED(desc, "sb_graph_desc", error))
        return NULL;
    // With a queue and no bridge, the caller has missed that sb_bridge_create failed.
    if (desc->bridge ? !desc->queue || !(desc->bridge->vk.abilities & SB_ABILITY_GRAPH)
                     : desc->queue != NULL) {
        sb_error_set(error, SB_ERROR_USAGE,
                     "a graph needs a queue, and a bridge made with SB_ABILITY_GRAPH");
        return NULL;
    }
    sb_graph *graph = sb_calloc(1, sizeof *graph, error);
    if (!graph)
        return NULL;
    graph->desc = *desc;
    graph->bridge = graph->programs.bridge = desc->bridge;
    graph->vk = desc->bridge ? &desc->bridge->vk : NULL;
    graph->frames_in_flight = 2;
    if (!graph->vk || create_objects(graph, error))
        return graph;
    sb_graph_destroy(graph);
    return NULL;
}

static void destroy_objects(sb_graph *graph)
{
    const sb_vk *vk = graph->vk;
    sb_timer_destroy(graph->cuda_timer);
    sb_programs_destroy(&graph->programs);
    for (size_t i = 0; i < SB_FRAME_SLOTS; i++) {
        vk->vkDestroyQueryPool(vk->device, graph->slots[i].timestamps, NULL);
        vk->vkDestroyCommandPool(vk->device, graph->slots[i].pool, NULL);
    }
    for (int i = 0; i < 4; i++)
        vk->vkDestroySampler(vk->device, graph->samplers[i / 2][i % 2], NULL);
}

bool sb_graph_destroy(sb_graph *graph)
{
    if (!graph)
        return true;
    graph->phase = SB_PHASE_IDLE;
    graph->timing.listener = NULL;
    const bool at_rest = sb_graph_come_to_rest(graph);
    if (at_rest && graph->vk)
        destroy_objects(graph);
    free(graph);
    return at_rest;
}

sb_bridge *sb_graph_bridge(const sb_graph *graph)
{
    return graph->bridge;
}

void sb_graph_set_frames_in_flight(sb_graph *graph, uint32_t count)
{
    graph->frames_in_flight = SB_MIN(SB_MAX(count, 1), SB_FRAME_SLOTS);
}

uint64_t sb_graph_frame(const sb_graph *graph)
{
    return graph->begun;
}

static void drop_frame(sb_graph *graph)
{
    graph->begun = graph->submitted;
    graph->phase = SB_PHASE_IDLE;
    graph->mistake.status = SB_OK;
    sb_graph_free_destroyed(graph);
}

bool sb_graph_begin_frame(sb_graph *graph, sb_error *error)
{
    if (graph->phase == SB_PHASE_RUNNING)
        return sb_fail(error, SB_ERROR_USAGE, "a pass cannot begin a frame");
    if (graph->phase == SB_PHASE_DECLARING)
        drop_frame(graph);
    const uint64_t frame = graph->submitted + 1;
    if (!sb_graph_wait(graph, frame - SB_MIN(frame, graph->frames_in_flight), error))
        return false;
    graph->begun = frame;
    graph->declaration++;
    graph->phase = SB_PHASE_DECLARING;
    graph->frame.pass_count = graph->frame.resource_count = graph->import_count = 0;
    graph->reads_previous = false;
    sb_graph_slot(graph, frame)->timing.host_begin_ns = sb_os_now_ns();
    return true;
}

static bool run_frame(sb_graph *graph, sb_error *error)
{
    if (!sb_graph_compile(graph, error) || (graph->vk && !sb_graph_prepare(graph, error))) {
        drop_frame(graph);
        return false;
    }
    const bool enqueued = !graph->vk || sb_graph_execute(graph);
    sb_graph_commit(graph);
    graph->phase = SB_PHASE_SUBMITTED;
    if (enqueued) {
        sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
        slot->end_values[SB_VULKAN] = graph->plan.timelines[SB_VULKAN];
        slot->end_values[SB_CUDA] = graph->plan.timelines[SB_CUDA];
        slot->timing.host_end_ns = sb_os_now_ns();
        graph->submitted = graph->begun;
    }
    if (enqueued && graph->mistake.status == SB_OK)
        return true;
    // A kernel that could not be launched is the cause of whatever failed after it.
    *error = graph->mistake.status != SB_OK ? graph->mistake : graph->failure;
    graph->mistake.status = SB_OK;
    return false;
}

bool sb_graph_submit(sb_graph *graph, sb_error *error)
{
    if (graph->failure.status != SB_OK) {
        *error = graph->failure;
        return false;
    }
    if (graph->phase != SB_PHASE_DECLARING) {
        if (graph->phase != SB_PHASE_RUNNING)
            graph->mistake.status = SB_OK;
        return sb_fail(error, SB_ERROR_USAGE,
                       "there is no frame to submit: each needs an sb_graph_begin_frame");
    }
    graph->phase = SB_PHASE_RUNNING;
    sb_graph_trace(graph, (sb_trace_event){SB_TRACE_BEGIN, "frame"});
    const bool ok = run_frame(graph, error);
    sb_graph_trace(graph, (sb_trace_event){SB_TRACE_END});
    return ok;
}

bool sb_graph_prepare_inline(sb_graph *graph, const sb_kernel *kernel, sb_error *error)
{
    return graph->vk ? sb_programs_kernel(&graph->programs, SB_VULKAN, kernel, error) != NULL
                     : sb_fail(error, SB_ERROR_USAGE, "a graph with no bridge runs no kernels");
}
