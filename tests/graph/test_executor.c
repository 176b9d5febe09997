// What the executor really gives the two APIs, for random graphs, is what their plans say: every
// wait, barrier, pass and signal, in order. test_random_graphs.c shows that the plans are sound.
#include <inttypes.h>
#include <string.h>

#include "cuda/driver.h"
#include "tests/faults/harness.h"
#include "tests/graph/world.h"

enum {
    WORLD_COUNT = 120,
    FRAMES_PER_WORLD = 8
};

// A line for each thing that goes to a driver.
typedef struct transcript {
    char text[1 << 16];
    size_t length;
} transcript;

static transcript submitted, planned, recorded; // the last is of the open command buffer
static sb_engine *engine;
static sb_cuda_driver real_cuda;
static unsigned lock_depth, lock_count, waits_seen[2];

SB_PRINTF(2) static void say(transcript *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    t->length +=
        (size_t)vsnprintf(t->text + t->length, sizeof t->text - t->length, format, arguments);
    va_end(arguments);
    assert_true(t->length < sizeof t->text);
}

static void say_barrier(transcript *t, const void *handle, VkImageSubresourceRange range,
                        sb_scope before, sb_scope after, uint32_t from, uint32_t to)
{
    say(t,
        "barrier %p aspect %u mips %u+%u: %" PRIx64 " %" PRIx64 " %d, %" PRIx64 " %" PRIx64
        " %d, family %d to %d\n",
        handle, range.aspectMask, range.baseMipLevel, range.levelCount, before.stages,
        before.access, before.layout, after.stages, after.access, after.layout, (int)from, (int)to);
}

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *b = &info->pBufferMemoryBarriers[i];
        assert_true(b->offset == 0 && b->size == VK_WHOLE_SIZE);
        say_barrier(&recorded, b->buffer, (VkImageSubresourceRange){0, 0, 1},
                    (sb_scope){b->srcStageMask, b->srcAccessMask},
                    (sb_scope){b->dstStageMask, b->dstAccessMask}, b->srcQueueFamilyIndex,
                    b->dstQueueFamilyIndex);
    }
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *b = &info->pImageMemoryBarriers[i];
        say_barrier(&recorded, b->image, b->subresourceRange,
                    (sb_scope){b->srcStageMask, b->srcAccessMask, b->oldLayout},
                    (sb_scope){b->dstStageMask, b->dstAccessMask, b->newLayout},
                    b->srcQueueFamilyIndex, b->dstQueueFamilyIndex);
    }
    vkCmdPipelineBarrier2(commands, info);
}

static void say_semaphore(transcript *t, const char *verb, sb_sync_point point,
                          VkPipelineStageFlags2 stages)
{
    if (point.semaphore)
        say(t, "Vulkan %s %p %" PRIu64 " at %" PRIx64 "\n", verb, (void *)point.semaphore,
            point.value, stages);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo2 *info, VkFence fence)
{
    assert_true(count == 1 && lock_depth == 1);
    const VkSemaphoreSubmitInfo *s = info->pWaitSemaphoreInfos;
    for (; s < info->pWaitSemaphoreInfos + info->waitSemaphoreInfoCount; s++)
        say_semaphore(&submitted, "waits", (sb_sync_point){s->semaphore, s->value}, s->stageMask);
    say(&submitted, "%.*s", (int)recorded.length, recorded.text);
    recorded.length = 0;
    s = info->pSignalSemaphoreInfos;
    for (; s < info->pSignalSemaphoreInfos + info->signalSemaphoreInfoCount; s++)
        say_semaphore(&submitted, "signals", (sb_sync_point){s->semaphore, s->value}, s->stageMask);
    return vkQueueSubmit2(queue, count, info, fence);
}

static CUresult wait_in_cuda(const CUexternalSemaphore *semaphores,
                             const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *waits, unsigned count,
                             CUstream stream)
{
    say(&submitted, "CUDA waits %p %llu\n", (void *)semaphores[0], waits->params.fence.value);
    return real_cuda.cuWaitExternalSemaphoresAsync(semaphores, waits, count, stream);
}

static CUresult signal_in_cuda(const CUexternalSemaphore *semaphores,
                               const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *signals, unsigned count,
                               CUstream stream)
{
    say(&submitted, "CUDA signals %p %llu\n", (void *)semaphores[0], signals->params.fence.value);
    const CUresult result =
        real_cuda.cuSignalExternalSemaphoresAsync(semaphores, signals, count, stream);
    // The validation layer puts off checking a submission until the host has signalled what it
    // waits for, and can then find it in conflict with itself.
    return result || !standin_enabled ? result : real_cuda.cuStreamSynchronize(stream);
}

static void note_pass(sb_pass *pass, const void *data)
{
    (void)data;
    assert_true(!sb_pass_commands(pass) != !sb_pass_stream(pass));
    say(sb_pass_commands(pass) ? &recorded : &submitted, "pass %u\n", pass->index);
}

static void lock_queue(void *user, bool lock)
{
    (void)user;
    assert_int_equal(lock_depth, !lock);
    lock_depth = lock;
    lock_count += lock;
}

