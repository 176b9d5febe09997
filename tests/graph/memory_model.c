#include "tests/graph/memory_model.h"

#define STAGE(name) VK_PIPELINE_STAGE_2_##name##_BIT
#define ACCESS(name) VK_ACCESS_2_##name##_BIT

enum {
    GRAPHICS_STAGE_COUNT = 8
};

// The graphics pipeline comes first, in its logical order.
static const VkPipelineStageFlags2 stages[MODEL_STAGE_COUNT] = {
    STAGE(DRAW_INDIRECT),
    STAGE(INDEX_INPUT),
    STAGE(VERTEX_ATTRIBUTE_INPUT),
    STAGE(VERTEX_SHADER),
    STAGE(EARLY_FRAGMENT_TESTS),
    STAGE(FRAGMENT_SHADER),
    STAGE(LATE_FRAGMENT_TESTS),
    STAGE(COLOR_ATTACHMENT_OUTPUT),
    STAGE(COMPUTE_SHADER),
    STAGE(ALL_TRANSFER),
    STAGE(HOST),
};

static const VkAccessFlags2 all_reads =
    ACCESS(SHADER_SAMPLED_READ) | ACCESS(SHADER_STORAGE_READ) | ACCESS(COLOR_ATTACHMENT_READ) |
    ACCESS(TRANSFER_READ) | ACCESS(HOST_READ) | ACCESS(DEPTH_STENCIL_ATTACHMENT_READ) |
    ACCESS(VERTEX_ATTRIBUTE_READ) | ACCESS(INDEX_READ) | ACCESS(INDIRECT_COMMAND_READ);
static const VkAccessFlags2 all_writes = ACCESS(SHADER_STORAGE_WRITE) |
                                         ACCESS(COLOR_ATTACHMENT_WRITE) | ACCESS(TRANSFER_WRITE) |
                                         ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE);

// An access scope has only the stages that are named. The host is no part of ALL_COMMANDS.
static VkPipelineStageFlags2 named_stages(VkPipelineStageFlags2 mask)
{
    return mask & STAGE(ALL_COMMANDS) ? mask | ~STAGE(HOST) : mask;
}

// A synchronisation scope also has the logically earlier stages, or the later ones.
static VkPipelineStageFlags2 scope_stages(VkPipelineStageFlags2 mask, bool later)
{
    VkPipelineStageFlags2 scope = named_stages(mask);
    for (int named = 0; named < GRAPHICS_STAGE_COUNT; named++)
        for (int other = 0; other < GRAPHICS_STAGE_COUNT; other++)
            if (mask & stages[named] && (other > named) == later)
                scope |= stages[other];
    return scope;
}

static VkAccessFlags2 named_accesses(VkAccessFlags2 mask)
{
    return mask | (mask & ACCESS(MEMORY_READ) ? all_reads : 0) |
           (mask & ACCESS(MEMORY_WRITE) ? all_writes : 0);
}

static void order_before(model_operation *operation, sb_scope after)
{
    operation->followers |= scope_stages(after.stages, true);
    for (int s = 0; operation->available && s < MODEL_STAGE_COUNT; s++)
        if (named_stages(after.stages) & stages[s])
            operation->visible[s] |= named_accesses(after.access);
}

// Applies the barrier to an earlier operation, and says whether that is in its first scope.
static bool apply(model_operation *operation, const sb_barrier *barrier)
{
    if (!((operation->stage | operation->followers) & scope_stages(barrier->before.stages, false)))
        return false;
    const VkAccessFlags2 written = operation->access & all_writes;
    if (operation->stage & named_stages(barrier->before.stages) &&
        (named_accesses(barrier->before.access) & written) == written)
        operation->available = true;
    order_before(operation, barrier->after);
    return true;
}

const char *model_barrier(model_mip *mip, const sb_barrier *barrier)
{
    if (barrier->before.layout != mip->layout)
        return "a barrier's old layout is not the image's";
    if (barrier->after.layout == VK_IMAGE_LAYOUT_UNDEFINED && mip->layout != barrier->after.layout)
        return "a transition to UNDEFINED";

    // A layout transition or an ownership transfer may read and write all of the memory.
    const bool writes = barrier->transfer || barrier->after.layout != mip->layout;
    for (uint32_t i = 0; i < mip->count; i++) {
        model_operation *earlier = &mip->history[i];
        const bool precedes_everything = earlier->followers & STAGE(ALL_COMMANDS);
        if (!apply(earlier, barrier) && !precedes_everything && writes)
            return "a transition or a transfer races with an earlier access";
        if (writes && earlier->writes && !earlier->available)
            return "a transition or a transfer follows a write that is not available";
    }
    if (writes) {
        *mip = (model_mip){barrier->after.layout, {{.writes = true, .available = true}}, 1};
        order_before(&mip->history[0], barrier->after);
    }
    return NULL;
}

