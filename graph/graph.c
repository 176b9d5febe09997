// A graph's life, and the declaring and pacing of its frames.
#include "graph/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "graph/internal.h"

// Enough command buffers for any frame, so that one with more batches than usual makes none.
static bool create_commands(const sb_gpu *gpu, sb_frame_slot *slot, sb_error *error)
{
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = gpu->adapter.queue_family,
    };
    if (!SB_VK_CREATE(error, slot->pool, vkCreateCommandPool, gpu->device, &pool))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_COMMAND_POOL, slot->pool, "frame commands");

    const VkCommandBufferAllocateInfo buffers = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = slot->pool,
        .commandBufferCount = SB_COUNT(slot->commands),
    };
    if (!SB_VK(error, vkAllocateCommandBuffers, gpu->device, &buffers, slot->commands))
        return false;
    for (size_t i = 0; i < SB_COUNT(slot->commands); i++)
        sb_gpu_name(gpu, VK_OBJECT_TYPE_COMMAND_BUFFER, slot->commands[i], "batch");
    return true;
}

sb_graph *sb_graph_create(const sb_graph_desc *desc, sb_error *error)
{
    sb_graph *graph = sb_allocate(1, sizeof *graph, error);
    if (!graph)
        return NULL;
    graph->gpu = graph->programs.gpu = desc->gpu;
    graph->cuda = graph->programs.cuda = desc->cuda;
    graph->trace = desc->trace;
    graph->frames_in_flight = 2;
    sb_graph_set_timing(graph, SB_TIMING_OFF, NULL, NULL);
    bool ok = !graph->gpu || sb_timelines_init(&graph->timelines, desc->gpu, desc->cuda, error);
    for (size_t i = 0; ok && graph->gpu && i < SB_FRAME_SLOTS; i++)
        ok = create_commands(graph->gpu, &graph->slots[i], error);
    if (ok)
        return graph;
    sb_graph_destroy(graph);
    return NULL;
}

bool sb_graph_destroy(sb_graph *graph)
{
    const bool runs = graph && graph->gpu;
    const bool at_rest = !runs || sb_timelines_drain(&graph->timelines);
    if (runs && at_rest) {
        sb_cuda_timer_destroy(graph->timers.cuda);
        sb_programs_destroy(&graph->programs);
        sb_timelines_destroy(&graph->timelines);
        for (size_t i = 0; i < SB_FRAME_SLOTS; i++) {
            vkDestroyQueryPool(graph->gpu->device, graph->slots[i].timestamps, NULL);
            vkDestroyCommandPool(graph->gpu->device, graph->slots[i].pool, NULL);
        }
    }
    free(graph);
    return at_rest;
}

const sb_gpu *sb_graph_gpu(const sb_graph *graph)
{
    return graph->gpu;
}

void sb_graph_set_frames_in_flight(sb_graph *graph, uint32_t count)
{
    graph->frames_in_flight = SB_CLAMP(count, 1, SB_FRAME_SLOTS);
}

static bool healthy(const sb_graph *graph)
{
    return graph->failure.status == SB_OK;
}

static bool report(const sb_graph *graph, sb_error *error)
{
    if (!healthy(graph))
        *error = graph->failure;
    return healthy(graph);
}

bool sb_graph_wait(sb_graph *graph, uint64_t frame, sb_error *error)
{
    frame = SB_MIN(frame, graph->submitted);
    while (graph->gpu && healthy(graph) && graph->retired < frame) {
        const uint64_t next = graph->retired + 1;
        const int64_t begin_ns = sb_clock_ns();
        if (!sb_timelines_wait(&graph->timelines, sb_graph_slot(graph, next)->end_values,
                               &graph->failure))
            break;
        sb_trace_add_call(graph->trace, "vkWaitSemaphores", begin_ns);
        graph->retired = next;
        sb_timing_report(graph, next);
    }
    return report(graph, error);
}

bool sb_graph_finish(sb_graph *graph, sb_error *error)
{
    return sb_graph_wait(graph, graph->submitted, error);
}

uint64_t sb_graph_finished_frame(sb_graph *graph)
{
    uint64_t frame = graph->retired;
    while (frame < graph->submitted &&
           sb_timelines_reached(&graph->timelines, sb_graph_slot(graph, frame + 1)->end_values))
        frame++;
    sb_error reported_later;
    sb_graph_wait(graph, frame, &reported_later);
    return graph->retired;
}

bool sb_graph_settle(sb_graph *graph, uint64_t frame)
{
    sb_error reported_later;
    return sb_graph_wait(graph, frame, &reported_later) || sb_timelines_drain(&graph->timelines);
}

bool sb_graph_come_to_rest(sb_graph *graph)
{
    return sb_graph_settle(graph, graph->submitted);
}

bool sb_graph_begin_frame(sb_graph *graph, sb_error *error)
{
    const uint64_t frame = graph->submitted + 1;
    if (!sb_graph_wait(graph, frame - SB_MIN(frame, graph->frames_in_flight), error))
        return false;
    graph->begun = frame;
    graph->frame.pass_count = graph->frame.resource_count = 0;
    sb_graph_slot(graph, frame)->timing.host_begin_ns = sb_clock_ns();
    return true;
}

