#include "passes/tonemap.h"

extern const sb_blob tonemap_comp, tonemap_adapted_comp;

const char *const sb_tone_curve_names[] = {"neutral", "none", NULL};

static void dispatch_tonemap(sb_pass *pass, const void *data)
{
    const sb_tonemap_job *job = data;
    const sb_shader shader = {
        .compute = job->exposure ? &tonemap_adapted_comp : &tonemap_comp,
        .constants = {job->curve == SB_TONE_NEUTRAL, job->dither},
    };
    const VkExtent3D size = sb_resource_extent(job->picture, 0);
    sb_pass_dispatch(pass, &shader, sb_groups_for(size.width, size.height, (VkExtent3D){16, 8}),
                     SB_BLOB(job->stops));
}

void sb_add_tonemap(sb_graph *graph, const sb_tonemap_job *job)
{
    const sb_pass_desc pass = {
        .name = "tone map",
        .uses = {{job->scene, SB_ACCESS_SAMPLED, .nearest = true},
                 {job->picture, SB_ACCESS_STORAGE_WRITE},
                 {job->exposure, SB_ACCESS_STORAGE_READ}},
        .run = dispatch_tonemap,
        .data = SB_BLOB(*job),
    };
    sb_graph_add_pass(graph, &pass);
}
