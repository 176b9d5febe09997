#include "python/native/render_thread.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/thread.h"

// Each frame takes the GPU from the caller's kernels for a moment, so none is drawn without need.
static const int64_t frame_ns = SB_SECOND / 60;
static const int64_t poll_ns = 4 * SB_MILLISECOND;      // for input, and for a finished picture
static const int64_t hurry_ns = 100 * SB_MICROSECOND;   // the same, while a screenshot is awaited
static const int64_t refresh_ns = 250 * SB_MILLISECOND; // for a window that has been uncovered

typedef enum phase {
    STARTING,
    OPEN,
    CLOSING,
    CLOSED,
} phase;

typedef struct request {
    uint64_t ticket; // 0 if there is none
    uint64_t letter_number;
} request;

struct sb_render_thread {
    sb_thread *thread;
    sb_mailbox *mailbox;
    sb_screen_desc desc; // while it is starting
    uint32_t max_extent; // of a picture; set by then

    // Shared, under the monitor.
    sb_monitor *monitor;
    phase phase;
    sb_error failure;
    uint64_t ticket_count, shot_ticket;
    request wanted;
    sb_image shot;

    // The thread's own.
    sb_screen screen;
    uint64_t letter_number; // of the picture that it shows
    int frames_owed;        // to the display
    int64_t drawn_ns;
};

static void enter_phase(sb_render_thread *t, phase next)
{
    sb_monitor_lock(t->monitor);
    t->phase = SB_MAX(t->phase, next);
    sb_monitor_notify_all(t->monitor);
    sb_monitor_unlock(t->monitor);
}

static void deliver(sb_render_thread *t, uint64_t ticket, sb_image shot)
{
    sb_monitor_lock(t->monitor);
    free(t->shot.pixels);
    t->shot = shot;
    t->shot_ticket = ticket;
    if (t->wanted.ticket == ticket)
        t->wanted = (request){0};
    sb_monitor_notify_all(t->monitor);
    sb_monitor_unlock(t->monitor);
}

static bool draw_if_needed(sb_render_thread *t, request wanted, sb_error *error)
{
    sb_screen *screen = &t->screen;
    const int64_t now_ns = sb_clock_ns();
    const bool is_due = now_ns - t->drawn_ns >= frame_ns;
    sb_letter letter = {0};
    if ((is_due || wanted.ticket) && !sb_mailbox_take(t->mailbox, &letter, error))
        return false;
    t->letter_number = SB_MAX(t->letter_number, letter.number);
    if (screen->window && (letter.number || screen->stale))
        t->frames_owed = 2; // a relay passes each frame on only when the next begins
    else if (screen->window && now_ns - t->drawn_ns >= refresh_ns)
        t->frames_owed = 1;

    bool present = false;
    if (is_due && t->frames_owed && !sb_screen_prepare(screen, &present, error))
        return false;
    const bool shoots = wanted.ticket && t->letter_number >= wanted.letter_number;
    if (!letter.number && !present && !shoots)
        return true;

    sb_image shot = {screen->size.width, screen->size.height};
    shot.pixels = shoots ? sb_allocate(sb_image_bytes(&shot), 1, error) : NULL;
    if ((shoots && !shot.pixels) || !sb_screen_draw(screen, &letter, present, shot.pixels, error)) {
        free(shot.pixels);
        return false;
    }
    sb_mailbox_give_back(t->mailbox);
    t->frames_owed -= present;
    if (is_due) // keeps the rate though each poll comes late
        t->drawn_ns = SB_MAX(t->drawn_ns + frame_ns, now_ns - poll_ns);
    if (shoots)
        deliver(t, wanted.ticket, shot);
    return true;
}

static bool serve(sb_render_thread *t, sb_error *error)
{
    for (uint64_t seen_ticket = 0;;) {
        sb_monitor_lock(t->monitor);
        if (t->phase == OPEN && t->ticket_count == seen_ticket)
            sb_monitor_wait(t->monitor, t->wanted.ticket ? hurry_ns : poll_ns);
        seen_ticket = t->ticket_count;
        const request wanted = t->wanted;
        const bool is_open = t->phase == OPEN;
        sb_monitor_unlock(t->monitor);

        sb_screen_follow_user(&t->screen);
        if (!is_open || t->screen.closed)
            return true;
        if (!draw_if_needed(t, wanted, error))
            return false;
    }
}