uint64_t sb_graph_frame(const sb_graph *graph)
{
    return graph->begun;
}

static bool has_room(sb_graph *graph, size_t wanted, size_t limit, const char *what)
{
    if (wanted > limit && healthy(graph))
        sb_error_set(&graph->failure, SB_ERROR_LIMIT, "a frame may have at most %zu %s", limit,
                     what);
    return wanted <= limit;
}

// The resource's index in this frame, which it joins if it must.
static uint32_t enlist(sb_graph *graph, sb_resource *resource)
{
    sb_frame *frame = &graph->frame;
    for (uint32_t i = 0; i < frame->resource_count; i++)
        if (graph->resources[i] == resource)
            return i;
    if (!has_room(graph, frame->resource_count + 1, SB_MAX_RESOURCES, "resources"))
        return 0;
    resource->last_frame = graph->begun;
    graph->resources[frame->resource_count] = resource;
    frame->resources[frame->resource_count] = (sb_frame_resource){
        .name = resource->desc.name,
        .mip_count = resource->desc.mip_count,
        .usage = resource->desc.usage,
        .is_buffer = resource->desc.size_bytes != 0,
        .shared = resource->desc.shared,
        .state = sb_resource_current(resource)->state,
    };
    return frame->resource_count++;
}

void sb_graph_add_pass(sb_graph *graph, const sb_pass_desc *desc)
{
    if (!has_room(graph, graph->frame.pass_count + 1, SB_MAX_PASSES, "passes") ||
        !has_room(graph, desc->data.size, SB_MAX_PASS_DATA, "bytes of data in a pass"))
        return;
    if (desc->executor == SB_CUDA && graph->gpu && !graph->cuda && healthy(graph))
        sb_error_set(&graph->failure, SB_ERROR_UNSUPPORTED,
                     "the pass '%s' needs CUDA, which is unavailable", desc->name);
    sb_declared_pass *declared = &graph->passes[graph->frame.pass_count];
    declared->desc = *desc;
    if (desc->data.size)
        memcpy(declared->data, desc->data.data, desc->data.size);

    sb_frame_pass *pass = &graph->frame.passes[graph->frame.pass_count++];
    *pass = (sb_frame_pass){.name = desc->name, .executor = desc->executor};
    for (size_t i = 0; i < SB_MAX_USES && desc->uses[i].resource; i++) {
        sb_use *use = &declared->desc.uses[i];
        use->mip_count = SB_MAX(use->mip_count, 1);
        use->srgb &= use->resource->desc.format == VK_FORMAT_R8G8B8A8_UNORM;
        pass->uses[pass->use_count++] = (sb_frame_use){enlist(graph, use->resource), use->access,
                                                       use->first_mip, use->mip_count};
    }
}

static sb_frame_resource *mark_output(sb_graph *graph, sb_resource *resource)
{
    sb_frame_resource *output = &graph->frame.resources[enlist(graph, resource)];
    output->is_output = true;
    return output;
}

void sb_graph_keep(sb_graph *graph, sb_resource *resource)
{
    mark_output(graph, resource);
}

void sb_graph_keep_for_host(sb_graph *graph, sb_resource *buffer)
{
    mark_output(graph, buffer)->final_access = SB_ACCESS_HOST_READ;
}

sb_resource *sb_graph_import_swapchain_image(sb_graph *graph, const sb_swapchain_image *image)
{
    graph->swapchain_image = *image;
    sb_resource *resource = &graph->swapchain;
    resource->graph = graph;
    resource->desc = (sb_resource_desc){"swapchain",   image->format,  image->width,
                                        image->height, .mip_count = 1, .copies = 1};
    resource->copies[0].image.handle = image->image;
    // To the first barrier, the display is a reader at the stage that waits for `acquired`.
    resource->copies[0].state.mips[0] =
        (sb_mip_state){.read_stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT};
    mark_output(graph, resource)->final_access = SB_ACCESS_PRESENT;
    return resource;
}

bool sb_graph_submit(sb_graph *graph, sb_error *error)
{
    sb_frame *frame = &graph->frame;
    sb_range_begin(graph->trace, "frame");
    if (healthy(graph) && sb_plan_compile(frame, &graph->plan, &graph->failure) &&
        (!graph->gpu || sb_graph_execute(graph))) {
        for (uint32_t i = 0; i < frame->resource_count; i++)
            sb_resource_current(graph->resources[i])->state = graph->plan.leaving[i];
        sb_frame_slot *slot = sb_graph_slot(graph, graph->begun);
        memcpy(frame->timelines, graph->plan.timelines, sizeof frame->timelines);
        memcpy(slot->end_values, graph->plan.timelines, sizeof slot->end_values);
        slot->timing.host_end_ns = sb_clock_ns();
        graph->submitted = graph->begun;
    }
    sb_range_end(graph->trace);
    return report(graph, error);
}

const sb_frame *sb_graph_declaration(const sb_graph *graph)
{
    return &graph->frame;
}

const sb_plan *sb_graph_plan(const sb_graph *graph)
{
    return &graph->plan;
}

bool sb_graph_prepare_inline(sb_graph *graph, const sb_kernel *kernel, sb_error *error)
{
    return sb_programs_function(&graph->programs, SB_VULKAN, kernel, error);
}
