// Hazards within the Vulkan queue, for one mip of one resource.
#pragma once

#include <vulkan/vulkan_core.h>

#include "base/error.h"

// How a pass uses a resource. The shader stage follows from the pass: one with a colour
// attachment draws, and any other computes.
typedef enum sb_access {
    SB_ACCESS_NONE,
    SB_ACCESS_SAMPLED,
    SB_ACCESS_STORAGE_READ,
    SB_ACCESS_STORAGE_WRITE,
    SB_ACCESS_STORAGE_READ_WRITE,
    SB_ACCESS_COLOR_WRITE, // draws over every pixel
    SB_ACCESS_COLOR_BLEND, // draws onto what is there
    SB_ACCESS_COPY_READ,
    SB_ACCESS_COPY_WRITE, // clears too
    // What may follow a frame; no pass has these.
    SB_ACCESS_HOST_READ,
    SB_ACCESS_PRESENT,
} sb_access;

typedef struct sb_access_info {
    const char *name;
    bool reads, writes;
    VkPipelineStageFlags2 stages; // 0 for "the pass's shaders"
    VkAccessFlags2 access;
    VkImageLayout layout;
    VkImageUsageFlags usage; // that an image must have; copies are always allowed
} sb_access_info;

const sb_access_info *sb_access_describe(sb_access access);

// One side of a barrier.
typedef struct sb_scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access;
    VkImageLayout layout;
} sb_scope;

typedef struct sb_mip_state {
    sb_scope write;                    // the last write or layout change, and the layout now
    VkPipelineStageFlags2 read_stages; // that have read since
    uint32_t informed_readers;         // a bit for each kind of read that has had its barrier
} sb_mip_state;

// Notes an access. If it needs a barrier first, returns true and the barrier's two sides.
bool sb_mip_state_access(sb_mip_state *state, sb_access access, bool draws, VkImageLayout layout,
                         sb_scope *before, sb_scope *after);

// All that has touched the mip: what a write, a layout change or a release must wait for.
sb_scope sb_mip_state_pending(const sb_mip_state *state);
