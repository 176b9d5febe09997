// Handing over in the caller's command buffer, with the barriers of Vulkan 1.2.
#include "bridge/shared.h"

static const char *find_misuse(const sb_bridge *bridge, const sb_handoff *handoffs, uint32_t index,
                               sb_transfer transfer)
{
    const sb_shared *shared = handoffs[index].shared;
    if (!shared || shared->bridge != bridge)
        return "is not one of this bridge's";
    if (shared->ownership.owner != (transfer == SB_TRANSFER_RELEASE ? SB_VULKAN : SB_CUDA))
        return transfer == SB_TRANSFER_RELEASE ? "has been released already"
                                               : "has not been released";
    for (uint32_t i = 0; i < index; i++)
        if (handoffs[i].shared == shared)
            return "is listed twice";
    return NULL;
}

static bool check(const sb_bridge *bridge, VkCommandBuffer commands, const sb_handoff *handoffs,
                  uint32_t count, sb_transfer transfer, sb_error *error)
{
    const char *call = transfer == SB_TRANSFER_RELEASE ? "sb_release" : "sb_acquire";
    if (!sb_check_cuda(bridge, error))
        return false;
    if (bridge->in_cuda)
        return sb_fail(error, SB_ERROR_USAGE, "%s between sb_cuda_begin and sb_cuda_end", call);
    if (count && (!commands || !handoffs))
        return sb_fail(error, SB_ERROR_USAGE, "%s needs a command buffer and handoffs", call);
    for (uint32_t i = 0; i < count; i++) {
        const char *misuse = find_misuse(bridge, handoffs, i, transfer);
        if (misuse)
            return sb_fail(error, SB_ERROR_USAGE, "%s: resource %u %s", call, i, misuse);
        if (!SB_CHECK_RESERVED(&handoffs[i], "sb_handoff", error))
            return false;
    }
    return true;
}

// The stages and accesses that a transfer names have the same bits in both kinds of barrier.
static void record(const sb_vk *vk, VkCommandBuffer commands, const sb_shared *shared,
                   sb_transfer transfer, sb_scope before, sb_scope after)
{
    const VkBufferMemoryBarrier buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = (VkAccessFlags)before.access,
        .dstAccessMask = (VkAccessFlags)after.access,
        .srcQueueFamilyIndex = sb_family_before(transfer, vk->queue_family),
        .dstQueueFamilyIndex = sb_family_after(transfer, vk->queue_family),
        .buffer = shared->buffer.handle,
        .size = VK_WHOLE_SIZE,
    };
    const VkImageMemoryBarrier image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = buffer.srcAccessMask,
        .dstAccessMask = buffer.dstAccessMask,
        .oldLayout = before.layout,
        .newLayout = after.layout,
        .srcQueueFamilyIndex = buffer.srcQueueFamilyIndex,
        .dstQueueFamilyIndex = buffer.dstQueueFamilyIndex,
        .image = shared->image.handle,
        .subresourceRange = {sb_vk_aspects(shared->image.info.format), 0, VK_REMAINING_MIP_LEVELS,
                             0, VK_REMAINING_ARRAY_LAYERS},
    };
    const bool is_buffer = buffer.buffer;
    vk->vkCmdPipelineBarrier(commands, (VkPipelineStageFlags)before.stages,
                             (VkPipelineStageFlags)after.stages, 0, 0, NULL, is_buffer, &buffer,
                             !is_buffer, &image);
}

sb_sync_point sb_release(sb_bridge *bridge, VkCommandBuffer commands, const sb_handoff *handoffs,
                         uint32_t count, sb_error *error)
{
    if (!check(bridge, commands, handoffs, count, SB_TRANSFER_RELEASE, error))
        return (sb_sync_point){0};
    const sb_sync_point signal = {bridge->timelines[SB_VULKAN], ++bridge->enqueued[SB_VULKAN]};
    for (uint32_t i = 0; i < count; i++) {
        sb_shared *shared = handoffs[i].shared;
        record(&bridge->vk, commands, shared, SB_TRANSFER_RELEASE, sb_any_use(handoffs[i].layout),
               sb_cuda_scope(shared->buffer.handle));
        sb_ownership_release(&shared->ownership, signal.value);
    }
    return signal;
}

sb_sync_point sb_acquire(sb_bridge *bridge, VkCommandBuffer commands, const sb_handoff *handoffs,
                         uint32_t count, sb_error *error)
{
    if (!check(bridge, commands, handoffs, count, SB_TRANSFER_ACQUIRE, error))
        return (sb_sync_point){0};
    // The bridge does not see what CUDA touches, so any of its work so far may have used these.
    sb_sync_point wait = {bridge->timelines[SB_CUDA], bridge->enqueued[SB_CUDA]};
    for (uint32_t i = 0; i < count; i++) {
        sb_shared *shared = handoffs[i].shared;
        const sb_scope before = sb_cuda_scope(shared->buffer.handle);
        record(&bridge->vk, commands, shared, SB_TRANSFER_ACQUIRE, before,
               sb_any_use(handoffs[i].layout ? handoffs[i].layout : before.layout));
        sb_ownership_acquire(&shared->ownership, &wait.value);
    }
    return wait;
}
