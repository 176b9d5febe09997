#include "passes/skybox.h"

extern const sb_blob fullscreen_vert, skybox_frag;

static void draw_skybox(sb_pass *pass, const void *data)
{
    const sb_view_rays *rays = data;
    sb_pass_draw(pass, &(sb_shader){.vertex = &fullscreen_vert, .fragment = &skybox_frag}, 3, 1,
                 SB_BLOB(*rays));
}

void sb_add_skybox(sb_graph *graph, const sb_skybox_job *job)
{
    const sb_cube *cube = &job->cube;
    const sb_pass_desc pass = {
        .name = "skybox",
        .uses = {{cube->image, SB_ACCESS_SAMPLED, cube->first_mip,
                  job->use_mips ? cube->mip_count : 1, .srgb = true, .as_cube = true},
                 {job->target, SB_ACCESS_COLOR_WRITE}},
        .run = draw_skybox,
        .data = SB_BLOB(job->rays),
    };
    sb_graph_add_pass(graph, &pass);
}
