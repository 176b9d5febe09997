#include "python/native/mailbox.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/thread.h"
#include "python/native/job.h"

// Python may be far ahead of its stream. The slots then hold pictures from along the stream's
// queue, at least this far apart, so that the window keeps moving while the GPU catches up.
static const int64_t spacing_ns = 16 * SB_MILLISECOND;
enum {
    SLOT_COUNT = 6
};

typedef enum slot_state {
    FREE,
    WRITING, // the sender's
    SENT,    // its stream has yet to pass the mark
    FINISHED,
    READING, // the reader's
} slot_state;

typedef struct slot {
    slot_state state;
    sb_letter letter;
    size_t capacity_bytes;
    sb_cuda_stream stream;
    sb_mark mark;
    int64_t opened_ns; // when it was last taken from the free ones
} slot;

struct sb_mailbox {
    sb_monitor *sending; // senders take turns
    bool closed;

    sb_monitor *monitor; // for the rest, but a slot that is being written or read
    slot slots[SLOT_COUNT];
    uint64_t count, newest_finished;
};

static void empty(slot *s)
{
    if (s->letter.device == SB_ON_HOST)
        free(s->letter.pixels);
    else
        sb_mark_destroy(&s->mark, s->letter.pixels);
    s->letter.pixels = NULL;
    s->capacity_bytes = 0;
}

sb_mailbox *sb_mailbox_create(sb_error *error)
{
    sb_mailbox *mailbox = sb_allocate(1, sizeof *mailbox, error);
    if (!mailbox)
        return NULL;
    mailbox->sending = sb_monitor_create(error);
    mailbox->monitor = sb_monitor_create(error);
    if (mailbox->sending && mailbox->monitor)
        return mailbox;
    sb_mailbox_destroy(mailbox);
    return NULL;
}

void sb_mailbox_destroy(sb_mailbox *mailbox)
{
    if (!mailbox)
        return;
    sb_monitor_destroy(mailbox->sending);
    sb_monitor_destroy(mailbox->monitor);
    free(mailbox);
}

void sb_mailbox_close(sb_mailbox *mailbox)
{
    sb_monitor_lock(mailbox->sending);
    mailbox->closed = true;
    for (size_t i = 0; i < SLOT_COUNT; i++)
        empty(&mailbox->slots[i]);
    sb_monitor_unlock(mailbox->sending);
}

// Finds the pictures that have been finished, and frees all but the newest.
static bool tidy(sb_mailbox *mailbox, sb_error *error)
{
    for (slot *s = mailbox->slots; s < mailbox->slots + SLOT_COUNT; s++) {
        bool passed = false;
        if (s->state == SENT && !sb_mark_poll(&s->mark, &passed, error))
            return false;
        if (passed) {
            s->state = FINISHED;
            mailbox->newest_finished = SB_MAX(mailbox->newest_finished, s->letter.number);
        }
    }
    for (slot *s = mailbox->slots; s < mailbox->slots + SLOT_COUNT; s++)
        if (s->state == FINISHED && s->letter.number < mailbox->newest_finished)
            s->state = FREE;
    return true;
}

// Of the unfinished pictures only the newest is ever replaced. Were it the oldest, none might ever
// finish. One slot at most is finished and one is being read, so the rest are free or sent.
static slot *choose(sb_mailbox *mailbox, sb_array_stream stream)
{
    slot *unused = NULL, *newest = NULL;
    for (slot *s = mailbox->slots; s < mailbox->slots + SLOT_COUNT; s++) {
        if (s->state == FREE && !unused)
            unused = s;
        if (s->state == SENT && (!newest || s->letter.number > newest->letter.number))
            newest = s;
    }
    const int64_t now_ns = sb_clock_ns();
    if (!unused || (newest && newest->letter.device == stream.device &&
                    newest->stream == stream.handle && now_ns - newest->opened_ns < spacing_ns))
        return newest;
    unused->opened_ns = now_ns;
    return unused;
}

