#include "passes/exposure.h"

#include <volk.h>

#include "passes/transfer.h"

extern const sb_blob histogram_comp, histogram_plain_comp, adapt_comp;

static void dispatch_histogram(sb_pass *pass, const void *data)
{
    const sb_histogram_job *job = data;
    const sb_shader shader = {
        .compute = job->method == SB_HISTOGRAM_SUBGROUPS ? &histogram_comp : &histogram_plain_comp,
        .constants = {job->method == SB_HISTOGRAM_GLOBAL_ATOMICS},
    };
    const VkExtent3D size = sb_resource_extent(job->scene, 0);
    const uint32_t tile = SB_HISTOGRAM_TILE * job->step;
    sb_pass_dispatch(pass, &shader,
                     sb_groups_for(size.width, size.height, (VkExtent3D){tile, tile}),
                     SB_BLOB(job->step));
}

static bool has_ballots(const sb_bridge *bridge)
{
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
    if (bridge)
        vkGetPhysicalDeviceProperties2(sb_bridge_describe(bridge)->physical_device, &all);
    return !bridge || subgroups.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT;
}

void sb_add_histogram(sb_graph *graph, const sb_histogram_job *job)
{
    sb_histogram_job chosen = *job;
    chosen.step = SB_MAX(job->step, 1);
    if (job->method == SB_HISTOGRAM_SUBGROUPS && !has_ballots(sb_graph_bridge(graph)))
        chosen.method = SB_HISTOGRAM_GLOBAL_ATOMICS;

    sb_add_clear(graph, "clear bins", job->bins);
    const sb_pass_desc pass = {
        .name = "histogram",
        .uses = {{job->scene, SB_ACCESS_SAMPLED, .nearest = true},
                 {job->bins, SB_ACCESS_STORAGE_READ_WRITE}},
        .run = dispatch_histogram,
        .data = SB_BLOB(chosen),
    };
    sb_graph_add_pass(graph, &pass);
}

static void dispatch_adaptation(sb_pass *pass, const void *data)
{
    const float *share = data;
    sb_pass_dispatch(pass, &(sb_shader){.compute = &adapt_comp}, (VkExtent3D){1, 1, 1},
                     SB_BLOB(*share));
}

void sb_add_adaptation(sb_graph *graph, const sb_adaptation_job *job)
{
    const sb_pass_desc pass = {
        .name = "adapt",
        .uses = {{job->bins, SB_ACCESS_STORAGE_READ},
                 {job->exposure, SB_ACCESS_STORAGE_READ_WRITE},
                 {job->readback, SB_ACCESS_STORAGE_WRITE}},
        .run = dispatch_adaptation,
        .data = SB_BLOB(job->share),
    };
    sb_graph_add_pass(graph, &pass);
    sb_graph_keep(graph, job->exposure);
    sb_graph_keep_for_host(graph, job->readback);
}
