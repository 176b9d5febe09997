// What the files of graph/ share.
#pragma once

#include "bridge/shared.h"
#include "cuda/timer.h"
#include "graph/plan.h"
#include "graph/programs.h"

typedef struct sb_resource_copy {
    sb_shared *object;
    uint64_t declaration; // the last that it joined
    uint32_t index;       // among that frame's resources
    sb_mip_state mips[SB_MAX_MIPS];
} sb_resource_copy;

struct sb_resource {
    sb_graph *graph;
    sb_resource_desc desc;
    VkFlags usage;        // with what the graph added
    uint64_t declaration; // the last that any copy joined
    uint64_t last_frame;  // that was submitted with it
    uint32_t last_copy;   // that such a frame took as its own
    bool destroyed;       // and waiting in the graph's list for that frame
    sb_resource *next_destroyed;
    sb_resource_copy copies[];
};

typedef struct sb_declared_pass {
    void (*run)(sb_pass *pass, const void *data);
    sb_use uses[SB_MAX_USES];
    _Alignas(16) unsigned char data[SB_MAX_PASS_DATA];
} sb_declared_pass;

typedef struct sb_declared_resource {
    sb_resource *resource;
    sb_resource_copy *copy;
} sb_declared_resource;

typedef struct sb_declared_import {
    uint32_t resource;
    sb_import_desc desc;
    sb_mip_state mips[SB_MAX_MIPS]; // as it enters
} sb_declared_import;

// What a frame in flight holds on to.
typedef struct sb_frame_slot {
    uint64_t end_values[2]; // of the timelines, once it has finished
    VkCommandPool pool;
    VkCommandBuffer commands[SB_MAX_BATCHES / 2 + 1];
    uint32_t command_count; // that have been allocated
    VkQueryPool timestamps;
    uint32_t timestamp_counts[2]; // by executor
    sb_frame_timing timing;
    sb_timed_pass timed_passes[SB_MAX_PASSES];
} sb_frame_slot;

typedef struct sb_timing_choice {
    sb_timing_level level;
    sb_timing_listener *listener;
    void *user;
} sb_timing_choice;

typedef enum sb_graph_phase {
    SB_PHASE_IDLE,
    SB_PHASE_DECLARING,
    SB_PHASE_RUNNING,   // within sb_graph_submit
    SB_PHASE_SUBMITTED, // idle, and the plan is the last frame's
} sb_graph_phase;

struct sb_graph {
    sb_graph_desc desc;
    sb_bridge *bridge; // these two are NULL if frames are only compiled
    const sb_vk *vk;
    VkSampler samplers[2][2]; // [nearest][wraps in u]
    sb_programs programs;

    sb_timing_choice timing;
    sb_timer *cuda_timer;
    uint64_t last_ticks;

    sb_error failure; // that ended the graph; SB_OK until then
    bool at_rest;     // after that failure, nothing runs any more
    sb_resource *destroyed;

    uint32_t frames_in_flight;
    uint64_t begun, submitted, retired; // frame numbers
    sb_frame_slot slots[SB_FRAME_SLOTS];

    // The frame being declared. `passes` and `resources` run parallel to the arrays in `frame`.
    sb_graph_phase phase;
    uint64_t declaration; // counts dropped frames too
    sb_error mistake;     // the first, in declaring it or in one of its passes
    sb_frame frame;
    sb_declared_pass passes[SB_MAX_PASSES];
    sb_declared_resource resources[SB_MAX_RESOURCES];
    sb_declared_import imports[SB_MAX_RESOURCES];
    uint32_t import_count;
    bool reads_previous;
    sb_plan plan;
    VkSemaphoreSubmitInfo waits[SB_MAX_RESOURCES + 1], signals[SB_MAX_RESOURCES + 1];
};

struct sb_pass {
    sb_graph *graph;
    uint32_t index;
    VkCommandBuffer commands;               // for a Vulkan pass
    const sb_cuda_view *views[SB_MAX_USES]; // for a CUDA pass
};

static inline sb_frame_slot *sb_graph_slot(sb_graph *graph, uint64_t frame)
{
    return &graph->slots[frame % SB_FRAME_SLOTS];
}

static inline void sb_graph_trace(const sb_graph *graph, sb_trace_event event)
{
    if (graph->desc.trace)
        graph->desc.trace(graph->desc.user, &event);
}

// declare.c: checks the frame and compiles its plan.
bool sb_graph_compile(sb_graph *graph, sb_error *error);

// declare.c: the plan has been enqueued, so resources take its leaving states.
void sb_graph_commit(sb_graph *graph);

// resource.c: frees it at once.
void sb_resource_free(sb_resource *resource);

// retire.c: frees the destroyed resources that no frame needs any more.
void sb_graph_free_destroyed(sb_graph *graph);

// wait.c: waits for a value of each timeline. Any failure but an interruption ends the graph.
bool sb_graph_await(sb_graph *graph, const uint64_t values[2], sb_error *error);

// wait.c: after a failure, waits until neither API runs anything. False if it was interrupted.
bool sb_graph_drain(sb_graph *graph);

// execute.c: makes what the plan needs and the graph lacks. It enqueues nothing of the frame.
bool sb_graph_prepare(sb_graph *graph, sb_error *error);

// execute.c: enqueues the plan. A failure is in graph->failure, and a pass's in graph->mistake.
bool sb_graph_execute(sb_graph *graph);

// pass.c. The last three fail the pass if they return false.
const sb_frame_pass *sb_pass_declaration(const sb_pass *pass);
const sb_use *sb_pass_use(const sb_pass *pass, uint32_t index);
sb_shared *sb_pass_object(const sb_pass *pass, uint32_t index);
bool sb_pass_require(sb_pass *pass, bool holds, const char *otherwise);
bool sb_pass_check_grid(sb_pass *pass, VkExtent3D grid, const uint32_t most[3]);
bool sb_pass_describe_image(sb_pass *pass, uint32_t index, VkDescriptorImageInfo *info);

// shader.c
bool sb_pass_begin_rendering(sb_pass *pass);

// timing.c. The last three report failure in graph->failure. `commands` is for Vulkan batches.
bool sb_timing_prepare(sb_graph *graph, sb_error *error);
bool sb_timing_before_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                           VkCommandBuffer commands);
bool sb_timing_after_step(sb_graph *graph, const sb_batch *batch, uint32_t step,
                          VkCommandBuffer commands);
bool sb_timing_report(sb_graph *graph, uint64_t frame);