static void run(void *data)
{
    sb_render_thread *t = data;
    sb_error error;
    bool ok = sb_screen_init(&t->screen, &t->desc, &error);
    if (ok) {
        t->max_extent = sb_panorama_max_width(t->screen.runner.graph, SB_PIXEL_RGBA8);
        enter_phase(t, OPEN);
        ok = serve(t, &error);
        if (!ok)
            sb_error_prefix(&error, "the window has closed");
    }
    sb_monitor_lock(t->monitor);
    t->failure = ok ? (sb_error){0} : error;
    sb_monitor_unlock(t->monitor);
    enter_phase(t, CLOSING);
    sb_screen_destroy(&t->screen);
    sb_mailbox_close(t->mailbox);
    enter_phase(t, CLOSED);
}

static bool check_health(sb_render_thread *t, sb_error *error)
{
    sb_monitor_lock(t->monitor);
    while (t->phase == STARTING)
        sb_monitor_wait(t->monitor, SB_SECOND);
    const bool healthy = t->failure.status == SB_OK;
    if (!healthy)
        *error = t->failure;
    sb_monitor_unlock(t->monitor);
    return healthy;
}

sb_render_thread *sb_render_thread_create(const sb_screen_desc *desc, sb_error *error)
{
    sb_render_thread *t = sb_allocate(1, sizeof *t, error);
    if (!t)
        return NULL;
    t->desc = *desc;
    t->monitor = sb_monitor_create(error);
    t->mailbox = t->monitor ? sb_mailbox_create(error) : NULL;
    t->thread = t->mailbox ? sb_thread_start("window", run, t, error) : NULL;
    if (t->thread && check_health(t, error))
        return t;
    sb_render_thread_destroy(t);
    return NULL;
}

void sb_render_thread_destroy(sb_render_thread *thread)
{
    if (!thread)
        return;
    if (thread->thread)
        enter_phase(thread, CLOSING);
    sb_thread_join(thread->thread);
    sb_mailbox_destroy(thread->mailbox);
    sb_monitor_destroy(thread->monitor);
    free(thread->shot.pixels);
    free(thread);
}

bool sb_render_thread_close(sb_render_thread *thread, int64_t timeout_ns)
{
    enter_phase(thread, CLOSING);
    sb_monitor_lock(thread->monitor);
    if (thread->phase != CLOSED)
        sb_monitor_wait(thread->monitor, timeout_ns);
    const bool closed = thread->phase == CLOSED;
    sb_monitor_unlock(thread->monitor);
    return closed;
}

bool sb_render_thread_is_open(sb_render_thread *thread)
{
    sb_monitor_lock(thread->monitor);
    const bool is_open = thread->phase == OPEN;
    sb_monitor_unlock(thread->monitor);
    return is_open;
}

bool sb_render_thread_show(sb_render_thread *thread, const sb_array *picture, sb_cuda_stream stream,
                           bool is_sky, sb_error *error)
{
    if ((uint32_t)SB_MAX(picture->width, picture->height) > thread->max_extent)
        return sb_fail(error, SB_ERROR_LIMIT,
                       "got a picture of %dx%d; this device shows up to %u each way",
                       picture->width, picture->height, thread->max_extent);
    if (!sb_render_thread_is_open(thread))
        return check_health(thread, error);
    return sb_mailbox_send(thread->mailbox, picture, stream, is_sky, error);
}

uint64_t sb_render_thread_request(sb_render_thread *thread)
{
    const uint64_t letter_number = sb_mailbox_newest(thread->mailbox);
    sb_monitor_lock(thread->monitor);
    const uint64_t ticket = ++thread->ticket_count;
    thread->wanted = (request){ticket, letter_number};
    sb_monitor_notify_all(thread->monitor);
    sb_monitor_unlock(thread->monitor);
    return ticket;
}

bool sb_render_thread_collect(sb_render_thread *thread, uint64_t ticket, int64_t timeout_ns,
                              sb_image *shot, sb_error *error)
{
    *shot = (sb_image){0};
    sb_monitor_lock(thread->monitor);
    if (thread->phase == OPEN && thread->shot_ticket < ticket)
        sb_monitor_wait(thread->monitor, timeout_ns);
    if (thread->shot_ticket >= ticket) {
        *shot = thread->shot;
        thread->shot.pixels = NULL;
    }
    const bool may_come = shot->pixels || thread->phase == OPEN;
    sb_monitor_unlock(thread->monitor);
    return may_come || (check_health(thread, error) &&
                        sb_fail(error, SB_ERROR_UNSUPPORTED, "the window is closed"));
}
