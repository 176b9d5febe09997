// What the graphics APIs' tables of an Nsight Systems export have in common, and all of OpenGL's
// and D3D12's. Each API has one table of calls and one of workloads. D3D11 has no workloads there.
#include <stdlib.h>
#include <string.h>

#include "profile/nsys.h"

static sb_events *work_of(const sb_nsys *nsys, uint32_t gpu_id)
{
    for (size_t i = 0; i < nsys->capture->gpus.count; i++)
        if (nsys->capture->gpus.items[i].id == gpu_id)
            return &nsys->capture->gpus.items[i].work;
    return NULL;
}

// A submission has a row, and so may each command buffer and dispatch inside it, all alike but for
// their times. Apart, they would count the work twice.
static bool merge_into_submission(sb_nsys *nsys, uint64_t key, const sb_nsys_work *work)
{
    const sb_events *events = work_of(nsys, work->gpu_id);
    const uint32_t index = sb_map_get(&nsys->workloads[work->lane.api], key);
    if (!events || index >= events->count)
        return false;
    sb_event *submission = &events->items[index];
    if (!sb_period_ns(sb_period_clip(submission->period, work->event.period)) ||
        submission->name != work->event.name)
        return false;
    submission->period = sb_period_join(submission->period, work->event.period);
    return true;
}

static bool add_to_queue(sb_nsys *nsys, sb_nsys_work work)
{
    const uint64_t key = (uint64_t)work.lane.api << 56 | work.lane_key;
    const uint32_t known = sb_map_get(&nsys->queue_numbers, key);
    work.lane.queue = known == SB_NONE ? (uint32_t)nsys->queue_numbers.count : known;
    return sb_map_set(&nsys->queue_numbers, key, work.lane.queue, nsys->error) &&
           sb_nsys_add_work(nsys, work);
}

uint32_t sb_nsys_workload_gpu(const sb_nsys *nsys, sqlite3_stmt *row)
{
    return nsys->gpus.count == 1 ? nsys->gpus.items[0].id
                                 : (uint32_t)sqlite3_column_int(row, SB_NSYS_GPU);
}

bool sb_nsys_add_workload(sb_nsys *nsys, sqlite3_stmt *row, sb_api api, uint32_t call)
{
    enum {
        D3D12_COMMAND_LIST_TYPE_COPY = 3
    };
    static const char *const lane_names[SB_API_COUNT][SB_LANE_COPY + 1] = {
        [SB_API_VULKAN] = {[SB_LANE_COMPUTE] = "Vulkan queue", "Vulkan labels"},
        [SB_API_OPENGL] = {[SB_LANE_COMPUTE] = "OpenGL context", "OpenGL labels"},
        [SB_API_D3D12] = {[SB_LANE_COMPUTE] = "D3D12 queue", "D3D12 labels", "D3D12 copies"},
    };
    const uint64_t key = sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_CORRELATION);
    const sb_name label = sb_nsys_string(nsys, row, SB_NSYS_LABEL);
    const bool is_label = label != nsys->no_name;
    const bool is_copy = api == SB_API_D3D12 &&
                         sqlite3_column_int(row, SB_NSYS_LIST_TYPE) == D3D12_COMMAND_LIST_TYPE_COPY;
    const sb_lane_kind kind = is_copy ? SB_LANE_COPY : is_label ? SB_LANE_LABELS : SB_LANE_COMPUTE;
    sb_nsys_work work = {
        .event = {.name = is_label ? label : sb_nsys_string(nsys, row, SB_NSYS_NAME)},
        .gpu_id = sb_nsys_workload_gpu(nsys, row),
        .call = call,
        .lane = {.kind = kind, .api = api},
        .lane_name = lane_names[api][kind],
        .lane_key = sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_QUEUE),
        .is_numbered = true,
    };
    // Labels count as compute, and a copy's is inside its submission in any case.
    if (!sb_nsys_period(row, &work.event.period) || (is_copy && is_label))
        return true;
    if (sb_period_ns(work.event.period) <= 1 && !is_label &&
        !sb_names_add(&nsys->capture->names, "(not timed)", &work.event.name, nsys->error))
        return false;

    if (is_label || (uint32_t)key == 0)
        return add_to_queue(nsys, work);
    return merge_into_submission(nsys, key, &work) ||
           (add_to_queue(nsys, work) &&
            sb_map_set(&nsys->workloads[api], key, (uint32_t)work_of(nsys, work.gpu_id)->count - 1,
                       nsys->error));
}

bool sb_nsys_add_unaccounted(sb_nsys *nsys, uint32_t gpu_id, sb_period period)
{
    for (size_t i = 0; i < nsys->capture->gpus.count; i++) {
        sb_capture_gpu *gpu = &nsys->capture->gpus.items[i];
        if ((gpu_id == SB_NONE || gpu_id == gpu->id) && sb_period_ns(period) &&
            !sb_array_add(&gpu->unaccounted, period, nsys->error))
            return false;
    }
    return true;
}

