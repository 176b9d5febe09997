#include "passes/hud.h"

extern const sb_blob hud_vert, hud_frag;

static void draw_shapes(sb_pass *pass, const void *data)
{
    const sb_hud_job *job = data;
    const VkExtent3D size = sb_resource_extent(job->picture, 0);
    const float picture_size[2] = {(float)size.width, (float)size.height};
    const sb_shader shader = {.vertex = &hud_vert, .fragment = &hud_frag, .blend = VK_TRUE};
    sb_pass_draw(pass, &shader, 6 * job->shape_count, 1, SB_BLOB(picture_size));
}

void sb_add_hud(sb_graph *graph, const sb_hud_job *job)
{
    const sb_pass_desc pass = {
        .name = "hud",
        .uses = {{job->shapes, SB_ACCESS_STORAGE_READ},
                 {job->atlas, SB_ACCESS_SAMPLED, .nearest = true},
                 {job->picture, SB_ACCESS_COLOR_BLEND}},
        .run = draw_shapes,
        .data = SB_BLOB(*job),
    };
    sb_graph_add_pass(graph, &pass);
}
