// What the files of graph/ share. Nothing outside includes this.
#pragma once

#include <stdalign.h>

#include "cuda/timer.h"
#include "gpu/buffer.h"
#include "gpu/image.h"
#include "graph/graph.h"
#include "graph/programs.h"
#include "graph/timelines.h"
#include "graph/timing.h"

typedef struct sb_resource_copy {
    sb_gpu_image image; // one of these two
    sb_gpu_buffer buffer;
    sb_cuda_memory *imported;
    sb_resource_state state;
} sb_resource_copy;

struct sb_resource {
    sb_graph *graph;
    sb_resource_desc desc;
    uint64_t last_frame; // that declared it
    sb_resource_copy copies[SB_MAX_COPIES];
};

typedef struct sb_declared_pass {
    sb_pass_desc desc;
    alignas(16) unsigned char data[SB_MAX_PASS_DATA];
} sb_declared_pass;

// What a frame in flight holds on to.
typedef struct sb_frame_slot {
    uint64_t end_values[2]; // of the timelines, once it has finished
    VkCommandPool pool;
    VkCommandBuffer commands[SB_MAX_PASSES / 2 + 1];
    uint32_t command_count; // in use
    VkQueryPool timestamps;
    uint32_t timestamp_counts[2]; // by executor
    sb_frame_timing timing;
} sb_frame_slot;

typedef struct sb_graph_timers {
    sb_timing_level level;
    sb_timing_listener *listener;
    void *listener_data;
    sb_cuda_timer *cuda;
    // For the trace's arrows: the latest signals of each executor, by value.
    sb_trace_handoff signals[2][4 * SB_FRAME_SLOTS];
} sb_graph_timers;

struct sb_graph {
    sb_gpu *gpu;
    sb_cuda *cuda;
    sb_trace *trace;
    sb_timelines timelines;
    sb_programs programs;
    sb_graph_timers timers;
    sb_error failure; // the first; SB_OK until then

    uint32_t frames_in_flight;
    uint64_t begun, submitted, retired; // frame numbers
    sb_frame_slot slots[SB_FRAME_SLOTS];

    // The frame being declared. `passes` and `resources` run parallel to the arrays in `frame`.
    sb_frame frame;
    sb_declared_pass passes[SB_MAX_PASSES];
    sb_resource *resources[SB_MAX_RESOURCES];
    sb_resource swapchain;
    sb_swapchain_image swapchain_image;
    sb_plan plan;
};

struct sb_pass {
    sb_graph *graph;
    uint32_t index;
    VkCommandBuffer commands; // for a Vulkan pass
};

static inline sb_frame_slot *sb_graph_slot(sb_graph *graph, uint64_t frame)
{
    return &graph->slots[frame % SB_FRAME_SLOTS];
}

// The copy that the frame being declared uses.
static inline sb_resource_copy *sb_resource_current(sb_resource *resource)
{
    return &resource->copies[resource->graph->begun % resource->desc.copies];
}

// graph.c: waits for `frame` or, after a failure, for everything. False if the GPU is still busy.
bool sb_graph_settle(sb_graph *graph, uint64_t frame);

// resource.c: imports the current copy into CUDA, unless that has been done.
bool sb_resource_share(sb_resource *resource, sb_error *error);

// The rest report failure in graph->failure.

// execute.c: enqueues the plan.
bool sb_graph_execute(sb_graph *graph);

// pass.c: calls the pass's callback, within dynamic rendering if it draws.
bool sb_pass_run(sb_pass *pass);

// timing.c. `commands` is for Vulkan batches.
bool sb_timing_before_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                           VkCommandBuffer commands);
bool sb_timing_after_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                          VkCommandBuffer commands);
bool sb_timing_prepare(sb_graph *graph); // before the frame enqueues anything
bool sb_timing_report(sb_graph *graph, uint64_t frame);
