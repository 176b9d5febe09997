#include "graph/hazard.h"

static const sb_access_info accesses[] = {
    [SB_ACCESS_NONE] = {"nothing"},
    [SB_ACCESS_SAMPLED] = {"samples", .reads = true, .access = VK_ACCESS_2_SHADER_SAMPLED_READ_BIT,
                           .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                           .usage = VK_IMAGE_USAGE_SAMPLED_BIT},
    [SB_ACCESS_STORAGE_READ] = {"reads", .reads = true,
                                .access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT,
                                .layout = VK_IMAGE_LAYOUT_GENERAL,
                                .usage = VK_IMAGE_USAGE_STORAGE_BIT},
    [SB_ACCESS_STORAGE_WRITE] = {"writes", .writes = true,
                                 .access = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
                                 .layout = VK_IMAGE_LAYOUT_GENERAL,
                                 .usage = VK_IMAGE_USAGE_STORAGE_BIT},
    [SB_ACCESS_STORAGE_READ_WRITE] = {"updates", .reads = true, .writes = true,
                                      .access = VK_ACCESS_2_SHADER_STORAGE_READ_BIT |
                                                VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT,
                                      .layout = VK_IMAGE_LAYOUT_GENERAL,
                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT},
    [SB_ACCESS_COLOR_WRITE] = {"draws", .writes = true,
                               .stages = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                               .access = VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                               .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
    [SB_ACCESS_COLOR_BLEND] = {"draws onto", .reads = true, .writes = true,
                               .stages = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                               .access = VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT |
                                         VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                               .layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
    [SB_ACCESS_COPY_READ] = {"copies from", .reads = true,
                             .stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                             .access = VK_ACCESS_2_TRANSFER_READ_BIT,
                             .layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
    [SB_ACCESS_COPY_WRITE] = {"copies to", .writes = true,
                              .stages = VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT,
                              .access = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                              .layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL},
    [SB_ACCESS_HOST_READ] = {"the host reads", .reads = true,
                             .stages = VK_PIPELINE_STAGE_2_HOST_BIT,
                             .access = VK_ACCESS_2_HOST_READ_BIT},
    // The stage chains the layout change to the semaphore that presenting waits for.
    [SB_ACCESS_PRESENT] = {"presents", .reads = true,
                           .stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                           .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR},
};

const sb_access_info *sb_access_describe(sb_access access)
{
    return &accesses[access];
}

static VkPipelineStageFlags2 stages_of(sb_access access, bool draws)
{
    if (accesses[access].stages)
        return accesses[access].stages;
    return draws ? VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT
                 : VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
}

sb_scope sb_mip_state_pending(const sb_mip_state *state)
{
    sb_scope pending = state->write;
    pending.stages |= state->read_stages;
    return pending;
}

bool sb_mip_state_access(sb_mip_state *state, sb_access access, bool draws, VkImageLayout layout,
                         sb_scope *before, sb_scope *after)
{
    const sb_access_info *info = &accesses[access];
    const uint32_t reader = 1U << (2 * access + draws);
    const bool changes_layout = layout != state->write.layout;
    *after = (sb_scope){stages_of(access, draws), info->access, layout};

    if (info->writes || changes_layout) {
        *before = sb_mip_state_pending(state);
        if (info->writes) {
            *state = (sb_mip_state){.write = *after};
        } else {
            // A layout change is a write that is already available. Later readers need only
            // chain from the stages that waited for it.
            *state = (sb_mip_state){{after->stages, 0, layout}, .informed_readers = reader};
        }
        return before->stages || changes_layout;
    }

    *before = state->write;
    const bool informed = state->informed_readers & reader;
    state->informed_readers |= reader;
    if (access != SB_ACCESS_HOST_READ) // the host has finished reading before it submits again
        state->read_stages |= after->stages;
    return before->stages && !informed;
}
