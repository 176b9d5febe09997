#include "window/relay.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/thread.h"
#include "passes/transfer.h"
#include "window/present.h"
#include "window/runner.h"

static const int64_t patience_ns = 100 * SB_MILLISECOND;

typedef struct offer {
    const void *pixels;
    sb_swapchain_wish wish; // its size is the picture's
} offer;

struct sb_relay {
    // The renderer's side.
    sb_graph *renderer;
    sb_resource *readback;
    sb_swapchain_wish readback_wish;
    bool readback_is_free;
    uint64_t readback_frame; // that is filling it, or 0

    // Shared, under the monitor.
    sb_monitor *monitor;
    offer offered; // has no pixels once the thread has copied them
    bool stopping;
    sb_error failure;

    // The thread's side.
    sb_thread *thread;
    sb_gpu *gpu;
    sb_runner runner;
    sb_graph *graph; // the runner's
    sb_swapchain swapchain;
    sb_resource *staging, *picture;
};

static size_t picture_bytes(VkExtent2D size)
{
    return (size_t)size.width * size.height * 4;
}

static bool fit_picture(sb_relay *r, VkExtent2D size, sb_error *error)
{
    if (r->picture && sb_resource_describe(r->picture)->width == size.width &&
        sb_resource_describe(r->picture)->height == size.height)
        return true;
    sb_resource_destroy(r->staging);
    sb_resource_destroy(r->picture);
    const sb_resource_desc desc = {"picture", VK_FORMAT_R8G8B8A8_UNORM, size.width, size.height};
    r->staging = sb_staging_create(r->graph, "relayed picture", picture_bytes(size), 1, error);
    r->picture = r->staging ? sb_resource_create(r->graph, &desc, error) : NULL;
    return r->picture;
}

static void return_offer(sb_relay *r, const sb_error *failure)
{
    sb_monitor_lock(r->monitor);
    r->offered.pixels = NULL;
    r->failure = *failure;
    sb_monitor_notify_all(r->monitor);
    sb_monitor_unlock(r->monitor);
}

static bool show(sb_relay *r, offer taken, sb_error *error)
{
    // With one frame in flight, the staging buffer is free once the next has begun.
    const VkExtent2D size = taken.wish.size;
    sb_swapchain_image image;
    if (!fit_picture(r, size, error) ||
        !sb_acquire_for_graph(r->graph, &r->swapchain, taken.wish, &image, error) ||
        !sb_graph_begin_frame(r->graph, error))
        return false;
    memcpy(sb_resource_mapped(r->staging, 0), taken.pixels, picture_bytes(size));
    return_offer(r, error);
    if (!image.resource)
        return true;
    sb_add_upload(r->graph, r->staging, r->picture, 0, size.height);
    sb_add_present(r->graph, r->picture, &image);
    return sb_graph_submit(r->graph, error) && sb_swapchain_present(&r->swapchain, error);
}

static void run_thread(void *data)
{
    sb_relay *r = data;
    sb_trace_name_thread(NULL, "presenter");
    sb_error error = {0};
    for (;;) {
        sb_monitor_lock(r->monitor);
        while (!r->offered.pixels && !r->stopping)
            sb_monitor_wait(r->monitor, SB_SECOND);
        const offer taken = r->offered;
        const bool stopping = r->stopping;
        sb_monitor_unlock(r->monitor);
        if (stopping || !show(r, taken, &error))
            break;
    }
    return_offer(r, &error);
}

static bool start(sb_relay *r, const sb_relay_desc *desc, sb_error *error)
{
    r->gpu = sb_gpu_create(&(sb_gpu_desc){desc->instance, desc->adapter, .swapchain = true}, error);
    if (!r->gpu || !sb_runner_init(&r->runner, &r->gpu->for_bridge, r->gpu->queue, NULL, error)) {
        vkDestroySurfaceKHR(desc->instance->handle, desc->surface, NULL);
        return false;
    }
    r->graph = r->runner.graph;
    if (!sb_swapchain_init(&r->swapchain, r->gpu, r->graph, desc->surface, desc->wish, error))
        return false;
    r->monitor = sb_monitor_create(error);
    if (!r->monitor)
        return false;
    sb_graph_set_frames_in_flight(r->graph, 1);
    r->thread = sb_thread_start("presenter", run_thread, r, error);
    return r->thread;
}

sb_relay *sb_relay_create(const sb_relay_desc *desc, sb_error *error)
{
    sb_relay *relay = sb_allocate(1, sizeof *relay, error);
    if (!relay) {
        vkDestroySurfaceKHR(desc->instance->handle, desc->surface, NULL);
        return NULL;
    }
    relay->renderer = desc->renderer;
    if (start(relay, desc, error))
        return relay;
    sb_relay_destroy(relay);
    return NULL;
}

void sb_relay_destroy(sb_relay *relay)
{
    if (!relay)
        return;
    if (relay->thread) {
        sb_monitor_lock(relay->monitor);
        relay->stopping = true;
        sb_monitor_notify_all(relay->monitor);
        sb_monitor_unlock(relay->monitor);
        sb_thread_join(relay->thread);
    }
    sb_monitor_destroy(relay->monitor);
    sb_resource_destroy(relay->readback);
    sb_resource_destroy(relay->staging);
    sb_resource_destroy(relay->picture);
    if (relay->graph && sb_graph_come_to_rest(relay->graph))
        sb_swapchain_destroy(&relay->swapchain);
    if (sb_runner_destroy(&relay->runner))
        sb_gpu_destroy(relay->gpu);
    free(relay);
}

// Offers the picture if it has arrived, and finds out whether the readback buffer is free again.
static bool hand_over(sb_relay *r, bool wait, sb_error *error)
{
    if (wait && !sb_graph_wait(r->renderer, r->readback_frame, error))
        return false;
    const bool arrived =
        r->readback_frame && sb_graph_finished_frame(r->renderer) >= r->readback_frame;

    sb_monitor_lock(r->monitor);
    if (arrived) {
        r->offered = (offer){sb_resource_mapped(r->readback, 0), r->readback_wish};
        r->readback_frame = 0;
        sb_monitor_notify_all(r->monitor);
    }
    if (wait && r->offered.pixels)
        sb_monitor_wait(r->monitor, patience_ns);
    r->readback_is_free = !r->readback_frame && !r->offered.pixels;
    const bool healthy = r->failure.status == SB_OK;
    if (!healthy)
        *error = r->failure;
    sb_monitor_unlock(r->monitor);
    return healthy;
}

bool sb_relay_prepare(sb_relay *relay, sb_swapchain_wish wish, bool *ready, sb_error *error)
{
    if (!hand_over(relay, wish.vsync, error))
        return false;
    *ready = relay->readback_is_free || !wish.vsync;
    if (!relay->readback_is_free)
        return true;
    relay->readback_wish = wish;
    const size_t size_bytes = picture_bytes(wish.size);
    if (relay->readback && sb_resource_describe(relay->readback)->size_bytes == size_bytes)
        return true;
    sb_resource_destroy(relay->readback);
    relay->readback = sb_staging_create(relay->renderer, "relayed picture", size_bytes, 1, error);
    return relay->readback;
}

void sb_relay_declare(sb_relay *relay, sb_resource *picture)
{
    if (!relay->readback_is_free)
        return;
    sb_add_readback(relay->renderer, picture, 0, 1, relay->readback);
    relay->readback_frame = sb_graph_frame(relay->renderer);
}
