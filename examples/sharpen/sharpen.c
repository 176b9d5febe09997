// A CUDA pass between two Vulkan passes: skybox, sharpen, tone map.
#include "examples/example.h"

extern const sb_cuda_code sharpen_cu;
static sb_resource *scene, *sharp;

typedef struct settings {
    uint32_t width, height;
    float amount;
} settings;

bool example_create(sb_graph *graph, VkExtent3D size, sb_error *error)
{
    sb_resource_desc desc = {
        .name = "scene",
        .format = VK_FORMAT_R16G16B16A16_SFLOAT,
        .width = size.width,
        .height = size.height,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .shared = true,
    };
    scene = sb_resource_create(graph, &desc, error);
    desc.name = "sharp";
    desc.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    sharp = scene ? sb_resource_create(graph, &desc, error) : NULL;
    return sharp;
}

void example_destroy(void)
{
    sb_resource_destroy(sharp);
    sb_resource_destroy(scene);
}

static void launch_sharpen(sb_pass *pass, const void *data)
{
    const settings *s = data;
    const sb_kernel kernel = {&sharpen_cu, "sharpen", .threads = {16, 16, 1}};
    sb_pass_launch(pass, &kernel, sb_groups_for(s->width, s->height, kernel.threads), SB_BLOB(*s));
}

void example_declare(sb_graph *graph, sb_skybox_job skybox, sb_tonemap_job tonemap)
{
    skybox.target = scene;
    sb_add_skybox(graph, &skybox);

    const VkExtent3D size = sb_resource_extent(scene, 0);
    const settings s = {size.width, size.height, .amount = 1.5F};
    const sb_pass_desc pass = {
        .name = "sharpen",
        .executor = SB_CUDA,
        .uses = {{scene, SB_ACCESS_SAMPLED, .nearest = true}, {sharp, SB_ACCESS_STORAGE_WRITE}},
        .run = launch_sharpen,
        .data = SB_BLOB(s),
    };
    sb_graph_add_pass(graph, &pass);

    tonemap.scene = sharp;
    sb_add_tonemap(graph, &tonemap);
}
