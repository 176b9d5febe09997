// Hazards within the Vulkan queue, for one mip of one resource.
#pragma once

#include <skybridge/inspect.h>

#include "os/support.h"

// What follows a frame that writes a buffer for the host. No pass has it.
#define SB_ACCESS_HOST_READ ((sb_access)(SB_ACCESS_INDIRECT + 1))

typedef enum sb_role {
    SB_ROLE_OTHER,
    SB_ROLE_BOUND, // to a shader or a kernel
    SB_ROLE_COPY,
    SB_ROLE_COLOR,
    SB_ROLE_DEPTH,
} sb_role;

typedef struct sb_access_info {
    const char *name;
    bool reads, writes;
    VkPipelineStageFlags2 stages; // 0 for "the pass's shaders"
    VkAccessFlags2 access;
    VkImageLayout layout;
    sb_role role;
    // That an image or a buffer must have. With 0, that kind cannot be used so.
    VkImageUsageFlags image_usage;
    VkBufferUsageFlags buffer_usage;
} sb_access_info;

// By sb_access.
extern const sb_access_info sb_accesses[SB_ACCESS_HOST_READ + 1];

static inline bool sb_is_attachment(sb_access access)
{
    return sb_accesses[access].role >= SB_ROLE_COLOR;
}

typedef struct sb_mip_state {
    sb_scope write;                    // the last write or layout change, and the layout now
    VkPipelineStageFlags2 read_stages; // that have read since
    uint64_t informed_readers;         // a bit for each kind of read that has had its barrier
} sb_mip_state;

// Notes an access. If it needs a barrier first, returns true and the barrier's two sides.
bool sb_mip_state_access(sb_mip_state *state, sb_access access, bool draws, VkImageLayout layout,
                         sb_scope *before, sb_scope *after);

// All that has touched the mip: what a write, a layout change or a release must wait for.
sb_scope sb_mip_state_pending(const sb_mip_state *state);
