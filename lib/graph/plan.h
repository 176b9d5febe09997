// Compiling a frame: a pure function from its passes and its resources' entering states to a plan
// and their leaving states. It makes no GPU call and allocates nothing.
#pragma once

#include "bridge/ownership.h"
#include "graph/hazard.h"

enum {
    SB_MAX_BATCHES = SB_MAX_PASSES + 2, // one may only release, and one only end the imports
    SB_MAX_BARRIERS = 16384,
};

typedef struct sb_frame_resource {
    const char *name;
    uint32_t copy;      // of a ring
    uint32_t mip_count; // 1 for a buffer
    VkFlags usage;
    VkExtent2D size;
    bool is_buffer, is_depth, is_3d;
    bool shared; // CUDA may use it; such an image is always in the GENERAL layout

    bool is_output;   // what writes it is not culled
    bool for_host;    // which reads it after the frame
    bool is_imported; // Vulkan must end the frame owning it, in `leaving_layout`
    VkImageLayout leaving_layout;

    // As the last frame that used it left it.
    const sb_ownership *ownership;
    const sb_mip_state *mips;
} sb_frame_resource;

typedef struct sb_frame_use {
    uint32_t resource;
    sb_access access;
    uint32_t first_mip, mip_count;
} sb_frame_use;

typedef struct sb_frame_pass {
    const char *name;
    sb_executor executor;
    bool keep;
    bool draws; // it has an attachment
    uint32_t use_count;
    sb_frame_use uses[SB_MAX_USES];
} sb_frame_pass;

typedef struct sb_frame {
    sb_frame_pass passes[SB_MAX_PASSES];
    uint32_t pass_count;
    sb_frame_resource resources[SB_MAX_RESOURCES];
    uint32_t resource_count;
    uint64_t timelines[2]; // the last value that each executor signalled
} sb_frame;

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
    sb_span closing;       // barriers: releases, and those for what follows the frame
    uint64_t signal_value; // on its own timeline
} sb_batch;

typedef struct sb_plan {
    sb_batch batches[SB_MAX_BATCHES];
    uint32_t batch_count;
    sb_step steps[SB_MAX_PASSES]; // the passes that were not culled, in order
    uint32_t step_count;
    sb_barrier barriers[SB_MAX_BARRIERS];
    uint32_t barrier_count;

    sb_span lifetimes[SB_MAX_RESOURCES]; // the steps from each resource's first use to its last
    // Of an imported resource: the Vulkan batch that touches it first. All leave with the last.
    uint32_t entering_batches[SB_MAX_RESOURCES];

    // The leaving states. Each resource's mips lie together, from its entry in `first_mips`.
    sb_ownership ownerships[SB_MAX_RESOURCES];
    uint16_t first_mips[SB_MAX_RESOURCES];
    sb_mip_state mips[SB_MAX_RESOURCES * SB_MAX_MIPS];
    uint64_t timelines[2];
} sb_plan;

// Fails with SB_ERROR_USAGE if a pass asks for what its executor or a resource cannot do.
bool sb_frame_check(const sb_frame *frame, sb_error *error);

// Takes a frame that has been checked. Fails only if it needs too many barriers.
bool sb_plan_compile(const sb_frame *frame, sb_plan *plan, sb_error *error);

// The layout that an access finds the resource in.
static inline VkImageLayout sb_frame_resource_layout(const sb_frame_resource *resource,
                                                     sb_access access)
{
    if (resource->is_buffer)
        return VK_IMAGE_LAYOUT_UNDEFINED;
    return resource->shared ? VK_IMAGE_LAYOUT_GENERAL : sb_accesses[access].layout;
}

_Static_assert(SB_MAX_MIPS < 32, "a mask has a bit for each mip");

static inline uint32_t sb_mip_mask(const sb_frame_use *use)
{
    return ((1U << use->mip_count) - 1) << use->first_mip;
}

static inline uint32_t sb_span_end(sb_span span)
{
    return span.first + span.count;
}

static inline bool sb_span_has(sb_span span, uint32_t index)
{
    return index >= span.first && index < sb_span_end(span);
}
