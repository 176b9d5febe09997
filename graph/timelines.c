#include "graph/timelines.h"

#include "base/clock.h"
#include "gpu/export.h"
#include "gpu/timeline.h"

static const int64_t poll_interval_ns = 20 * SB_MILLISECOND;
static const int64_t cuda_patience_ns = 4 * SB_SECOND;
static const int64_t rescue_patience_ns = 200 * SB_MILLISECOND;
static const int64_t interrupt_patience_ns = 2 * SB_SECOND;

static bool share(sb_timelines *timelines, sb_executor signaller, sb_error *error)
{
    sb_os_handle handle;
    if (!sb_export_semaphore(timelines->gpu->device, timelines->semaphores[signaller], &handle,
                             error))
        return false;
    timelines->imported[signaller] = sb_cuda_timeline_import(timelines->cuda, handle, error);
    return timelines->imported[signaller];
}

bool sb_timelines_init(sb_timelines *timelines, sb_gpu *gpu, sb_cuda *cuda, sb_error *error)
{
    *timelines = (sb_timelines){.gpu = gpu, .cuda = cuda};
    if (!sb_gpu_timeline_create(gpu, "Vulkan's timeline", cuda, &timelines->semaphores[SB_VULKAN],
                                error))
        return false;
    return !cuda || (sb_gpu_timeline_create(gpu, "CUDA's timeline", true,
                                            &timelines->semaphores[SB_CUDA], error) &&
                     share(timelines, SB_VULKAN, error) && share(timelines, SB_CUDA, error));
}

void sb_timelines_destroy(sb_timelines *timelines)
{
    for (int i = 0; timelines->gpu && i < 2; i++) {
        sb_cuda_timeline_destroy(timelines->imported[i]);
        vkDestroySemaphore(timelines->gpu->device, timelines->semaphores[i], NULL);
    }
}

static uint64_t current_value(const sb_timelines *timelines, sb_executor signaller)
{
    uint64_t value = 0;
    if (timelines->enqueued[signaller])
        vkGetSemaphoreCounterValue(timelines->gpu->device, timelines->semaphores[signaller],
                                   &value);
    return value;
}

bool sb_timelines_reached(const sb_timelines *timelines, const uint64_t values[2])
{
    return current_value(timelines, SB_VULKAN) >= values[SB_VULKAN] &&
           current_value(timelines, SB_CUDA) >= values[SB_CUDA];
}

typedef struct watchdog {
    uint64_t progress;
    int64_t progress_ns;
} watchdog;

// For how long CUDA has owed a signal while neither timeline moved.
static int64_t measure_stall_ns(const sb_timelines *timelines, watchdog *dog)
{
    const uint64_t cuda_value = current_value(timelines, SB_CUDA);
    const uint64_t progress = cuda_value + current_value(timelines, SB_VULKAN);
    if (progress != dog->progress || cuda_value >= timelines->enqueued[SB_CUDA])
        *dog = (watchdog){progress, sb_clock_ns()};
    return sb_clock_ns() - dog->progress_ns;
}

// Vulkan's driver ends a hung submission itself, with VK_ERROR_DEVICE_LOST. Nothing ends a wait
// for a signal that CUDA will never give, so that has to be noticed here.
static bool watch_cuda(sb_timelines *timelines, watchdog *dog, sb_error *error)
{
    bool idle;
    return sb_cuda_poll(timelines->cuda, &idle, error) &&
           (measure_stall_ns(timelines, dog) < cuda_patience_ns ||
            sb_fail(error, SB_ERROR_CUDA, "CUDA's signal never came: its timeline stopped at %llu",
                    (unsigned long long)current_value(timelines, SB_CUDA)));
}

// The last resort: the host gives the signals that CUDA owes, which frees the queue. What the two
// shared is undefined afterwards. A host's signal must lie below every pending one, so while the
// stream has work, this gives only the next value, and only when all has stopped for want of it.
static void signal_for_cuda(const sb_timelines *timelines, watchdog *dog)
{
    bool idle;
    sb_error known;
    sb_cuda_poll(timelines->cuda, &idle, &known);
    const uint64_t current = current_value(timelines, SB_CUDA), last = timelines->enqueued[SB_CUDA];
    const VkSemaphoreSignalInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = timelines->semaphores[SB_CUDA],
        .value = idle ? last : current + 1,
    };
    if (current < last && (idle || measure_stall_ns(timelines, dog) > rescue_patience_ns))
        vkSignalSemaphore(timelines->gpu->device, &info);
}

static bool watch_interrupt(sb_timelines *timelines, sb_error *error)
{
    if (!timelines->interrupted_ns && sb_interrupted())
        timelines->interrupted_ns = sb_clock_ns();
    return !timelines->interrupted_ns ||
           sb_clock_ns() - timelines->interrupted_ns < interrupt_patience_ns ||
           sb_check_interrupt(error);
}

static bool wait_for(sb_timelines *timelines, sb_executor signaller, uint64_t value,
                     sb_error *error)
{
    watchdog dog = {.progress_ns = sb_clock_ns()};
    for (bool reached = value == 0; !reached;) {
        if (timelines->cuda_failed)
            signal_for_cuda(timelines, &dog);
        if (!sb_gpu_timeline_wait(timelines->gpu, timelines->semaphores[signaller], value,
                                  poll_interval_ns, &reached, error))
            return false;
        if (reached)
            break;
        if (timelines->cuda && !timelines->cuda_failed && !watch_cuda(timelines, &dog, error)) {
            timelines->cuda_failed = true;
            return false;
        }
        if (!watch_interrupt(timelines, error))
            return false;
    }
    return true;
}

bool sb_timelines_wait(sb_timelines *timelines, const uint64_t values[2], sb_error *error)
{
    return wait_for(timelines, SB_VULKAN, values[SB_VULKAN], error) &&
           wait_for(timelines, SB_CUDA, values[SB_CUDA], error);
}

bool sb_timelines_drain(sb_timelines *timelines)
{
    sb_error error = {0};
    if (!sb_timelines_wait(timelines, timelines->enqueued, &error) && error.status == SB_ERROR_CUDA)
        sb_timelines_wait(timelines, timelines->enqueued, &error); // now with the host's signal
    if (error.status == SB_ERROR_INTERRUPTED)
        return false;
    // Presenting may still hold semaphores. And vkDeviceWaitIdle knows nothing of CUDA.
    vkDeviceWaitIdle(timelines->gpu->device);
    if (timelines->cuda)
        sb_cuda_drain(timelines->cuda, SB_SECOND, &error);
    return true;
}
