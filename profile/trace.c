#include "profile/trace.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#if SB_HAVE_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "base/thread.h"
#include "profile/names.h"

// Trace viewers group lanes by process, so the GPU poses as a second one.
enum {
    HOST_PID = 1,
    GPU_PID = 2
};

#define NO_RANGE SIZE_MAX

typedef struct host_event {
    int64_t begin_ns, end_ns;
    size_t outer_range; // the range that was open when this one began
    sb_name name;
    uint32_t thread_id;
    bool is_call;
} host_event;

typedef struct host_thread {
    uint32_t id;
    bool is_named;
    sb_name name;
    size_t open_range; // the innermost
} host_thread;

typedef struct gpu_event {
    int64_t begin_ns, end_ns;
    uint64_t frame;
    sb_name name;
    sb_trace_lane lane;
    bool is_copy;
} gpu_event;

typedef struct clock_pair {
    int64_t gpu_ns, host_ns;
} clock_pair;

struct sb_trace {
    char *path;
    FILE *stream;        // while it is being written
    sb_monitor *monitor; // guards all below
    sb_error failure;    // recording cannot fail, so sb_trace_write reports this
    sb_names names;
    SB_ARRAY(host_thread) threads;
    SB_ARRAY(host_event) host_events;
    SB_ARRAY(gpu_event) gpu_events;
    SB_ARRAY(sb_trace_handoff) handoffs;
    bool clocks_matched;
    clock_pair first_match, last_match;
    int64_t origin_ns; // the host's time that is written as zero
};

sb_trace *sb_trace_create(const char *path, sb_error *error)
{
    sb_trace *trace = sb_allocate(1, sizeof *trace, error);
    if (!trace)
        return NULL;
    trace->origin_ns = sb_clock_ns();
    trace->monitor = sb_monitor_create(error);
    trace->path = sb_text_format(error, "%s", path);
    if (!trace->monitor || !trace->path || !sb_output_check(path, error)) {
        sb_trace_destroy(trace);
        return NULL;
    }
    return trace;
}

void sb_trace_destroy(sb_trace *trace)
{
    if (!trace)
        return;
    free(trace->path);
    sb_monitor_destroy(trace->monitor);
    sb_names_free(&trace->names);
    free(trace->threads.items);
    free(trace->host_events.items);
    free(trace->gpu_events.items);
    free(trace->handoffs.items);
    free(trace);
}

static uint32_t own_thread_id(void)
{
    static _Thread_local uint32_t id; // asking is a system call
    if (!id)
        id = sb_thread_id();
    return id;
}

// NULL if memory ran out.
static host_thread *own_thread(sb_trace *trace)
{
    const host_thread thread = {.id = own_thread_id(), .open_range = NO_RANGE};
    for (size_t i = 0; i < trace->threads.count; i++)
        if (trace->threads.items[i].id == thread.id)
            return &trace->threads.items[i];
    if (!sb_array_add(&trace->threads, thread, &trace->failure))
        return NULL;
    return &trace->threads.items[trace->threads.count - 1];
}

void sb_trace_name_thread(sb_trace *trace, const char *name)
{
#if SB_HAVE_CUDA
    nvtxNameOsThreadA(own_thread_id(), name);
#endif
    if (!trace)
        return;
    sb_monitor_lock(trace->monitor);
    host_thread *thread = own_thread(trace);
    if (thread)
        thread->is_named = sb_names_add(&trace->names, name, &thread->name, &trace->failure);
    sb_monitor_unlock(trace->monitor);
}

static bool add_host_event(sb_trace *trace, const char *name, host_event event)
{
    event.thread_id = own_thread_id();
    return sb_names_add(&trace->names, name, &event.name, &trace->failure) &&
           sb_array_add(&trace->host_events, event, &trace->failure);
}

void sb_range_begin(sb_trace *trace, const char *name)
{
#if SB_HAVE_CUDA
    nvtxRangePushA(name);
#endif
    if (!trace)
        return;
    sb_monitor_lock(trace->monitor);
    host_thread *thread = own_thread(trace);
    if (thread) {
        const host_event range = {.begin_ns = sb_clock_ns(), .outer_range = thread->open_range};
        if (add_host_event(trace, name, range))
            thread->open_range = trace->host_events.count - 1;
    }
    sb_monitor_unlock(trace->monitor);
}

static void end_range(sb_trace *trace, host_thread *thread, int64_t end_ns)
{
    host_event *range = &trace->host_events.items[thread->open_range];
    range->end_ns = end_ns;
    thread->open_range = range->outer_range;
}

