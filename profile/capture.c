#include "profile/capture.h"

#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "profile/readers.h"

void sb_capture_destroy(sb_capture *capture)
{
    if (!capture)
        return;
    for (size_t i = 0; i < capture->gpus.count; i++) {
        free(capture->gpus.items[i].work.items);
        free(capture->gpus.items[i].unaccounted.items);
        free(capture->gpus.items[i].stretches.items);
    }
    free(capture->gpus.items);
    free(capture->lanes.items);
    free(capture->calls.items);
    free(capture->ranges.items);
    sb_names_free(&capture->names);
    free(capture);
}

bool sb_capture_add_lane(sb_capture *capture, sb_lane lane, const char *name, uint32_t *index,
                         sb_error *error)
{
    *index = (uint32_t)capture->lanes.count;
    return sb_names_add(&capture->names, name, &lane.name, error) &&
           sb_array_add(&capture->lanes, lane, error);
}

sb_capture_gpu *sb_capture_add_gpu(sb_capture *capture, uint32_t id, const char *name,
                                   sb_error *error)
{
    for (size_t i = 0; i < capture->gpus.count; i++)
        if (capture->gpus.items[i].id == id)
            return &capture->gpus.items[i];
    sb_capture_gpu gpu = {.id = id};
    if (!sb_names_add(&capture->names, name, &gpu.name, error) ||
        !sb_array_add(&capture->gpus, gpu, error))
        return NULL;
    return &capture->gpus.items[capture->gpus.count - 1];
}

int sb_compare_periods(const void *left, const void *right)
{
    const sb_period *a = left, *b = right;
    if (a->begin_ns != b->begin_ns)
        return a->begin_ns < b->begin_ns ? -1 : 1;
    return (a->end_ns < b->end_ns) - (a->end_ns > b->end_ns);
}

void sb_events_sort(sb_events *events)
{
    for (size_t i = 1; i < events->count; i++) {
        if (sb_compare_periods(&events->items[i - 1], &events->items[i]) > 0) {
            qsort(events->items, events->count, sizeof *events->items, sb_compare_periods);
            return;
        }
    }
}

// Each range takes the outermost depth that is free on its thread.
static bool set_range_depths(sb_capture *capture, sb_error *error)
{
    const sb_event *(*open)[SB_RANGE_DEPTHS] =
        sb_allocate(capture->lanes.count, sizeof *open, error);
    if (!open)
        return false;
    for (size_t i = 0; i < capture->ranges.count; i++) {
        sb_event *range = &capture->ranges.items[i];
        for (range->depth = 0; range->depth < SB_RANGE_DEPTHS; range->depth++) {
            const sb_event **last = &open[range->lane][range->depth];
            if (!*last || (*last)->period.end_ns <= range->period.begin_ns) {
                *last = range;
                break;
            }
        }
    }
    free(open);
    return true;
}

// A sweep through time, which knows how far each kind of activity begun so far reaches.
typedef struct sweep {
    int64_t now_ns, compute_until_ns, copy_until_ns, unaccounted_until_ns;
} sweep;

static sb_state state_of(const sweep *at)
{
    const bool copies = at->copy_until_ns > at->now_ns;
    if (at->compute_until_ns > at->now_ns)
        return copies ? SB_STATE_BOTH : SB_STATE_COMPUTE;
    if (copies)
        return SB_STATE_COPY;
    return at->unaccounted_until_ns > at->now_ns ? SB_STATE_UNKNOWN : SB_STATE_IDLE;
}

static int64_t sooner(int64_t next_ns, int64_t time_ns, int64_t now_ns)
{
    return time_ns > now_ns ? SB_MIN(next_ns, time_ns) : next_ns;
}

static bool find_stretches(const sb_capture *capture, sb_capture_gpu *gpu, sb_error *error)
{
    sweep at = {-SB_TIME_LIMIT_NS, -SB_TIME_LIMIT_NS, -SB_TIME_LIMIT_NS, -SB_TIME_LIMIT_NS};
    sb_stretch stretch = {.state = SB_STATE_COUNT};
    size_t w = 0, u = 0;
    while (at.now_ns < SB_TIME_LIMIT_NS) {
        for (; w < gpu->work.count && gpu->work.items[w].period.begin_ns <= at.now_ns; w++) {
            const sb_event *work = &gpu->work.items[w];
            const bool is_copy = sb_lane_of(capture, work)->kind == SB_LANE_COPY;
            int64_t *until_ns = is_copy ? &at.copy_until_ns : &at.compute_until_ns;
            *until_ns = SB_MAX(*until_ns, work->period.end_ns);
        }
        const sb_period *unaccounted = gpu->unaccounted.items;
        for (; u < gpu->unaccounted.count && unaccounted[u].begin_ns <= at.now_ns; u++)
            at.unaccounted_until_ns = SB_MAX(at.unaccounted_until_ns, unaccounted[u].end_ns);

        if (state_of(&at) != stretch.state) {
            stretch = (sb_stretch){at.now_ns, state_of(&at)};
            if (!sb_array_add(&gpu->stretches, stretch, error))
                return false;
        }
        int64_t next_ns =
            w < gpu->work.count ? gpu->work.items[w].period.begin_ns : SB_TIME_LIMIT_NS;
        if (u < gpu->unaccounted.count)
            next_ns = SB_MIN(next_ns, unaccounted[u].begin_ns);
        next_ns = sooner(next_ns, at.compute_until_ns, at.now_ns);
        next_ns = sooner(next_ns, at.copy_until_ns, at.now_ns);
        at.now_ns = sooner(next_ns, at.unaccounted_until_ns, at.now_ns);
    }
    stretch = (sb_stretch){SB_TIME_LIMIT_NS, SB_STATE_IDLE};
    return sb_array_add(&gpu->stretches, stretch, error);
}

