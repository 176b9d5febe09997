#include "window/watchdog.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/thread.h"

static const int64_t interval_ns = 50 * SB_MILLISECOND;

struct sb_watchdog {
    sb_bridge *bridge;
    sb_thread *thread;
    sb_monitor *monitor;
    bool watching, stopping;
};

// It holds the lock while it checks, so the owner cannot take the bridge back in the middle.
static void run(void *data)
{
    sb_watchdog *dog = data;
    sb_monitor_lock(dog->monitor);
    while (!dog->stopping) {
        sb_error kept_by_the_bridge;
        if (dog->watching)
            sb_bridge_check(dog->bridge, &kept_by_the_bridge);
        sb_monitor_wait(dog->monitor, interval_ns);
    }
    sb_monitor_unlock(dog->monitor);
}

sb_watchdog *sb_watchdog_create(sb_bridge *bridge, sb_error *error)
{
    sb_watchdog *dog = sb_allocate(1, sizeof *dog, error);
    if (!dog)
        return NULL;
    dog->bridge = bridge;
    dog->monitor = sb_monitor_create(error);
    dog->thread = dog->monitor ? sb_thread_start("watchdog", run, dog, error) : NULL;
    if (dog->thread)
        return dog;
    sb_watchdog_destroy(dog);
    return NULL;
}

void sb_watchdog_destroy(sb_watchdog *watchdog)
{
    if (!watchdog)
        return;
    if (watchdog->thread) {
        sb_monitor_lock(watchdog->monitor);
        watchdog->stopping = true;
        sb_monitor_notify_all(watchdog->monitor);
        sb_monitor_unlock(watchdog->monitor);
        sb_thread_join(watchdog->thread);
    }
    sb_monitor_destroy(watchdog->monitor);
    free(watchdog);
}

void sb_watchdog_watch(sb_watchdog *watchdog, bool on)
{
    if (!watchdog)
        return;
    sb_monitor_lock(watchdog->monitor);
    watchdog->watching = on;
    sb_monitor_unlock(watchdog->monitor);
}
