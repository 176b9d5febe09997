#include "app/view/presenter.h"

#include "app/console.h"
#include "base/clock.h"
#include "base/display.h"
#include "passes/present.h"

enum {
    NVIDIA_VENDOR_ID = 0x10DE
};

// Showing a frame empties the queue. Without vsync, the frames of this long a time in between go
// unseen, so that the queue is mostly full and a ring of cubes can pay.
static const int64_t unseen_ns = 4 * SB_MILLISECOND;

typedef struct request {
    sb_engine *engine;
    sb_window *window;
    sb_swapchain_wish wish;
} request;

// Each attempt has a surface of its own, which a driver that failed cannot have spoilt.
static bool attempt(sb_presenter *p, const request *r, const sb_adapter *adapter, bool relayed,
                    sb_error *error)
{
    VkSurfaceKHR surface;
    bool ok = false;
    if (adapter->properties.vendorID == NVIDIA_VENDOR_ID && sb_display_lacks_glx()) {
        // Any question about a surface would crash inside the driver.
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "the X server has no GLX");
    } else if (sb_window_create_surface(r->window, &r->engine->instance, &surface, error)) {
        if (relayed)
            p->relay =
                sb_relay_create(&(sb_relay_desc){p->graph, adapter, surface, r->wish}, error);
        ok = relayed ? p->relay != NULL
                     : sb_swapchain_init(&p->swapchain, r->engine->gpu, surface, r->wish, error);
    }
    if (ok) {
        p->adapter = adapter;
        return true;
    }
    sb_swapchain_destroy(&p->swapchain);
    sb_error_prefix(error, "%s cannot present", adapter->properties.deviceName);
    return false;
}

static bool attempt_others(sb_presenter *p, const request *r)
{
    sb_adapter_list others = r->engine->adapters;
    const sb_adapter *tried = &r->engine->gpu->adapter;
    sb_error refusal;
    while (tried) {
        for (uint32_t i = 0; i < others.count; i++)
            if (others.items[i].handle == tried->handle)
                others.items[i].lacks = "a way to present";
        tried = sb_adapter_choose(&others, NULL, &refusal);
        if (tried &&
            attempt(p, r, &r->engine->adapters.items[tried - others.items], true, &refusal))
            return true;
    }
    return false;
}

bool sb_presenter_init(sb_presenter *presenter, sb_engine *engine, sb_window *window,
                       const char *wanted, sb_swapchain_wish wish, sb_error *error)
{
    *presenter = (sb_presenter){.graph = engine->graph};
    const request r = {engine, window, wish};
    if (wanted) {
        const sb_adapter *adapter = sb_adapter_choose(&engine->adapters, wanted, error);
        return adapter && attempt(presenter, &r, adapter, true, error);
    }
    sb_error refusal;
    if (attempt(presenter, &r, &engine->gpu->adapter, false, &refusal))
        return true;
    if (!attempt_others(presenter, &r))
        return sb_fail(
            error, refusal.status,
            "%s, and no other device can; install mesa-vulkan-drivers, or try --headless",
            refusal.message);
    sb_say("%s; showing its frames through %s", refusal.message,
           presenter->adapter->properties.deviceName);
    return true;
}

void sb_presenter_destroy(sb_presenter *presenter)
{
    sb_relay_destroy(presenter->relay);
    // If Ctrl-C has cut the wait short, the queue is still busy: leave it to the operating system.
    if (presenter->swapchain.gpu && sb_graph_come_to_rest(presenter->graph))
        sb_swapchain_destroy(&presenter->swapchain);
    *presenter = (sb_presenter){0};
}

bool sb_presenter_prepare(sb_presenter *presenter, sb_swapchain_wish wish, bool *ready,
                          sb_error *error)
{
    *ready = true;
    if (presenter->relay)
        return sb_relay_prepare(presenter->relay, wish, ready, error);
    presenter->image = (sb_swapchain_image){0};
    if (!presenter->adapter || (!wish.vsync && sb_clock_ns() - presenter->presented_ns < unseen_ns))
        return true;
    const bool ok = sb_acquire_for_graph(presenter->graph, &presenter->swapchain, wish,
                                         &presenter->image, error);
    *ready = presenter->image.image;
    return ok;
}

void sb_presenter_declare(sb_presenter *presenter, sb_resource *picture)
{
    if (presenter->relay)
        sb_relay_declare(presenter->relay, picture);
    else if (presenter->image.image)
        sb_add_present(presenter->graph, picture, &presenter->image);
}

bool sb_presenter_present(sb_presenter *presenter, sb_error *error)
{
    if (!presenter->image.image)
        return true;
    // Were CUDA to fail, a driver that waits inside vkQueuePresentKHR would wait for ever. The
    // graph's own wait notices, and gives up.
    const bool ok = sb_graph_finish(presenter->graph, error) &&
                    sb_swapchain_present(&presenter->swapchain, error);
    presenter->presented_ns = sb_clock_ns();
    return ok;
}