// One call takes buffers' barriers and then images'. No frame here has more than one call takes.
static void plan_barriers(const sb_graph *graph, sb_span span)
{
    const uint32_t ours = engine->gpu->adapter.queue_family, theirs = VK_QUEUE_FAMILY_EXTERNAL;
    const uint32_t families[][2] = {
        [SB_TRANSFER_NONE] = {VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED},
        [SB_TRANSFER_RELEASE] = {ours, theirs},
        [SB_TRANSFER_ACQUIRE] = {theirs, ours}};
    for (uint32_t k = 0; k < 2 * span.count; k++) {
        const bool buffers = k < span.count;
        const sb_barrier *b = &graph->plan.barriers[span.first + (buffers ? k : k - span.count)];
        const sb_frame_resource *resource = &graph->frame.resources[b->resource];
        const sb_shared *object = graph->resources[b->resource].copy->object;
        const VkImageAspectFlags aspect = resource->is_buffer  ? 0
                                          : resource->is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                               : VK_IMAGE_ASPECT_COLOR_BIT;
        if (resource->is_buffer == buffers)
            say_barrier(&planned, aspect ? (void *)object->image.handle : object->buffer.handle,
                        (VkImageSubresourceRange){aspect, b->first_mip, b->mip_count}, b->before,
                        b->after, families[b->transfer][0], families[b->transfer][1]);
    }
}

static void plan_steps(const sb_graph *graph, const sb_batch *batch)
{
    plan_barriers(graph, batch->opening);
    for (uint32_t i = batch->steps.first; i < sb_span_end(batch->steps); i++) {
        plan_barriers(graph, graph->plan.steps[i].barriers);
        say(&planned, "pass %u\n", graph->plan.steps[i].pass);
    }
    plan_barriers(graph, batch->closing);
}

static void plan_batch(const sb_graph *graph, uint32_t index)
{
    const VkPipelineStageFlags2 all = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    const sb_batch *batch = &graph->plan.batches[index];
    const sb_bridge *bridge = graph->bridge;
    waits_seen[batch->executor] += batch->wait_value != 0;
    if (batch->executor == SB_CUDA) {
        const CUexternalSemaphore *timelines = bridge->stream->timelines;
        say(&planned, "CUDA waits %p %" PRIu64 "\n", (void *)timelines[SB_VULKAN],
            batch->wait_value);
        plan_steps(graph, batch);
        say(&planned, "CUDA signals %p %" PRIu64 "\n", (void *)timelines[SB_CUDA],
            batch->signal_value);
        return;
    }
    const sb_declared_import *imports = graph->imports, *end = imports + graph->import_count;
    if (batch->wait_value)
        say_semaphore(&planned, "waits",
                      (sb_sync_point){bridge->timelines[SB_CUDA], batch->wait_value}, all);
    for (const sb_declared_import *i = imports; i < end; i++)
        if (graph->plan.entering_batches[i->resource] == index)
            say_semaphore(&planned, "waits", i->desc.wait, i->desc.stages);
    plan_steps(graph, batch);
    for (const sb_declared_import *i = imports; index + 1 == graph->plan.batch_count && i < end;
         i++)
        say_semaphore(&planned, "signals", i->desc.signal, all);
    say_semaphore(&planned, "signals",
                  (sb_sync_point){bridge->timelines[SB_VULKAN], batch->signal_value}, all);
}

static void run_world(world_device *device, unsigned seed)
{
    world *w = world_create(seed, device);
    for (int frame = 0; frame < FRAMES_PER_WORLD; frame++) {
        submitted.length = planned.length = 0;
        submitted.text[0] = planned.text[0] = '\0';
        const sb_plan *plan = world_compile(w);
        for (uint32_t i = 0; i < plan->batch_count; i++)
            plan_batch(w->graph, i);
        if (strcmp(submitted.text, planned.text) != 0) {
            fprintf(stderr, "seed %u, frame %d\nplanned:\n%s\nsubmitted:\n%s\n", seed, frame,
                    planned.text, submitted.text);
            _Exit(EXIT_FAILURE); // a wait that is missing may leave the device unable to stop
        }
        world_change(w);
    }
    world_destroy(w);
}

static void the_executor_submits_the_plan(void **state)
{
    (void)state;
    sb_bridge *bridge = engine->bridge;
    real_cuda = bridge->stream->driver;
    bridge->stream->driver.cuWaitExternalSemaphoresAsync = wait_in_cuda;
    bridge->stream->driver.cuSignalExternalSemaphoresAsync = signal_in_cuda;
    bridge->vk.vkCmdPipelineBarrier2 = barrier;
    bridge->vk.vkQueueSubmit2 = submit;

    sb_error error;
    const sb_graph_desc desc = {bridge, engine->gpu->queue, .lock_queue = lock_queue};
    world_device device = {sb_graph_create(&desc, &error), .run = note_pass};
    assert_ok(device.graph, &error);
    device.timeline = rig_timeline(engine);
    for (unsigned seed = 0; seed < WORLD_COUNT; seed++)
        run_world(&device, seed);
    assert_ok(sb_graph_finish(device.graph, &error), &error);
    sb_graph_destroy(device.graph);
    vkDestroySemaphore(engine->gpu->device, device.timeline, NULL);
    print_message("%u submissions; Vulkan waited %u times, and CUDA %u\n", lock_count,
                  waits_seen[SB_VULKAN], waits_seen[SB_CUDA]);
    assert_true(waits_seen[SB_VULKAN] > 100 && waits_seen[SB_CUDA] > 100);
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_path path;
    engine = harness_start(argv[1], true, &path);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_executor_submits_the_plan)};
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