static int64_t last_end_ns(const sb_events *events, int64_t end_ns)
{
    for (size_t i = 0; i < events->count; i++)
        end_ns = SB_MAX(end_ns, events->items[i].period.end_ns);
    return end_ns;
}

int64_t sb_nsys_end_ns(const sb_nsys *nsys)
{
    const sb_capture *capture = nsys->capture;
    int64_t end_ns = last_end_ns(&capture->ranges, last_end_ns(&capture->calls, -SB_TIME_LIMIT_NS));
    for (size_t i = 0; i < capture->gpus.count; i++)
        end_ns = last_end_ns(&capture->gpus.items[i].work, end_ns);
    return end_ns;
}

static bool add_with_its_call(sb_nsys *nsys, sqlite3_stmt *row, sb_api api)
{
    const uint64_t key = sb_nsys_key(row, SB_NSYS_PROCESS, SB_NSYS_CORRELATION);
    const bool is_label = sb_nsys_string(nsys, row, SB_NSYS_LABEL) != nsys->no_name;
    return sb_nsys_add_workload(nsys, row, api,
                                is_label ? SB_NONE : sb_map_get(&nsys->api_calls[api], key));
}

static bool read_opengl_call(sb_nsys *nsys, sqlite3_stmt *row)
{
    return sb_nsys_add_call(nsys, row, &nsys->api_calls[SB_API_OPENGL]);
}

static bool read_opengl_workload(sb_nsys *nsys, sqlite3_stmt *row)
{
    return add_with_its_call(nsys, row, SB_API_OPENGL);
}

static bool read_d3d12_call(sb_nsys *nsys, sqlite3_stmt *row)
{
    return sb_nsys_add_call(nsys, row, &nsys->api_calls[SB_API_D3D12]);
}

static bool read_d3d12_workload(sb_nsys *nsys, sqlite3_stmt *row)
{
    return add_with_its_call(nsys, row, SB_API_D3D12);
}

static bool has_work_of(const sb_capture *capture, sb_api api)
{
    for (size_t i = 0; i < capture->lanes.count; i++)
        if (capture->lanes.items[i].kind != SB_LANE_THREAD && capture->lanes.items[i].api == api)
            return true;
    return false;
}

// Whether a call shows that a graphics API had work which the capture lacks: it was traced without
// its workloads, or CUDA shares something with it and it was not traced at all.
static bool shows_missing_work(const sb_nsys *nsys, const char *function)
{
    const bool is_opengl = strncmp(function, "gl", 2) == 0;
    if ((is_opengl || strncmp(function, "ID3D12", 6) == 0) &&
        sb_call_kind_of(function) == SB_CALL_LAUNCH)
        return !has_work_of(nsys->capture, is_opengl ? SB_API_OPENGL : SB_API_D3D12);
    return nsys->queue_numbers.count + nsys->queue_calls.count == 0 &&
           (strstr(function, "WaitExternalSemaphoresAsync") ||
            strstr(function, "GraphicsMapResources"));
}

// From the first such call on, any gap may be that work.
static bool find_missing_work(sb_nsys *nsys)
{
    const sb_capture *capture = nsys->capture;
    bool *shows = sb_allocate(capture->names.texts.count, sizeof *shows, nsys->error);
    if (!shows)
        return false;
    for (sb_name name = 0; name < capture->names.texts.count; name++)
        shows[name] = shows_missing_work(nsys, sb_capture_text(capture, name));
    sb_period period = {SB_TIME_LIMIT_NS, sb_nsys_end_ns(nsys)};
    for (size_t i = 0; i < capture->calls.count; i++)
        if (shows[capture->calls.items[i].name])
            period.begin_ns = SB_MIN(period.begin_ns, capture->calls.items[i].period.begin_ns);
    free(shows);
    return sb_nsys_add_unaccounted(nsys, SB_NONE, period);
}

bool sb_nsys_read_graphics(sb_nsys *nsys)
{
    static const char call_columns[] = "start end globalTid correlationId nameId";
    return sb_nsys_read_table(nsys, "OPENGL_API", call_columns, read_opengl_call) &&
           sb_nsys_read_table(nsys, "OPENGL_WORKLOAD",
                              "start end globalTid correlationId nameId contextId gpu textId",
                              read_opengl_workload) &&
           sb_nsys_read_table(nsys, "DX12_API", call_columns, read_d3d12_call) &&
           sb_nsys_read_table(
               nsys, "DX12_WORKLOAD",
               "start end globalTid correlationId nameId shortContextId gpu textId commandListType",
               read_d3d12_workload) &&
           sb_nsys_read_vulkan(nsys) && find_missing_work(nsys);
}
