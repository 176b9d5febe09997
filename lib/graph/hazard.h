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

_Static_assert(2 * SB_COUNT(sb_accesses) <= 8 * sizeof((sb_mip_state){0}.informed_readers),
               "each access needs a bit for draws and one for dispatches");

// An access in a particular pass, which is the same for each mip of a use.
typedef struct sb_touch {
    sb_scope scope;
    uint64_t reader; // its bit among informed_readers; 0 for a write
    // Those that a later write must wait for. The host has finished reading before it submits
    // again.
    VkPipelineStageFlags2 read_stages;
} sb_touch;

static inline sb_touch sb_touch_of(sb_access access, bool draws, VkImageLayout layout)
{
    const sb_access_info *info = &sb_accesses[access];
    const VkPipelineStageFlags2 shaders =
        draws ? VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT
              : VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    const VkPipelineStageFlags2 stages = info->stages ? info->stages : shaders;
    return (sb_touch){{stages, info->access, layout},
                      (uint64_t)!info->writes << (2 * access + (draws && !info->stages)),
                      stages & ~VK_PIPELINE_STAGE_2_HOST_BIT};
}

// All that has touched the mip: what a write, a layout change or a release must wait for.
static inline sb_scope sb_mip_state_pending(const sb_mip_state *state)
{
    return (sb_scope){state->write.stages | state->read_stages, state->write.access,
                      state->write.layout};
}

// Notes a touch. If it needs a barrier first, returns true and what that must wait for.
static inline bool sb_mip_state_touch(sb_mip_state *state, const sb_touch *touch, sb_scope *before)
{
    const sb_scope after = touch->scope;
    const bool changes_layout = after.layout != state->write.layout;
    if (!touch->reader || changes_layout) {
        *before = sb_mip_state_pending(state);
        // A layout change is a write that is already available. Later readers need only chain from
        // the stages that waited for it.
        *state = (sb_mip_state){{after.stages, touch->reader ? 0 : after.access, after.layout},
                                .informed_readers = touch->reader};
        return before->stages || changes_layout;
    }
    if (state->informed_readers & touch->reader)
        return false;
    *before = state->write;
    state->informed_readers |= touch->reader;
    state->read_stages |= touch->read_stages;
    return before->stages;
}