void sb_range_end(sb_trace *trace)
{
#if SB_HAVE_CUDA
    nvtxRangePop();
#endif
    if (!trace)
        return;
    const int64_t end_ns = sb_clock_ns();
    sb_monitor_lock(trace->monitor);
    host_thread *thread = own_thread(trace);
    if (thread && thread->open_range != NO_RANGE)
        end_range(trace, thread, end_ns);
    sb_monitor_unlock(trace->monitor);
}

void sb_trace_add_call(sb_trace *trace, const char *name, int64_t begin_ns)
{
    if (!trace)
        return;
    const host_event call = {.begin_ns = begin_ns, .end_ns = sb_clock_ns(), .is_call = true};
    sb_monitor_lock(trace->monitor);
    add_host_event(trace, name, call);
    sb_monitor_unlock(trace->monitor);
}

void sb_trace_add_pass(sb_trace *trace, const sb_trace_pass *pass)
{
    if (!trace)
        return;
    gpu_event event = {.begin_ns = pass->begin_ns,
                       .end_ns = pass->end_ns,
                       .frame = pass->frame,
                       .lane = pass->lane,
                       .is_copy = pass->is_copy};
    sb_monitor_lock(trace->monitor);
    if (sb_names_add(&trace->names, pass->name, &event.name, &trace->failure))
        (void)sb_array_add(&trace->gpu_events, event, &trace->failure);
    sb_monitor_unlock(trace->monitor);
}

void sb_trace_add_handoff(sb_trace *trace, const sb_trace_handoff *handoff)
{
    if (!trace)
        return;
    sb_monitor_lock(trace->monitor);
    (void)sb_array_add(&trace->handoffs, *handoff, &trace->failure);
    sb_monitor_unlock(trace->monitor);
}

void sb_trace_match_clocks(sb_trace *trace, int64_t gpu_ns, int64_t host_ns)
{
    if (!trace)
        return;
    sb_monitor_lock(trace->monitor);
    trace->last_match = (clock_pair){gpu_ns, host_ns};
    if (!trace->clocks_matched)
        trace->first_match = trace->last_match;
    trace->clocks_matched = true;
    sb_monitor_unlock(trace->monitor);
}

static int64_t to_host_ns(const sb_trace *trace, int64_t gpu_ns)
{
    const clock_pair first = trace->first_match, last = trace->last_match;
    const int64_t baseline_ns = last.gpu_ns - first.gpu_ns;
    const double rate =
        baseline_ns > 0 ? (double)(last.host_ns - first.host_ns) / (double)baseline_ns : 1;
    return first.host_ns + llround((double)(gpu_ns - first.gpu_ns) * rate);
}

static void write_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    while (*text) {
        const char *start = text;
        const uint32_t code = sb_text_next(&text);
        const bool is_broken = code >= 0x80 && text == start + 1;
        if (code < 0x20 || code == '"' || code == '\\' || is_broken)
            fprintf(stream, "\\u%04x", code);
        else
            fwrite(start, 1, (size_t)(text - start), stream);
    }
    fputc('"', stream);
}

// Starts an event's object, and leaves it open.
static void write_head(FILE *stream, char phase, const char *category, const char *name, int pid,
                       uint32_t tid)
{
    fprintf(stream, ",\n{\"ph\":\"%c\",\"cat\":\"%s\",\"pid\":%d,\"tid\":%u,\"name\":", phase,
            category, pid, tid);
    write_string(stream, name);
}

// The format counts in microseconds. Three decimals keep every nanosecond.
static void write_time(FILE *stream, const char *key, int64_t time_ns)
{
    const lldiv_t parts = lldiv(llabs(time_ns), SB_MICROSECOND);
    fprintf(stream, ",\"%s\":%s%lld.%03lld", key, time_ns < 0 ? "-" : "", parts.quot, parts.rem);
}

static void write_slice_times(const sb_trace *trace, int64_t begin_ns, int64_t end_ns)
{
    write_time(trace->stream, "ts", begin_ns - trace->origin_ns);
    write_time(trace->stream, "dur", SB_MAX(end_ns - begin_ns, 0));
}

static void write_label(FILE *stream, const char *what, int pid, uint32_t tid, const char *label)
{
    write_head(stream, 'M', "__metadata", what, pid, tid);
    fputs(",\"args\":{\"name\":", stream);
    write_string(stream, label);
    fputs("}}", stream);
}

// Viewers take thread 0 for the idle task, and a thread numbered as its process for the main one.
static uint32_t lane_tid(sb_trace_lane lane)
{
    return lane == SB_LANE_VULKAN ? GPU_PID + 1 : GPU_PID + 2;
}

