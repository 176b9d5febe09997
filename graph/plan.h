// Compiling a frame: a pure function from its passes and its resources' entering states to a plan
// and their leaving states. It makes no GPU call and allocates nothing.
#pragma once

#include "graph/hazard.h"

enum {
    SB_MAX_PASSES = 48,
    SB_MAX_USES = 6,
    SB_MAX_RESOURCES = 24,
    SB_MAX_MIPS = 16,
    SB_MAX_BARRIERS = 512,
};

typedef enum sb_executor {
    SB_VULKAN,
    SB_CUDA,
} sb_executor;

// One copy of a resource, as the last frame that used it left it. Zeroed, it is new.
typedef struct sb_resource_state {
    sb_executor owner;       // one API owns it at a time, even for reading
    uint64_t released_value; // Vulkan's timeline value after its last release
    uint64_t cuda_value;     // CUDA's timeline value after its last use there
    sb_mip_state mips[SB_MAX_MIPS];
} sb_resource_state;

typedef struct sb_frame_resource {
    const char *name;
    uint32_t mip_count; // 1 for a buffer
    VkImageUsageFlags usage;
    bool is_buffer;
    bool shared;            // CUDA may use it; such an image is always in the GENERAL layout
    bool is_output;         // what writes it is not culled
    sb_access final_access; // SB_ACCESS_HOST_READ or SB_ACCESS_PRESENT, if either follows
    sb_resource_state state;
} sb_frame_resource;

typedef struct sb_frame_use {
    uint32_t resource;
    sb_access access;
    uint32_t first_mip, mip_count;
} sb_frame_use;

typedef struct sb_frame_pass {
    const char *name;
    sb_executor executor;
    sb_frame_use uses[SB_MAX_USES];
    uint32_t use_count;
} sb_frame_pass;

typedef struct sb_frame {
    sb_frame_pass passes[SB_MAX_PASSES];
    uint32_t pass_count;
    sb_frame_resource resources[SB_MAX_RESOURCES];
    uint32_t resource_count;
    uint64_t timelines[2]; // the last value that each executor signalled
} sb_frame;

typedef enum sb_transfer {
    SB_TRANSFER_NONE,
    SB_TRANSFER_RELEASE, // to VK_QUEUE_FAMILY_EXTERNAL
    SB_TRANSFER_ACQUIRE, // from it
} sb_transfer;

typedef struct sb_barrier {
    uint32_t resource;
    uint32_t first_mip, mip_count;
    sb_transfer transfer;
    sb_scope before, after;
} sb_barrier;

// A stretch of one of the plan's arrays.
typedef struct sb_span {
    uint32_t first, count;
} sb_span;

typedef struct sb_step {
    uint32_t pass;
    sb_span barriers; // go before the pass
} sb_step;

// One queue submission, or one stretch of the CUDA stream. Its parts run in this order.
typedef struct sb_batch {
    sb_executor executor;
    uint64_t wait_value; // on the other executor's timeline; 0 is no wait
    sb_span opening;     // barriers: acquires
    sb_span steps;
    sb_span closing;       // barriers: releases, and those for final accesses
    uint64_t signal_value; // on its own timeline
} sb_batch;

typedef struct sb_plan {
    sb_batch batches[SB_MAX_PASSES + 1];
    uint32_t batch_count;
    sb_step steps[SB_MAX_PASSES]; // the passes that were not culled, in order
    uint32_t step_count;
    sb_barrier barriers[SB_MAX_BARRIERS];
    uint32_t barrier_count;

    sb_span lifetimes[SB_MAX_RESOURCES]; // the steps from each resource's first use to its last
    sb_resource_state leaving[SB_MAX_RESOURCES];
    uint64_t timelines[2];
} sb_plan;

// Fails with SB_ERROR_USAGE if a pass asks for what its executor or a resource cannot do.
bool sb_plan_compile(const sb_frame *frame, sb_plan *plan, sb_error *error);

// The layout that an access finds the resource in.
VkImageLayout sb_frame_resource_layout(const sb_frame_resource *resource, sb_access access);

// The index of the use that makes this a graphics pass, or -1.
int sb_frame_pass_attachment(const sb_frame_pass *pass);

static inline uint32_t sb_span_end(sb_span span)
{
    return span.first + span.count;
}

static inline bool sb_span_has(sb_span span, uint32_t index)
{
    return index >= span.first && index < sb_span_end(span);
}
