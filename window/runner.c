#include "window/runner.h"

#include "base/clock.h"
#include "base/process.h"

static const int64_t interrupt_patience_ns = 2 * SB_SECOND;

static bool keep_waiting(void *user, int64_t waited_ns)
{
    (void)waited_ns;
    sb_runner *runner = user;
    if (!runner->interrupted_ns && sb_interrupted())
        runner->interrupted_ns = sb_clock_ns();
    return !runner->interrupted_ns ||
           sb_clock_ns() - runner->interrupted_ns < interrupt_patience_ns;
}

static void trace_pass(sb_runner *runner, uint64_t frame, const sb_timed_pass *pass)
{
    const sb_trace_lane lane = pass->executor == SB_CUDA ? SB_LANE_CUDA : SB_LANE_VULKAN;
    sb_trace_add_pass(runner->trace, &(sb_trace_pass){pass->name, lane, pass->is_copy, frame,
                                                      pass->begin_ns, pass->end_ns});

    const size_t kept = SB_COUNT(runner->signals[0]);
    sb_trace_handoff *awaited = &runner->signals[!pass->executor][pass->wait_value % kept];
    if (pass->wait_value && awaited->value == pass->wait_value) {
        awaited->wait_ns = pass->begin_ns;
        sb_trace_add_handoff(runner->trace, awaited);
        awaited->value = 0; // a second wait for it hands nothing over
    }
    if (pass->signal_value)
        runner->signals[pass->executor][pass->signal_value % kept] =
            (sb_trace_handoff){lane, pass->signal_value, pass->end_ns};
}

// Ranges go to Nsight too, so this listens with or without a trace.
static void record(void *user, const sb_trace_event *event)
{
    sb_runner *runner = user;
    switch (event->kind) {
    case SB_TRACE_BEGIN:
        sb_range_begin(runner->trace, event->name);
        break;
    case SB_TRACE_END:
        sb_range_end(runner->trace);
        break;
    case SB_TRACE_CALL:
        sb_trace_add_call(runner->trace, event->name, event->begin_ns);
        break;
    case SB_TRACE_FRAME:
        for (uint32_t i = 0; runner->trace && i < event->timing->pass_count; i++)
            trace_pass(runner, event->timing->frame, &event->timing->passes[i]);
        break;
    }
}

bool sb_runner_init(sb_runner *runner, const sb_bridge_desc *desc, VkQueue queue, sb_trace *trace,
                    sb_error *error)
{
    *runner = (sb_runner){sb_bridge_create(desc, error), .trace = trace};
    const sb_graph_desc graph = {runner->bridge,  queue,
                                 .user = runner,  .keep_waiting = keep_waiting,
                                 .trace = record, .trace_passes = trace != NULL};
    runner->graph = runner->bridge ? sb_graph_create(&graph, error) : NULL;
    return runner->graph;
}

bool sb_runner_destroy(sb_runner *runner)
{
    const bool at_rest = sb_graph_destroy(runner->graph);
    if (at_rest)
        sb_bridge_destroy(runner->bridge);
    *runner = (sb_runner){0};
    return at_rest;
}

bool sb_runner_match_clocks(sb_runner *runner, sb_error *error)
{
    int64_t gpu_to_host_ns;
    if (!runner->trace)
        return true;
    if (!sb_graph_match_clocks(runner->graph, &gpu_to_host_ns, error))
        return false;
    const int64_t now_ns = sb_clock_ns();
    sb_trace_match_clocks(runner->trace, now_ns - gpu_to_host_ns, now_ns);
    return true;
}