static bool make_room(slot *s, sb_array_stream stream, size_t size_bytes, sb_error *error)
{
    const bool on_host = stream.device == SB_ON_HOST;
    if (s->letter.device != stream.device || (on_host && s->capacity_bytes < size_bytes))
        empty(s);
    s->letter.device = s->mark.device = stream.device;
    // Another stream may have yet to write the picture that this one replaces.
    if (!sb_mark_await(&s->mark, stream, error))
        return false;
    if (s->capacity_bytes >= size_bytes)
        return true;
    if (on_host)
        s->letter.pixels = sb_allocate(size_bytes, 1, error);
    else if (!sb_array_stream_reallocate(stream, &s->letter.pixels, size_bytes, error))
        s->letter.pixels = NULL;
    s->capacity_bytes = s->letter.pixels ? size_bytes : 0;
    return s->letter.pixels;
}

static bool pack(slot *s, const sb_array *picture, sb_array_stream stream, sb_error *error)
{
    s->letter.size = (VkExtent2D){(uint32_t)picture->width, (uint32_t)picture->height};
    s->stream = stream.handle;
    if (!make_room(s, stream, sb_letter_bytes(&s->letter), error))
        return false;
    const sb_array_job job = {
        SB_KERNEL_PACK,
        *picture,
        {s->letter.pixels, stream.device, SB_ELEMENT_BYTE, 1, picture->height, picture->width, 4,
         .channel_bytes = 1, .row_bytes = 4 * picture->width, .column_bytes = 4},
    };
    return sb_array_job_run(&job, stream.handle, error) &&
           (stream.device == SB_ON_HOST || sb_mark_set(&s->mark, stream, error));
}

static bool send_in_turn(sb_mailbox *mailbox, const sb_array *picture, sb_array_stream stream,
                         bool is_sky, sb_error *error)
{
    sb_monitor_lock(mailbox->monitor);
    slot *s = tidy(mailbox, error) ? choose(mailbox, stream) : NULL;
    if (s) {
        s->letter.number = s->state == SENT ? s->letter.number : 0;
        s->state = WRITING;
    }
    sb_monitor_unlock(mailbox->monitor);
    if (!s)
        return false;

    const bool ok = pack(s, picture, stream, error);
    sb_monitor_lock(mailbox->monitor);
    s->letter.number = ++mailbox->count;
    s->letter.is_sky = is_sky;
    s->state = ok ? SENT : FREE;
    sb_monitor_unlock(mailbox->monitor);
    return ok;
}

bool sb_mailbox_send(sb_mailbox *mailbox, const sb_array *picture, sb_cuda_stream stream,
                     bool is_sky, sb_error *error)
{
    const sb_array_stream on = {picture->device, stream};
    if (on.device != SB_ON_HOST && !sb_array_stream_check_live(on, error))
        return false;
    sb_monitor_lock(mailbox->sending);
    const bool ok = mailbox->closed || send_in_turn(mailbox, picture, on, is_sky, error);
    sb_monitor_unlock(mailbox->sending);
    return ok;
}

uint64_t sb_mailbox_newest(sb_mailbox *mailbox)
{
    sb_monitor_lock(mailbox->monitor);
    uint64_t number = mailbox->newest_finished;
    for (const slot *s = mailbox->slots; s < mailbox->slots + SLOT_COUNT; s++)
        if (s->state != FREE)
            number = SB_MAX(number, s->letter.number);
    sb_monitor_unlock(mailbox->monitor);
    return number;
}

bool sb_mailbox_take(sb_mailbox *mailbox, sb_letter *letter, sb_error *error)
{
    *letter = (sb_letter){0};
    sb_monitor_lock(mailbox->monitor);
    const bool ok = tidy(mailbox, error);
    for (slot *s = mailbox->slots; ok && s < mailbox->slots + SLOT_COUNT; s++) {
        if (s->state == FINISHED) {
            s->state = READING;
            *letter = s->letter;
        }
    }
    sb_monitor_unlock(mailbox->monitor);
    return ok;
}

void sb_mailbox_give_back(sb_mailbox *mailbox)
{
    sb_monitor_lock(mailbox->monitor);
    for (slot *s = mailbox->slots; s < mailbox->slots + SLOT_COUNT; s++)
        if (s->state == READING)
            s->state = FREE;
    sb_monitor_unlock(mailbox->monitor);
}
