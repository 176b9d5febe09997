#include "profile/tally.h"

#include <stdlib.h>

#include "base/process.h"

static int compare_tallies(const void *left, const void *right)
{
    const sb_tally *a = left, *b = right;
    if (a->total_ns != b->total_ns)
        return a->total_ns > b->total_ns ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

// How far a walk through the work has come on one graphics queue.
typedef struct queue_cover {
    const sb_event *submission; // the latest
    int64_t labelled_until_ns;
} queue_cover;

typedef struct tally_walk {
    const sb_capture *capture;
    const sb_period *next, *end; // the periods that end after the event in hand begins
    sb_tallies *tallies;
    sb_map indices;
    queue_cover *queues;
} tally_walk;

// A pass that ran through two APIs has a tally for each.
static uint64_t tally_key(const tally_walk *at, const sb_event *event)
{
    return (uint64_t)event->name * SB_API_COUNT + sb_lane_of(at->capture, event)->api;
}

static int64_t inside_ns(const tally_walk *at, sb_period period)
{
    int64_t length_ns = 0;
    for (const sb_period *p = at->next; p < at->end && p->begin_ns < period.end_ns; p++)
        length_ns += sb_period_ns(sb_period_clip(period, *p));
    return length_ns;
}

static bool add_to_tally(tally_walk *at, const sb_event *event, sb_error *error)
{
    if (at->next->begin_ns >= SB_MAX(event->period.end_ns, event->period.begin_ns + 1))
        return true;
    uint32_t index = sb_map_get(&at->indices, tally_key(at, event));
    if (index >= at->tallies->count) {
        const sb_tally first = {.first = event};
        index = (uint32_t)at->tallies->count;
        if (!sb_array_add(at->tallies, first, error) ||
            !sb_map_set(&at->indices, tally_key(at, event), index, error))
            return false;
    }
    sb_tally *tally = &at->tallies->items[index];
    tally->count++;
    tally->total_ns += (double)inside_ns(at, event->period);
    tally->waves += event->waves;
    return true;
}

static void discount(tally_walk *at, const sb_event *submission, sb_period labelled)
{
    const int64_t length_ns = inside_ns(at, sb_period_clip(submission->period, labelled));
    const uint32_t index = sb_map_get(&at->indices, tally_key(at, submission));
    if (length_ns == 0 || index >= at->tallies->count)
        return;
    at->tallies->items[index].total_ns -= (double)length_ns;
    at->tallies->items[index].is_remainder = true;
}

// Takes labelled time out of its submission's tally, whichever of the two began first.
static void discount_labels(tally_walk *at, const sb_event *event)
{
    const sb_lane *lane = sb_lane_of(at->capture, event);
    queue_cover *queue = &at->queues[lane->queue];
    if (lane->kind == SB_LANE_LABELS) {
        const sb_period fresh = {SB_MAX(event->period.begin_ns, queue->labelled_until_ns),
                                 event->period.end_ns};
        if (queue->submission)
            discount(at, queue->submission, fresh);
        queue->labelled_until_ns = SB_MAX(queue->labelled_until_ns, fresh.end_ns);
    } else if (lane->kind == SB_LANE_COMPUTE && lane->api != SB_API_CUDA) {
        discount(at, event, (sb_period){event->period.begin_ns, queue->labelled_until_ns});
        queue->submission = event;
    }
}

static void rank_tallies(sb_tallies *tallies)
{
    size_t kept = 0;
    for (size_t i = 0; i < tallies->count; i++) {
        sb_tally *tally = &tallies->items[i];
        tally->waves /= (double)tally->count;
        if (!tally->is_remainder || tally->total_ns > 0)
            tallies->items[kept++] = *tally;
    }
    tallies->count = kept;
    if (kept)
        qsort(tallies->items, kept, sizeof(sb_tally), compare_tallies);
}

bool sb_tally_events(const sb_capture *capture, const sb_events *events, const sb_periods *periods,
                     sb_tallies *tallies, sb_error *error)
{
    tally_walk at = {capture, periods->items, periods->items + periods->count, tallies,
                     .queues = sb_allocate(capture->lanes.count, sizeof(queue_cover), error)};
    bool ok = at.queues && sb_check_interrupt(error);
    for (size_t i = 0; ok && i < capture->lanes.count; i++)
        at.queues[i].labelled_until_ns = -SB_TIME_LIMIT_NS;
    for (size_t i = 0; ok && i < events->count; i++) {
        const sb_event *event = &events->items[i];
        while (at.next < at.end && at.next->end_ns <= event->period.begin_ns)
            at.next++;
        if (at.next == at.end)
            break;
        ok = add_to_tally(&at, event, error);
        discount_labels(&at, event);
    }
    sb_map_free(&at.indices);
    free(at.queues);
    rank_tallies(tallies);
    return ok;
}
