// Kernels that feed a draw: simulation, skybox, orb, sparks, tone map.
#include <string.h>

#include "examples/common/demo.h"
#include "examples/particles/swarm.h"

static swarm ring;
static sb_resource *scene, *depth;

static bool create(const demo_setup *setup, sb_error *error)
{
    const uint32_t width = setup->size.width, height = setup->size.height;
    const sb_resource_desc scene_desc = {"scene", VK_FORMAT_R16G16B16A16_SFLOAT, width, height,
                                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                  VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    const sb_resource_desc depth_desc = {"depth", VK_FORMAT_D32_SFLOAT, width, height,
                                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    const bool ok = swarm_init(&ring, setup->graph, setup->executor, error);
    scene = ok ? sb_resource_create(setup->graph, &scene_desc, error) : NULL;
    depth = scene ? sb_resource_create(setup->graph, &depth_desc, error) : NULL;
    return depth;
}

static void destroy(void)
{
    sb_resource_destroy(depth);
    sb_resource_destroy(scene);
    swarm_destroy(&ring);
}

// Looks the way that the skybox does, from where that puts the orb in the middle.
static swarm_camera circling(const sb_view_rays *rays)
{
    const float distance = 6.5F;
    swarm_camera camera = {.nearest = 0.1F};
    memcpy(camera.right, rays->right, sizeof camera.right);
    memcpy(camera.up, rays->up, sizeof camera.up);
    memcpy(camera.forward, rays->forward, sizeof camera.forward);
    for (int i = 0; i < 3; i++)
        camera.eye[i] = -distance * rays->forward[i];
    return camera;
}

static void declare(const demo_frame *frame)
{
    const VkExtent3D size = sb_resource_extent(scene, 0);
    const swarm_step step = {circling(&frame->skybox.rays), frame->step_seconds,
                             (float)(size.width * size.height)};
    swarm_add_step(&ring, &step);

    sb_skybox_job skybox = frame->skybox;
    skybox.target = scene;
    sb_add_skybox(frame->graph, &skybox);
    swarm_add_draw(&ring, &step.camera, skybox.cube.image, scene, depth);

    sb_tonemap_job tonemap = frame->tonemap;
    tonemap.scene = scene;
    tonemap.stops -= 0.7F; // dusk
    tonemap.dither = true;
    sb_add_tonemap(frame->graph, &tonemap);
}

int main(int argc, char **argv)
{
    const demo_desc example = {
        .about = "Shows a million particles in orbit, which CUDA kernels move and Vulkan draws.",
        .camera = {.yaw_degrees = 120, .pitch_degrees = 16, .fov_degrees = 78},
        .either_path = true,
        .create = create,
        .destroy = destroy,
        .declare = declare,
    };
    return demo_run(&example, argc, argv);
}
