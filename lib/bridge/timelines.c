// The two timeline semaphores that order Vulkan and CUDA, and what happens when CUDA's stops.
#include "bridge/bridge.h"
#include "vulkan/export.h"
#include "vulkan/timeline.h"

// How long Vulkan may take to see a signal that the stream has passed. It needs microseconds.
static const int64_t arrival_ns = 200 * SB_MILLISECOND;

bool sb_timelines_init(sb_bridge *bridge, sb_error *error)
{
    static const char *const names[] = {"Vulkan's timeline", "CUDA's timeline"};
    if (!bridge->stream)
        return sb_vk_timeline_create(&bridge->vk, names[SB_VULKAN], false,
                                     &bridge->timelines[SB_VULKAN], error);
    for (sb_executor signaller = SB_VULKAN; signaller <= SB_CUDA; signaller++) {
        VkSemaphore *timeline = &bridge->timelines[signaller];
        sb_os_handle handle;
        if (!sb_vk_timeline_create(&bridge->vk, names[signaller], true, timeline, error) ||
            !sb_export_semaphore(&bridge->vk, *timeline, &handle, error) ||
            !sb_stream_import_timeline(bridge->stream, signaller, handle, error))
            return false;
    }
    return true;
}

void sb_timelines_destroy(sb_bridge *bridge)
{
    for (size_t i = 0; i < SB_COUNT(bridge->timelines); i++)
        if (bridge->timelines[i])
            bridge->vk.vkDestroySemaphore(bridge->vk.device, bridge->timelines[i], NULL);
}

static uint64_t current_value(const sb_bridge *bridge, sb_executor signaller)
{
    uint64_t value = 0;
    if (bridge->enqueued[signaller])
        bridge->vk.vkGetSemaphoreCounterValue(bridge->vk.device, bridge->timelines[signaller],
                                              &value);
    return value;
}

bool sb_timelines_reached(const sb_bridge *bridge, const uint64_t values[2])
{
    return current_value(bridge, SB_VULKAN) >= values[SB_VULKAN] &&
           current_value(bridge, SB_CUDA) >= values[SB_CUDA];
}

bool sb_check_cuda(const sb_bridge *bridge, sb_error *error)
{
    if (!bridge->stream)
        return sb_fail(error, SB_ERROR_USAGE, "the bridge was made without SB_ABILITY_CUDA");
    if (bridge->cuda_failure.status != SB_OK)
        *error = bridge->cuda_failure;
    return bridge->cuda_failure.status == SB_OK;
}

// Keeps the first failure of the stream.
static bool note_failure(sb_bridge *bridge, const sb_error *error)
{
    if (bridge->cuda_failure.status == SB_OK)
        bridge->cuda_failure = *error;
    return false;
}

bool sb_cuda_begin_after(sb_bridge *bridge, uint64_t vulkan_value, sb_error *error)
{
    if (bridge->in_cuda)
        return sb_fail(error, SB_ERROR_USAGE, "sb_cuda_begin again, before sb_cuda_end");
    if (!sb_check_cuda(bridge, error) || !sb_stream_enter(bridge->stream, error))
        return false;
    bridge->in_cuda = sb_stream_await(bridge->stream, vulkan_value, error);
    if (!bridge->in_cuda)
        sb_stream_leave(bridge->stream);
    return bridge->in_cuda || note_failure(bridge, error);
}

sb_cuda_stream sb_cuda_begin(sb_bridge *bridge, sb_error *error)
{
    return sb_cuda_begin_after(bridge, bridge->enqueued[SB_VULKAN], error)
               ? bridge->desc.cuda_stream
               : NULL;
}

bool sb_cuda_end(sb_bridge *bridge, sb_error *error)
{
    if (!bridge->in_cuda)
        return sb_fail(error, SB_ERROR_USAGE, "sb_cuda_end without sb_cuda_begin");
    const bool ok = sb_stream_signal(bridge->stream, bridge->enqueued[SB_CUDA] + 1, error);
    bridge->enqueued[SB_CUDA] += ok;
    bridge->in_cuda = false;
    sb_stream_leave(bridge->stream);
    return ok || note_failure(bridge, error);
}

// A value that the stream went past a while ago, and that its timeline still lacks; or 0. The clock
// is read before the timeline, so that a debugger's pause between the two cannot make one up.
static uint64_t find_lost_signal(sb_bridge *bridge)
{
    const int64_t now_ns = sb_os_now_ns();
    const uint64_t passed = sb_stream_passed(bridge->stream, bridge->enqueued[SB_CUDA]);
    if (current_value(bridge, SB_CUDA) < bridge->overdue_value)
        return now_ns - bridge->overdue_ns > arrival_ns ? passed : 0;
    bridge->overdue_value = passed;
    bridge->overdue_ns = sb_os_now_ns();
    return 0;
}

// Vulkan's driver ends a hung submission itself, with VK_ERROR_DEVICE_LOST. Nothing ends a wait for
// a signal that CUDA will never give, so the host gives it. A host's signal must lie below every
// pending one (VUID-VkSemaphoreSignalInfo-value-03259): after a fault none is pending, and
// otherwise only those that the stream has yet to pass.
bool sb_bridge_check(sb_bridge *bridge, sb_error *error)
{
    if (!bridge->stream)
        return true;
    bool idle;
    const bool alive = sb_stream_poll(bridge->stream, &idle, error);
    const uint64_t owed = alive ? find_lost_signal(bridge) : bridge->enqueued[SB_CUDA];
    const uint64_t current = current_value(bridge, SB_CUDA);
    if (alive && owed > current)
        sb_error_set(error, SB_ERROR_CUDA, "CUDA's signal never came: its timeline stopped at %llu",
                     (unsigned long long)current);
    if (!alive || owed > current)
        note_failure(bridge, error);
    if (owed > current) {
        const VkSemaphoreSignalInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                            .semaphore = bridge->timelines[SB_CUDA],
                                            .value = owed};
        bridge->vk.vkSignalSemaphore(bridge->vk.device, &info);
    }
    return sb_check_cuda(bridge, error);
}
