#include "examples/particles/swarm.h"

extern const sb_blob fullscreen_vert, orb_frag, spark_vert, spark_frag;

static void draw_orb(sb_pass *pass, const void *camera)
{
    const sb_shader shader = {.vertex = &fullscreen_vert, .fragment = &orb_frag, .blend = true};
    sb_pass_draw(pass, &shader, 3, 1, (sb_blob){camera, sizeof(swarm_camera)});
}

static void draw_sparks(sb_pass *pass, const void *data)
{
    (void)data;
    const sb_shader shader = {
        .vertex = &spark_vert,
        .fragment = &spark_frag,
        .blend = true,
        .topology = SB_POINTS,
        .attributes = {{VK_FORMAT_R32G32B32A32_SFLOAT, 0, offsetof(spark, clip), sizeof(spark)},
                       {VK_FORMAT_R32G32B32_SFLOAT, 0, offsetof(spark, light), sizeof(spark)}},
    };
    sb_pass_indirect(pass, &shader, 0, (sb_blob){0});
}

void swarm_add_draw(const swarm *s, const swarm_camera *camera, sb_resource *sky,
                    sb_resource *scene, sb_resource *depth)
{
    const sb_pass_desc orb = {
        .name = "orb",
        .uses = {{sky, SB_ACCESS_SAMPLED, .srgb = true, .as_cube = true},
                 {scene, SB_ACCESS_COLOR_BLEND},
                 {depth, SB_ACCESS_DEPTH_CLEAR, .reversed_depth = true}},
        .run = draw_orb,
        .data = SB_BLOB(*camera),
    };
    sb_graph_add_pass(s->graph, &orb);

    // Sparks only add light, so they need no sorting, and write no depth.
    const sb_pass_desc sparks = {
        .name = "sparks",
        .uses = {{s->sparks, SB_ACCESS_VERTEX},
                 {s->command, SB_ACCESS_INDIRECT},
                 {scene, SB_ACCESS_COLOR_BLEND},
                 {depth, SB_ACCESS_DEPTH_READ, .reversed_depth = true}},
        .run = draw_sparks,
    };
    sb_graph_add_pass(s->graph, &sparks);
}
