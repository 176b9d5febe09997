// Retires the frames that have finished: reports their times, and frees what only they needed.
#include "graph/internal.h"

static bool is_needed(const sb_graph *graph, const sb_resource *resource)
{
    const bool frame_is_open =
        graph->phase == SB_PHASE_DECLARING || graph->phase == SB_PHASE_RUNNING;
    return !graph->at_rest && (resource->last_frame > graph->retired ||
                               (frame_is_open && resource->declaration == graph->declaration));
}

void sb_graph_free_destroyed(sb_graph *graph)
{
    for (sb_resource **link = &graph->destroyed; *link;) {
        sb_resource *resource = *link;
        if (is_needed(graph, resource)) {
            link = &resource->next_destroyed;
        } else {
            *link = resource->next_destroyed;
            sb_resource_free(resource);
        }
    }
}

bool sb_graph_wait(sb_graph *graph, uint64_t frame, sb_error *error)
{
    frame = SB_MIN(frame, graph->submitted);
    while (graph->failure.status == SB_OK && graph->retired < frame) {
        const uint64_t next = graph->retired + 1;
        if (graph->vk && !sb_graph_await(graph, sb_graph_slot(graph, next)->end_values, error))
            return false;
        graph->retired = next;
        sb_timing_report(graph, next);
    }
    sb_graph_free_destroyed(graph);
    if (graph->failure.status != SB_OK)
        *error = graph->failure;
    return graph->failure.status == SB_OK;
}

bool sb_graph_finish(sb_graph *graph, sb_error *error)
{
    return sb_graph_wait(graph, graph->submitted, error);
}

uint64_t sb_graph_finished_frame(sb_graph *graph)
{
    uint64_t frame = graph->retired;
    while (frame < graph->submitted &&
           (!graph->vk ||
            sb_timelines_reached(graph->bridge, sb_graph_slot(graph, frame + 1)->end_values)))
        frame++;
    sb_error reported_later;
    sb_graph_wait(graph, frame, &reported_later);
    return graph->retired;
}

bool sb_graph_come_to_rest(sb_graph *graph)
{
    sb_error error;
    if (sb_graph_finish(graph, &error) || graph->at_rest)
        return true;
    if (graph->failure.status == SB_OK || !sb_graph_drain(graph))
        return false;
    graph->at_rest = true;
    sb_graph_free_destroyed(graph);
    return true;
}

void sb_resource_destroy(sb_resource *resource)
{
    if (!resource || resource->destroyed)
        return;
    sb_graph *graph = resource->graph;
    resource->destroyed = true;
    resource->next_destroyed = graph->destroyed;
    graph->destroyed = resource;
    sb_graph_finished_frame(graph); // which frees what it can
}
