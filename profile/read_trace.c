// Reads what trace.c writes, however it has since been reformatted or reordered.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "profile/json.h"
#include "profile/readers.h"

typedef struct trace_event {
    char phase[4], category[16], name[512];
    char label[128]; // what a metadata event names its thread
    int64_t begin_ns, duration_ns;
    uint32_t thread_id;
} trace_event;

static const struct {
    const char *category, *name;
    sb_lane lane;
} gpu_lanes[] = {
    {"vulkan", "Vulkan queue", {.kind = SB_LANE_COMPUTE, .api = SB_API_VULKAN}},
    {"vulkan,copy", "Vulkan copies", {.kind = SB_LANE_COPY, .api = SB_API_VULKAN}},
    {"cuda", "CUDA stream", {.kind = SB_LANE_COMPUTE}},
    {"cuda,copy", "CUDA copies", {.kind = SB_LANE_COPY}},
};

typedef struct trace_reader {
    sb_capture *capture;
    sb_json json;
    sb_map thread_lanes;
    sb_error *error;
} trace_reader;

static int64_t read_bounded(sb_json *json, int power, double min, double max, const char *expected)
{
    const double number = sb_json_read_number(json, power);
    if (number >= min && number <= max)
        return llround(number);
    sb_json_reject(json, expected);
    return 0;
}

static void read_label(sb_json *json, trace_event *event)
{
    char key[8];
    sb_json_enter(json, '{');
    while (sb_json_next_member(json, key, sizeof key)) {
        if (strcmp(key, "name") == 0 && sb_json_peek(json) == '"')
            sb_json_read_string(json, event->label, sizeof event->label);
        else
            sb_json_skip_value(json);
    }
}

static void read_event(sb_json *json, trace_event *event)
{
    const double limit_ns = (double)SB_TIME_LIMIT_NS / 4;
    char key[8];
    sb_json_enter(json, '{');
    while (sb_json_next_member(json, key, sizeof key)) {
        if (strcmp(key, "ph") == 0)
            sb_json_read_string(json, event->phase, sizeof event->phase);
        else if (strcmp(key, "cat") == 0)
            sb_json_read_string(json, event->category, sizeof event->category);
        else if (strcmp(key, "name") == 0)
            sb_json_read_string(json, event->name, sizeof event->name);
        else if (strcmp(key, "ts") == 0 && sb_json_peek(json) != 'n')
            event->begin_ns = read_bounded(json, 3, -limit_ns, limit_ns, "a time within 18 years");
        else if (strcmp(key, "dur") == 0 && sb_json_peek(json) != 'n')
            event->duration_ns = read_bounded(json, 3, 0, limit_ns, "a duration of 0 to 18 years");
        else if (strcmp(key, "tid") == 0 && sb_json_peek(json) != '"')
            event->thread_id = (uint32_t)read_bounded(json, 0, -0x1p53, 0x1p53, "a thread's id");
        else if (strcmp(key, "args") == 0 && sb_json_peek(json) == '{')
            read_label(json, event);
        else
            sb_json_skip_value(json);
    }
}

static bool find_thread(trace_reader *reader, uint32_t id, uint32_t *lane)
{
    *lane = sb_map_get(&reader->thread_lanes, id);
    if (*lane != SB_NONE)
        return true;
    char name[32];
    snprintf(name, sizeof name, "thread %u", id);
    return sb_capture_add_lane(reader->capture, (sb_lane){0}, name, lane, reader->error) &&
           sb_map_set(&reader->thread_lanes, id, *lane, reader->error);
}

// Where events of that category belong, with their lane if it is the GPU's. NULL for other tools'.
static sb_events *events_of(sb_capture *capture, const char *category, uint32_t *lane)
{
    for (*lane = 0; *lane < SB_COUNT(gpu_lanes); ++*lane)
        if (strcmp(category, gpu_lanes[*lane].category) == 0)
            return &capture->gpus.items[0].work;
    *lane = SB_NONE;
    if (strcmp(category, "call") == 0)
        return &capture->calls;
    return strcmp(category, "range") == 0 ? &capture->ranges : NULL;
}

static bool add_event(trace_reader *reader, const trace_event *read)
{
    sb_capture *capture = reader->capture;
    sb_event event = {0};
    if (strcmp(read->phase, "M") == 0 && strcmp(read->name, "thread_name") == 0)
        return find_thread(reader, read->thread_id, &event.lane) &&
               sb_names_add(&capture->names, read->label, &capture->lanes.items[event.lane].name,
                            reader->error);

    sb_events *events = events_of(capture, read->category, &event.lane);
    if (strcmp(read->phase, "X") != 0 || !events)
        return true;
    if (read->begin_ns == INT64_MIN || read->duration_ns < 0) {
        sb_json_reject(&reader->json, "an event with \"ts\" and \"dur\"");
        return true;
    }
    event.period = (sb_period){read->begin_ns, read->begin_ns + read->duration_ns};
    return (event.lane != SB_NONE || find_thread(reader, read->thread_id, &event.lane)) &&
           sb_names_add(&capture->names, read->name, &event.name, reader->error) &&
           sb_array_add(events, event, reader->error);
}

