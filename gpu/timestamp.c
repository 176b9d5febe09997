#include "gpu/timestamp.h"

bool sb_gpu_timestamps_create(const sb_gpu *gpu, uint32_t count, VkQueryPool *pool, sb_error *error)
{
    if (gpu->adapter.timestamp_bits == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "%s has no timestamps",
                       gpu->adapter.properties.deviceName);
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = count,
    };
    if (!SB_VK_CREATE(error, *pool, vkCreateQueryPool, gpu->device, &info))
        return false;
    sb_gpu_name(gpu, VK_OBJECT_TYPE_QUERY_POOL, *pool, "pass timestamps");
    vkResetQueryPool(gpu->device, *pool, 0, count);
    return true;
}

bool sb_gpu_timestamps_take(const sb_gpu *gpu, VkQueryPool pool, uint32_t count, int64_t *times_ns,
                            sb_error *error)
{
    if (!SB_VK(error, vkGetQueryPoolResults, gpu->device, pool, 0, count, count * sizeof *times_ns,
               times_ns, sizeof *times_ns, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT))
        return false;
    vkResetQueryPool(gpu->device, pool, 0, count);

    // NVIDIA counts nanoseconds since 1970, which a double would round to the nearest 256.
    const double tick_ns = gpu->adapter.properties.limits.timestampPeriod;
    for (uint32_t i = 0; tick_ns != 1 && i < count; i++)
        times_ns[i] = (int64_t)((double)times_ns[i] * tick_ns);
    return true;
}