static bool finish_gpu(sb_capture *capture, sb_capture_gpu *gpu, sb_error *error)
{
    sb_events_sort(&gpu->work);
    if (gpu->unaccounted.count)
        qsort(gpu->unaccounted.items, gpu->unaccounted.count, sizeof(sb_period),
              sb_compare_periods);
    for (size_t i = 0; i < gpu->work.count; i++)
        capture->work_period = sb_period_join(capture->work_period, gpu->work.items[i].period);
    for (size_t i = 0; i < gpu->unaccounted.count; i++)
        capture->work_period = sb_period_join(capture->work_period, gpu->unaccounted.items[i]);
    return sb_check_interrupt(error) && find_stretches(capture, gpu, error);
}

static int compare_gpus(const void *left, const void *right)
{
    const sb_capture_gpu *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

bool sb_capture_finish(sb_capture *capture, sb_error *error)
{
    capture->work_period = (sb_period){SB_TIME_LIMIT_NS, -SB_TIME_LIMIT_NS};
    for (size_t i = 0; i < capture->gpus.count; i++)
        if (!finish_gpu(capture, &capture->gpus.items[i], error))
            return false;
    if (sb_period_ns(capture->work_period) == 0 && capture->untimed_submissions)
        return sb_fail(error, SB_ERROR_UNSUPPORTED,
                       "it holds no GPU work, only Vulkan submissions; " SB_UNTIMED_ADVICE
                       ", with `--vulkan-gpu-workload individual`");
    if (sb_period_ns(capture->work_period) == 0)
        return sb_fail(error, SB_ERROR_UNSUPPORTED, "it holds no GPU work; " SB_CAPTURE_ADVICE);
    qsort(capture->gpus.items, capture->gpus.count, sizeof(sb_capture_gpu), compare_gpus);
    sb_events_sort(&capture->calls);
    sb_events_sort(&capture->ranges);
    return set_range_depths(capture, error);
}

const sb_event *sb_capture_find_range(const sb_capture *capture, const char *name)
{
    sb_name wanted;
    if (sb_names_find(&capture->names, name, &wanted))
        for (size_t i = 0; i < capture->ranges.count; i++)
            if (capture->ranges.items[i].name == wanted)
                return &capture->ranges.items[i];
    return NULL;
}

size_t sb_events_from(const sb_events *events, int64_t time_ns)
{
    size_t low = 0, high = events->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (events->items[middle].period.begin_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t sb_stretch_at(const sb_capture_gpu *gpu, int64_t time_ns)
{
    size_t low = 0, high = gpu->stretches.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (gpu->stretches.items[middle].begin_ns <= time_ns)
            low = middle;
        else
            high = middle;
    }
    return low;
}

sb_call_kind sb_call_kind_of(const char *function)
{
    // The first word that the name holds decides. cuStreamWaitEvent and its like do not block.
    static const struct {
        const char *word;
        sb_call_kind kind;
    } words[] = {
        {"vkCmd", SB_CALL_OTHER},           {"vkQueuePresent", SB_CALL_PRESENT},
        {"vkAcquireNext", SB_CALL_PRESENT}, {"vkWaitForPresent", SB_CALL_PRESENT},
        {"vkWait", SB_CALL_WAIT},           {"WaitIdle", SB_CALL_WAIT},
        {"Synchronize", SB_CALL_WAIT},      {"vkQueueSubmit", SB_CALL_LAUNCH},
        {"Launch", SB_CALL_LAUNCH},         {"Memset", SB_CALL_LAUNCH},
        {"SwapBuffers", SB_CALL_PRESENT},   {"::Present", SB_CALL_PRESENT},
        {"glFinish", SB_CALL_WAIT},         {"glClientWaitSync", SB_CALL_WAIT},
        {"glDraw", SB_CALL_LAUNCH},         {"glMultiDraw", SB_CALL_LAUNCH},
        {"glDispatch", SB_CALL_LAUNCH},     {"ExecuteCommandLists", SB_CALL_LAUNCH},
    };
    for (size_t i = 0; i < SB_COUNT(words); i++)
        if (strstr(function, words[i].word))
            return words[i].kind;
    if (strstr(function, "Memcpy"))
        return strstr(function, "Async") ? SB_CALL_LAUNCH : SB_CALL_WAIT;
    return SB_CALL_OTHER;
}
