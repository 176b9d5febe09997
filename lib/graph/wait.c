// How the host waits for frames: in slices, so that a dead stream or the caller can end the wait.
#include "graph/internal.h"
#include "vulkan/timeline.h"

static const int64_t slice_ns = 20 * SB_MILLISECOND;

// With `rescuing`, it goes on after CUDA has failed, while sb_bridge_check frees the queue.
static bool wait_for(sb_graph *graph, const uint64_t values[2], bool rescuing, sb_error *error)
{
    const sb_graph_desc *desc = &graph->desc;
    const int64_t begin_ns = sb_os_now_ns();
    for (sb_executor signaller = SB_VULKAN; signaller <= SB_CUDA; signaller++) {
        for (bool reached = values[signaller] == 0; !reached;) {
            if (!sb_vk_timeline_wait(graph->vk, graph->bridge->timelines[signaller],
                                     values[signaller], slice_ns, &reached, error))
                return false;
            if (reached)
                break;
            if (!sb_bridge_check(graph->bridge, error) && !rescuing)
                return false;
            if (desc->keep_waiting && !desc->keep_waiting(desc->user, sb_os_now_ns() - begin_ns))
                return sb_fail(error, SB_ERROR_INTERRUPTED, "interrupted");
        }
    }
    sb_graph_trace(graph, (sb_trace_event){SB_TRACE_CALL, "vkWaitSemaphores", begin_ns});
    // The values may have been reached only because the host signalled for CUDA.
    return rescuing || !graph->bridge->stream || sb_check_cuda(graph->bridge, error);
}

bool sb_graph_await(sb_graph *graph, const uint64_t values[2], sb_error *error)
{
    if (wait_for(graph, values, false, error))
        return true;
    if (error->status != SB_ERROR_INTERRUPTED)
        graph->failure = *error;
    return false;
}

// CUDA never hears that Vulkan's device is lost, and may wait for its signal for ever.
static void outlast_lost_device(sb_stream *stream)
{
    const int64_t deadline_ns = sb_os_now_ns() + 1000 * SB_MILLISECOND;
    sb_error known;
    bool idle = false;
    while (sb_stream_poll(stream, &idle, &known) && !idle && sb_os_now_ns() < deadline_ns) {
    }
    if (!idle)
        sb_stream_abandon(stream);
}

// A frame that failed halfway has enqueued some of its batches, and perhaps part of one.
bool sb_graph_drain(sb_graph *graph)
{
    sb_error error;
    const bool reached = wait_for(graph, graph->bridge->enqueued, true, &error);
    if (!reached && error.status == SB_ERROR_INTERRUPTED)
        return false;
    if (graph->bridge->stream)
        (reached ? sb_stream_finish : outlast_lost_device)(graph->bridge->stream);
    return true;
}
