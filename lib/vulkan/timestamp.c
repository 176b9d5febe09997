#include "vulkan/timestamp.h"

bool sb_vk_timestamps_create(const sb_vk *vk, uint32_t count, VkQueryPool *pool, sb_error *error)
{
    if (vk->timestamp_bits == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s has no timestamps",
                       vk->properties.deviceName);
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = count,
    };
    if (!SB_CREATE(error, vk, *pool, vkCreateQueryPool, &info))
        return false;
    sb_vk_name(vk, VK_OBJECT_TYPE_QUERY_POOL, *pool, "pass timestamps");
    vk->vkResetQueryPool(vk->device, *pool, 0, count);
    return true;
}

bool sb_vk_timestamps_take(const sb_vk *vk, VkQueryPool pool, uint32_t count, int64_t *times_ns,
                           uint64_t *last_ticks, sb_error *error)
{
    if (!SB_CALL(error, vk, vkGetQueryPoolResults, vk->device, pool, 0, count,
                 count * sizeof *times_ns, times_ns, sizeof *times_ns,
                 VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        return false;
    vk->vkResetQueryPool(vk->device, pool, 0, count);

    // Intel's 36 bits wrap about hourly. Stamps are read in order, so each follows the last.
    const uint64_t mask = UINT64_MAX >> (64 - vk->timestamp_bits);
    for (uint32_t i = 0; i < count; i++) {
        *last_ticks += ((uint64_t)times_ns[i] - *last_ticks) & mask;
        times_ns[i] = (int64_t)*last_ticks;
    }

    // NVIDIA counts nanoseconds since 1970, which a double would round to the nearest 256.
    const double tick_ns = vk->properties.limits.timestampPeriod;
    for (uint32_t i = 0; tick_ns != 1 && i < count; i++)
        times_ns[i] = (int64_t)((double)times_ns[i] * tick_ns);
    return true;
}
