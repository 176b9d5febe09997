// Matches the GPU's clock with the host's.
#include "graph/internal.h"

static void do_nothing(sb_pass *pass, const void *data)
{
    (void)pass, (void)data;
}

// Times an empty frame, and notes when the host saw it finish. It spins, to see that soon.
static bool sample_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error)
{
    if (!sb_graph_begin_frame(graph, error))
        return false;
    sb_graph_add_pass(graph, &(sb_pass_desc){"match clocks", .run = do_nothing, .keep = true});
    if (!sb_graph_submit(graph, error))
        return false;
    const sb_frame_slot *slot = sb_graph_slot(graph, graph->submitted);
    while (!sb_timelines_reached(graph->bridge, slot->end_values) &&
           sb_os_now_ns() < slot->timing.host_end_ns + 2 * SB_MILLISECOND) {
    }
    if (!sb_graph_finish(graph, error))
        return false;
    *gpu_to_host_ns = sb_os_now_ns() - slot->timed_passes[0].end_ns;
    return true;
}

bool sb_graph_match_clocks(sb_graph *graph, int64_t *gpu_to_host_ns, sb_error *error)
{
    if (!graph->vk)
        return sb_fail(error, SB_ERROR_USAGE, "a graph with no bridge has no clock");
    if (!sb_graph_finish(graph, error))
        return false;
    // These frames are no one else's business.
    const sb_timing_choice timing = graph->timing;
    const sb_graph_desc desc = graph->desc;
    graph->desc.trace = NULL;
    sb_graph_set_timing(graph, SB_TIMING_BATCHES, NULL, NULL);

    bool ok = true;
    *gpu_to_host_ns = INT64_MAX;
    for (int i = 0; ok && i < 8; i++) {
        int64_t sample_ns = INT64_MAX;
        ok = sample_clocks(graph, &sample_ns, error);
        *gpu_to_host_ns = SB_MIN(*gpu_to_host_ns, sample_ns);
    }
    graph->desc = desc;
    graph->timing = timing;
    return ok;
}
