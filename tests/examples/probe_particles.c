// probe_particles PATH WIDTH HEIGHT FRAMES: takes `step` in each frame, and draws before `sky.png`.
// Writes `scene` and the swarm's buffers. With glsl it only draws, and reads `sparks` and
// `command`.
#include "examples/common/sky.h"
#include "examples/particles/swarm.h"
#include "tests/examples/probe.h"

bool probe_run(probe *p)
{
    const bool moves = p->path != SB_PATH_GLSL;
    const uint32_t width = p->numbers[0], height = p->numbers[1];
    const sb_resource_desc scene_desc = {"scene", VK_FORMAT_R32G32B32A32_SFLOAT, width, height,
                                         .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    const sb_resource_desc depth_desc = {"depth", VK_FORMAT_D32_SFLOAT, width, height,
                                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    sb_resource *scene = probe_create(p, &scene_desc), *depth = probe_create(p, &depth_desc);
    sb_skybox_job sky = {.rays.forward = {0, 0, 1}, .target = scene};
    swarm s = {0};
    swarm_step step;
    bool ok = scene && depth && probe_read(p, "step", &step, sizeof step) &&
              demo_load_sky(p->graph, "sky.png", &sky, &(sb_tonemap_job){0}, &p->error) &&
              swarm_init(&s, p->graph, p->executor, &p->error) &&
              (moves || (probe_upload(p, s.sparks) && probe_upload(p, s.command)));
    for (uint32_t frame = 0; ok && frame < p->numbers[2]; frame++) {
        ok = sb_graph_begin_frame(p->graph, &p->error);
        if (!ok)
            break;
        if (moves)
            swarm_add_step(&s, &step);
        sb_add_skybox(p->graph, &sky);
        swarm_add_draw(&s, &step.camera, sky.cube.image, scene, depth);
        sb_graph_keep(p->graph, scene);
        ok = sb_graph_submit(p->graph, &p->error);
    }
    ok = ok && probe_download(p, scene) &&
         (!moves || (probe_download(p, s.particles) && probe_download(p, s.sparks) &&
                     probe_download(p, s.command)));
    swarm_destroy(&s);
    sb_cube_destroy(&sky.cube);
    return ok;
}
