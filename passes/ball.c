#include "passes/ball.h"

extern const sb_blob ball_comp;

typedef struct ball {
    sb_view_rays rays;
    uint32_t radius_pixels;
} ball;

static void dispatch_ball(sb_pass *pass, const void *data)
{
    const ball *b = data;
    const uint32_t across = 2 * b->radius_pixels + 2;
    sb_pass_dispatch(pass, &(sb_shader){.compute = &ball_comp},
                     sb_groups_for(across, across, (VkExtent3D){16, 8}), SB_BLOB(*b));
}

void sb_add_ball(sb_graph *graph, const sb_skybox_job *job)
{
    const VkExtent3D size = sb_resource_extent(job->target, 0);
    const ball b = {job->rays, SB_DIVIDE_UP(SB_MIN(size.width, size.height), 4)};
    const sb_pass_desc pass = {
        .name = "ball",
        .uses = {{job->cube.image, SB_ACCESS_SAMPLED, job->cube.first_mip, job->cube.mip_count,
                  .srgb = true, .as_cube = true},
                 {job->target, SB_ACCESS_STORAGE_READ_WRITE}},
        .run = dispatch_ball,
        .data = SB_BLOB(b),
    };
    sb_graph_add_pass(graph, &pass);
}
