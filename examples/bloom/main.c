// A CUDA library between two Vulkan passes: skybox, convolution by cuFFT, tone map.
#include "examples/bloom/bloom.h"
#include "examples/common/demo.h"

extern const sb_blob glare_comp;

static bloom *lens;
static sb_resource *glare, *scene, *bloomed;

static bool create(const demo_setup *setup, sb_error *error)
{
    const uint32_t radius = setup->size.height / 2;
    lens = bloom_create(setup->graph, setup->size, radius, error);

    sb_resource_desc desc = {
        .name = "scene",
        .format = VK_FORMAT_R16G16B16A16_SFLOAT,
        .width = setup->size.width,
        .height = setup->size.height,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .shared = true,
    };
    scene = lens ? sb_resource_create(setup->graph, &desc, error) : NULL;

    desc.name = "bloomed";
    desc.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    bloomed = scene ? sb_resource_create(setup->graph, &desc, error) : NULL;

    desc.name = "glare";
    desc.format = VK_FORMAT_R32G32B32A32_SFLOAT;
    desc.width = desc.height = 2 * radius + 1;
    glare = bloomed ? sb_resource_create(setup->graph, &desc, error) : NULL;
    return glare;
}

static void destroy(void)
{
    sb_resource_destroy(bloomed);
    sb_resource_destroy(scene);
    sb_resource_destroy(glare);
    bloom_destroy(lens);
}

static void paint_glare(sb_pass *pass, const void *data)
{
    (void)data;
    const VkExtent3D size = sb_resource_extent(sb_pass_binding(pass, 0).use->resource, 0);
    sb_pass_dispatch(pass, &(sb_shader){.compute = &glare_comp},
                     sb_groups_for(size.width, size.height, (VkExtent3D){16, 16, 1}), (sb_blob){0});
}

static void declare(const demo_frame *frame)
{
    if (glare) {
        const sb_pass_desc pass = {
            .name = "glare", .uses = {{glare, SB_ACCESS_STORAGE_WRITE}}, .run = paint_glare};
        sb_graph_add_pass(frame->graph, &pass);
        bloom_set_glare(lens, glare);
        sb_resource_destroy(glare); // the graph frees it once this frame has finished
        glare = NULL;
    }

    sb_skybox_job skybox = frame->skybox;
    skybox.target = scene;
    sb_add_skybox(frame->graph, &skybox);

    bloom_add(lens, scene, bloomed);

    sb_tonemap_job tonemap = frame->tonemap;
    tonemap.scene = bloomed;
    tonemap.dither = true;
    sb_add_tonemap(frame->graph, &tonemap);
}

int main(int argc, char **argv)
{
    const demo_desc example = {
        .about = "Shows a panorama through a lens with glare, which cuFFT convolves.",
        .camera = {.yaw_degrees = 19, .pitch_degrees = 3, .fov_degrees = 75},
        .create = create,
        .destroy = destroy,
        .declare = declare,
    };
    return demo_run(&example, argc, argv);
}