// What the commands behind each access do, and the layout that serves besides GENERAL.
static sb_scope commands_for(sb_access access, bool draws)
{
    const VkPipelineStageFlags2 shaders =
        draws ? STAGE(VERTEX_SHADER) | STAGE(FRAGMENT_SHADER) : STAGE(COMPUTE_SHADER);
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    const sb_scope blend = {STAGE(COLOR_ATTACHMENT_OUTPUT),
                            ACCESS(COLOR_ATTACHMENT_READ) | ACCESS(COLOR_ATTACHMENT_WRITE),
                            VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const sb_scope depth = {STAGE(EARLY_FRAGMENT_TESTS) | STAGE(LATE_FRAGMENT_TESTS),
                            ACCESS(DEPTH_STENCIL_ATTACHMENT_READ) |
                                ACCESS(DEPTH_STENCIL_ATTACHMENT_WRITE),
                            VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const sb_scope scopes[] = {
        [SB_ACCESS_SAMPLED] = {shaders, ACCESS(SHADER_SAMPLED_READ),
                               VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL},
        [SB_ACCESS_STORAGE_READ] = {shaders, ACCESS(SHADER_STORAGE_READ), general},
        [SB_ACCESS_STORAGE_WRITE] = {shaders, ACCESS(SHADER_STORAGE_WRITE), general},
        [SB_ACCESS_STORAGE_READ_WRITE] =
            {shaders, ACCESS(SHADER_STORAGE_READ) | ACCESS(SHADER_STORAGE_WRITE), general},
        [SB_ACCESS_COLOR_WRITE] = {STAGE(COLOR_ATTACHMENT_OUTPUT), ACCESS(COLOR_ATTACHMENT_WRITE),
                                   VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL},
        [SB_ACCESS_COLOR_BLEND] = blend,
        [SB_ACCESS_COLOR_CLEAR] = blend,
        [SB_ACCESS_DEPTH_CLEAR] = depth,
        [SB_ACCESS_DEPTH_UPDATE] = depth,
        [SB_ACCESS_DEPTH_READ] = {depth.stages, ACCESS(DEPTH_STENCIL_ATTACHMENT_READ),
                                  VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL},
        [SB_ACCESS_VERTEX] = {STAGE(VERTEX_ATTRIBUTE_INPUT), ACCESS(VERTEX_ATTRIBUTE_READ)},
        [SB_ACCESS_INDEX] = {STAGE(INDEX_INPUT), ACCESS(INDEX_READ)},
        [SB_ACCESS_INDIRECT] = {STAGE(DRAW_INDIRECT), ACCESS(INDIRECT_COMMAND_READ)},
        [SB_ACCESS_COPY_READ] = {STAGE(ALL_TRANSFER), ACCESS(TRANSFER_READ),
                                 VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
        [SB_ACCESS_COPY_WRITE] = {STAGE(ALL_TRANSFER), ACCESS(TRANSFER_WRITE),
                                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL},
        [SB_ACCESS_HOST_READ] = {STAGE(HOST), ACCESS(HOST_READ), general},
    };
    return scopes[access];
}

static const char *find_hazard(const model_mip *mip, int s, VkAccessFlags2 access)
{
    for (uint32_t i = 0; i < mip->count; i++) {
        const model_operation *earlier = &mip->history[i];
        if (earlier->writes && (earlier->visible[s] & access) != access)
            return access & all_reads ? "read after write" : "write after write";
        if (access & all_writes && !(earlier->followers & stages[s]))
            return "write after read";
    }
    return NULL;
}

// Whatever orders a read also orders the earlier reads at its stage, so they need not be kept.
static void remember(model_mip *mip, model_operation operation)
{
    uint32_t i = 0;
    while (i < mip->count && (mip->history[i].writes || mip->history[i].stage != operation.stage))
        i++;
    mip->history[i] = operation;
    mip->count = SB_MAX(mip->count, i + 1);
}

const char *model_access(model_mip *mip, sb_access access, bool draws, bool is_image)
{
    const sb_scope commands = commands_for(access, draws);
    if (is_image && mip->layout != commands.layout && mip->layout != VK_IMAGE_LAYOUT_GENERAL)
        return "an image is in the wrong layout for its use";
    for (int s = 0; s < MODEL_STAGE_COUNT; s++) {
        const char *hazard =
            commands.stages & stages[s] ? find_hazard(mip, s, commands.access) : NULL;
        if (hazard)
            return hazard;
    }

    const bool writes = commands.access & all_writes;
    if (writes)
        mip->count = 0;
    // The host's reads end before its next submission, which orders them.
    for (int s = 0; s < MODEL_STAGE_COUNT; s++)
        if (commands.stages & stages[s] & ~STAGE(HOST))
            remember(mip, (model_operation){stages[s], commands.access, .writes = writes});
    return NULL;
}