static bool read_events(trace_reader *reader)
{
    sb_json_enter(&reader->json, '[');
    while (sb_json_next_item(&reader->json)) {
        trace_event event = {.begin_ns = INT64_MIN, .duration_ns = -1};
        read_event(&reader->json, &event);
        if (!sb_check_interrupt(reader->error) ||
            (!reader->json.fault && !add_event(reader, &event)))
            return false;
    }
    return true;
}

static bool read_document(trace_reader *reader)
{
    sb_json *json = &reader->json;
    const char first = sb_json_peek(json);
    if (first == '[')
        return read_events(reader) && sb_json_close(json, reader->error);
    if (first != '{')
        return sb_fail(reader->error, SB_ERROR_UNSUPPORTED, "it is no capture; " SB_CAPTURE_ADVICE);
    char key[16];
    sb_json_enter(json, '{');
    while (sb_json_next_member(json, key, sizeof key)) {
        if (strcmp(key, "traceEvents") != 0)
            sb_json_skip_value(json);
        else if (!read_events(reader))
            return false;
    }
    return sb_json_close(json, reader->error);
}

// CUDA has a pass once its range ends; Vulkan, at the thread's next submission.
static void set_launch(const sb_capture *capture, sb_event *pass, const sb_event *range)
{
    enum {
        FURTHEST = 256 // calls; keeps a trace that has no submissions from taking quadratic time
    };
    pass->launch_lane = range->lane;
    pass->launch_ns = range->period.end_ns;
    pass->has_launch = sb_lane_of(capture, pass)->api == SB_API_CUDA;
    if (pass->has_launch)
        return;
    const size_t first = sb_events_from(&capture->calls, range->period.begin_ns);
    for (size_t i = first; i < SB_MIN(capture->calls.count, first + FURTHEST); i++) {
        const sb_event *call = &capture->calls.items[i];
        if (call->lane == range->lane &&
            strncmp(sb_capture_text(capture, call->name), "vkQueueSubmit", 13) == 0) {
            pass->has_launch = true;
            pass->launch_ns = call->period.end_ns;
            return;
        }
    }
}

// The frame graph records each pass inside a range of the same name, so where there are as many of
// one as of the other, they pair off in order.
static bool find_launches(sb_capture *capture, sb_error *error)
{
    sb_events *work = &capture->gpus.items[0].work, *ranges = &capture->ranges;
    sb_events_sort(work);
    sb_events_sort(ranges);
    sb_events_sort(&capture->calls);
    struct {
        size_t next_range, range_count, pass_count;
    } *by_name = sb_allocate(capture->names.texts.count, sizeof *by_name, error);
    size_t *following = sb_allocate(ranges->count, sizeof *following, error); // of the same name
    const bool ok = by_name && following;
    for (size_t i = ranges->count; ok && i-- > 0;) {
        following[i] = by_name[ranges->items[i].name].next_range;
        by_name[ranges->items[i].name].next_range = i;
        by_name[ranges->items[i].name].range_count++;
    }
    for (size_t i = 0; ok && i < work->count; i++)
        by_name[work->items[i].name].pass_count++;
    for (size_t i = 0; ok && i < work->count; i++) {
        const sb_name name = work->items[i].name;
        if (by_name[name].pass_count == by_name[name].range_count) {
            set_launch(capture, &work->items[i], &ranges->items[by_name[name].next_range]);
            by_name[name].next_range = following[by_name[name].next_range];
        }
    }
    free(following);
    free(by_name);
    return ok;
}

bool sb_read_trace(sb_capture *capture, sb_blob json, sb_error *error)
{
    uint32_t lane;
    for (size_t i = 0; i < SB_COUNT(gpu_lanes); i++)
        if (!sb_capture_add_lane(capture, gpu_lanes[i].lane, gpu_lanes[i].name, &lane, error))
            return false;
    trace_reader reader = {.capture = capture, .json = sb_json_open(json), .error = error};
    const bool ok = sb_capture_add_gpu(capture, 0, "", error) && read_document(&reader) &&
                    find_launches(capture, error);
    sb_map_free(&reader.thread_lanes);
    return ok;
}