static void write_host(const sb_trace *trace)
{
    FILE *stream = trace->stream;
    for (size_t i = 0; i < trace->threads.count; i++) {
        const host_thread *thread = &trace->threads.items[i];
        if (thread->is_named)
            write_label(stream, "thread_name", HOST_PID, thread->id,
                        sb_names_text(&trace->names, thread->name));
    }
    for (size_t i = 0; i < trace->host_events.count; i++) {
        const host_event *event = &trace->host_events.items[i];
        write_head(stream, 'X', event->is_call ? "call" : "range",
                   sb_names_text(&trace->names, event->name), HOST_PID, event->thread_id);
        write_slice_times(trace, event->begin_ns, event->end_ns);
        fputc('}', stream);
    }
}

static void write_gpu(const sb_trace *trace)
{
    FILE *stream = trace->stream;
    write_label(stream, "process_name", GPU_PID, 0, "GPU");
    write_label(stream, "thread_name", GPU_PID, lane_tid(SB_LANE_VULKAN), "Vulkan queue");
    write_label(stream, "thread_name", GPU_PID, lane_tid(SB_LANE_CUDA), "CUDA stream");
    for (size_t i = 0; i < trace->gpu_events.count; i++) {
        const gpu_event *event = &trace->gpu_events.items[i];
        const char *const categories[2][2] = {{"vulkan", "vulkan,copy"}, {"cuda", "cuda,copy"}};
        write_head(stream, 'X', categories[event->lane == SB_LANE_CUDA][event->is_copy],
                   sb_names_text(&trace->names, event->name), GPU_PID, lane_tid(event->lane));
        write_slice_times(trace, to_host_ns(trace, event->begin_ns),
                          to_host_ns(trace, event->end_ns));
        fprintf(stream, ",\"args\":{\"frame\":%" PRIu64 "}}", event->frame);
    }
}

// An arrow's end binds to the slice around it, so each is put a nanosecond inside its pass.
static void write_handoff(const sb_trace *trace, size_t index)
{
    FILE *stream = trace->stream;
    const sb_trace_handoff *handoff = &trace->handoffs.items[index];
    const sb_trace_lane to = handoff->from == SB_LANE_CUDA ? SB_LANE_VULKAN : SB_LANE_CUDA;
    write_head(stream, 's', "handoff", "hand-off", GPU_PID, lane_tid(handoff->from));
    write_time(stream, "ts", to_host_ns(trace, handoff->signal_ns) - 1 - trace->origin_ns);
    fprintf(stream, ",\"id\":%zu,\"args\":{\"value\":%" PRIu64 "}}", index + 1, handoff->value);
    write_head(stream, 'f', "handoff", "hand-off", GPU_PID, lane_tid(to));
    write_time(stream, "ts", to_host_ns(trace, handoff->wait_ns) + 1 - trace->origin_ns);
    fprintf(stream, ",\"id\":%zu,\"bp\":\"e\"}", index + 1);
}

// Viewers drop events before zero, and a call may have begun before the trace did.
static void move_origin_before_events(sb_trace *trace)
{
    for (size_t i = 0; i < trace->host_events.count; i++)
        trace->origin_ns = SB_MIN(trace->origin_ns, trace->host_events.items[i].begin_ns);
    for (size_t i = 0; i < trace->gpu_events.count; i++)
        trace->origin_ns =
            SB_MIN(trace->origin_ns, to_host_ns(trace, trace->gpu_events.items[i].begin_ns));
}

static bool write_file(sb_trace *trace, sb_error *error)
{
    if (trace->failure.status != SB_OK) {
        *error = trace->failure;
        sb_error_prefix(error, "cannot write %s", trace->path);
        return false;
    }
    const int64_t now_ns = sb_clock_ns();
    for (size_t i = 0; i < trace->threads.count; i++)
        while (trace->threads.items[i].open_range != NO_RANGE)
            end_range(trace, &trace->threads.items[i], now_ns);
    move_origin_before_events(trace);

    sb_output output;
    if (!sb_output_open(&output, trace->path, error))
        return false;
    trace->stream = output.stream;
    fprintf(trace->stream,
            "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"Host\"}}",
            HOST_PID);
    write_host(trace);
    write_gpu(trace);
    for (size_t i = 0; i < trace->handoffs.count; i++)
        write_handoff(trace, i);
    fputs("\n]}\n", trace->stream);
    return sb_output_commit(&output, error);
}

bool sb_trace_write(sb_trace *trace, sb_error *error)
{
    if (!trace)
        return true;
    sb_monitor_lock(trace->monitor);
    const bool ok = write_file(trace, error);
    sb_monitor_unlock(trace->monitor);
    return ok;
}
