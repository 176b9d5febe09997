// An example with no kernel, so that the window can be tested on any GPU.
#include "examples/example.h"

static sb_resource *scene;

bool example_create(sb_graph *graph, VkExtent3D size, sb_error *error)
{
    const VkFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const sb_resource_desc desc = {"scene", VK_FORMAT_R16G16B16A16_SFLOAT, size.width, size.height,
                                   .usage = usage};
    scene = sb_resource_create(graph, &desc, error);
    return scene;
}

void example_destroy(void)
{
    sb_resource_destroy(scene);
}

void example_declare(sb_graph *graph, sb_skybox_job skybox, sb_tonemap_job tonemap)
{
    skybox.target = tonemap.scene = scene;
    sb_add_skybox(graph, &skybox);
    sb_add_tonemap(graph, &tonemap);
}
