#include "window/presenter.h"

#include "base/clock.h"
#include "base/display.h"
#include "window/present.h"

enum {
    NVIDIA_VENDOR_ID = 0x10DE
};

// Acquiring an image waits for the display to let go of it. Without vsync, the frames of this long
// a time after each present go unseen, so that the display does not set the pace.
static const int64_t unseen_ns = 4 * SB_MILLISECOND;

// On Wayland, a FIFO present waits for the compositor with no time limit, and for a hidden window
// no answer comes. So there the presenter does the waiting.
static sb_swapchain_wish paced(const sb_presenter *presenter, sb_swapchain_wish wish)
{
    wish.paced = presenter->wayland;
    return wish;
}

// Each attempt has a surface of its own, which a driver that failed cannot have spoilt.
static bool attempt(sb_presenter *p, const sb_presenter_desc *r, const sb_adapter *adapter,
                    bool relayed, sb_error *error)
{
    const sb_swapchain_wish wish = paced(p, r->wish);
    VkSurfaceKHR surface;
    bool ok = false;
    if (adapter->properties.vendorID == NVIDIA_VENDOR_ID && sb_display_lacks_glx()) {
        // Any question about a surface would crash inside the driver.
        sb_error_set(error, SB_ERROR_UNSUPPORTED, "the X server has no GLX");
    } else if (sb_window_create_surface(r->window, r->gpu->instance, &surface, error)) {
        if (relayed)
            p->relay = sb_relay_create(
                &(sb_relay_desc){p->graph, r->gpu->instance, adapter, surface, wish}, error);
        ok = relayed ? p->relay != NULL
                     : sb_swapchain_init(&p->swapchain, r->gpu, r->graph, surface, wish, error);
    }
    if (ok) {
        p->adapter = adapter;
        return true;
    }
    sb_swapchain_destroy(&p->swapchain);
    sb_error_prefix(error, "%s cannot present", adapter->properties.deviceName);
    return false;
}

static bool attempt_others(sb_presenter *p, const sb_presenter_desc *r)
{
    sb_adapter_list others = *r->adapters;
    const sb_adapter *tried = &r->gpu->adapter;
    sb_error refusal;
    while (tried) {
        for (uint32_t i = 0; i < others.count; i++)
            if (others.items[i].handle == tried->handle)
                others.items[i].lacks = "a way to present";
        tried = sb_adapter_choose(&others, NULL, &refusal);
        if (tried && attempt(p, r, &r->adapters->items[tried - others.items], true, &refusal))
            return true;
    }
    return false;
}

static bool start_watchdog(sb_presenter *presenter, sb_error *error)
{
    sb_bridge *bridge = sb_graph_bridge(presenter->graph);
    if (!(sb_bridge_describe(bridge)->abilities & SB_ABILITY_CUDA))
        return true;
    presenter->watchdog = sb_watchdog_create(bridge, error);
    return presenter->watchdog;
}

bool sb_presenter_init(sb_presenter *presenter, const sb_presenter_desc *desc, sb_error *error)
{
    *presenter = (sb_presenter){desc->graph, sb_window_wayland(desc->window)};
    if (desc->wanted) {
        const sb_adapter *adapter = sb_adapter_choose(desc->adapters, desc->wanted, error);
        return adapter && attempt(presenter, desc, adapter, true, error);
    }
    if (attempt(presenter, desc, &desc->gpu->adapter, false, &presenter->refusal))
        return start_watchdog(presenter, error);
    return attempt_others(presenter, desc) ||
           sb_fail(error, presenter->refusal.status,
                   "%s, and no other device can; install mesa-vulkan-drivers, or try --headless",
                   presenter->refusal.message);
}

void sb_presenter_destroy(sb_presenter *presenter)
{
    sb_relay_destroy(presenter->relay);
    sb_watchdog_destroy(presenter->watchdog);
    // If Ctrl-C has cut the wait short, the queue is still busy: leave it to the operating system.
    if (presenter->swapchain.gpu && sb_graph_come_to_rest(presenter->graph))
        sb_swapchain_destroy(&presenter->swapchain);
    *presenter = (sb_presenter){0};
}

bool sb_presenter_prepare(sb_presenter *presenter, sb_swapchain_wish wish, bool *ready,
                          sb_error *error)
{
    *ready = true;
    wish = paced(presenter, wish);
    presenter->image = (sb_swapchain_image){0};
    // The relay comes first: the compositor answers only once that has passed the last picture on.
    if (presenter->relay && !sb_relay_prepare(presenter->relay, wish, ready, error))
        return false;
    *ready = *ready && (!wish.vsync || sb_wayland_await_turn(presenter->wayland));
    if (!*ready || presenter->relay || !presenter->adapter ||
        (!wish.vsync && sb_clock_ns() - presenter->presented_ns < unseen_ns))
        return true;
    const bool ok = sb_acquire_for_graph(presenter->graph, &presenter->swapchain, wish,
                                         &presenter->image, error);
    *ready = presenter->image.resource;
    return ok;
}

void sb_presenter_declare(sb_presenter *presenter, sb_resource *picture)
{
    if (presenter->relay)
        sb_relay_declare(presenter->relay, picture);
    else if (presenter->image.resource)
        sb_add_present(presenter->graph, picture, &presenter->image);
}

bool sb_presenter_present(sb_presenter *presenter, sb_error *error)
{
    sb_wayland_announce(presenter->wayland);
    if (!presenter->image.resource)
        return true;
    sb_watchdog_watch(presenter->watchdog, true);
    const bool ok = sb_swapchain_present(&presenter->swapchain, error);
    sb_watchdog_watch(presenter->watchdog, false);
    presenter->presented_ns = sb_clock_ns();
    return ok;
}
