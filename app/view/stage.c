#include "app/view/stage.h"

#include <math.h>

#include "passes/exposure.h"
#include "passes/transfer.h"

enum {
    METERED_PIXELS_ACROSS = 480 // exposure needs no more
};

const char *const sb_view_names[] = {"sky", "ball", "cross", "difference", NULL};

static const double adaptation_seconds = 0.4;

static sb_resource *create_buffer(sb_graph *graph, const char *name, size_t size_bytes,
                                  sb_error *error)
{
    return sb_resource_create(graph, &(sb_resource_desc){name, .size_bytes = size_bytes}, error);
}

bool sb_stage_init(sb_stage *stage, sb_graph *graph, sb_error *error)
{
    *stage = (sb_stage){.graph = graph};
    stage->bins = create_buffer(graph, "bins", SB_HISTOGRAM_BINS * sizeof(uint32_t), error);
    stage->exposure = stage->bins ? create_buffer(graph, "exposure", sizeof(float), error) : NULL;
    return stage->exposure;
}

void sb_stage_destroy(sb_stage *stage)
{
    sb_resource_destroy(stage->panorama);
    sb_cube_destroy(&stage->cube);
    sb_resource_destroy(stage->scene);
    sb_resource_destroy(stage->picture);
    sb_resource_destroy(stage->bins);
    sb_resource_destroy(stage->exposure);
    *stage = (sb_stage){0};
}

static bool create_cube(sb_stage *stage, sb_pixel_format format, uint32_t face_size, uint32_t cubes,
                        sb_cube *cube, sb_error *error)
{
    const sb_cube_desc desc = {face_size, format, .mips = true, .copies = cubes};
    return sb_cube_init(cube, stage->graph, &desc, error);
}

static void adopt_cube(sb_stage *stage, const sb_cube *cube)
{
    sb_cube_destroy(&stage->cube);
    stage->cube = *cube;
    sb_graph_set_frames_in_flight(stage->graph,
                                  SB_MAX(sb_resource_describe(cube->image)->copies, 2));
}

bool sb_stage_set_cube(sb_stage *stage, uint32_t face_size, uint32_t cubes, sb_error *error)
{
    sb_cube cube;
    if (!create_cube(stage, stage->cube.format, face_size, cubes, &cube, error))
        return false;
    adopt_cube(stage, &cube);
    return true;
}

bool sb_stage_set_panorama(sb_stage *stage, const sb_panorama *panorama, uint32_t face_size,
                           uint32_t cubes, sb_error *error)
{
    const sb_image *image = &panorama->image;
    sb_cube cube = {0};
    sb_resource *uploaded = sb_panorama_create(stage->graph, image, error);
    if (!uploaded || !create_cube(stage, image->format, face_size, cubes, &cube, error) ||
        (image->pixels && !sb_upload_now(stage->graph, image->pixels, uploaded, error))) {
        sb_cube_destroy(&cube);
        sb_resource_destroy(uploaded);
        return false;
    }
    adopt_cube(stage, &cube);
    sb_resource_destroy(stage->panorama);
    stage->panorama = uploaded;
    stage->hdr = panorama->hdr;
    stage->scale = panorama->scale;
    stage->adapted = false;
    return true;
}

bool sb_stage_set_size(sb_stage *stage, VkExtent2D size, sb_error *error)
{
    const VkImageUsageFlags drawn =
        VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    const sb_resource_desc scene_desc = {"scene", VK_FORMAT_R16G16B16A16_SFLOAT, size.width,
                                         size.height, .usage = drawn | VK_IMAGE_USAGE_SAMPLED_BIT};
    const sb_resource_desc picture_desc = {"picture", VK_FORMAT_R8G8B8A8_UNORM, size.width,
                                           size.height, .usage = drawn};
    sb_resource *scene = sb_resource_create(stage->graph, &scene_desc, error);
    sb_resource *picture = scene ? sb_resource_create(stage->graph, &picture_desc, error) : NULL;
    if (!picture) {
        sb_resource_destroy(scene);
        return false;
    }
    sb_resource_destroy(stage->scene);
    sb_resource_destroy(stage->picture);
    stage->scene = scene;
    stage->picture = picture;
    stage->drawn = false;
    return true;
}

static void add_fill(const sb_stage *stage, const sb_shot *shot, sb_path path, const sb_cube *cube)
{
    sb_add_cubemap(stage->graph, &(sb_cubemap_job){path, stage->panorama, *cube, shot->rotation,
                                                   .linear = cube->format != SB_PIXEL_RGBA8});
}

static void add_scene(const sb_stage *stage, const sb_shot *shot)
{
    const VkExtent3D size = sb_resource_extent(stage->scene, 0);
    const sb_view_rays rays = sb_camera_rays(&shot->camera, size);
    // Bilinear filtering copes with up to two texels a pixel. Until then the mips are culled.
    const bool use_mips = stage->cube.size * sb_camera_half_width(&shot->camera) > 2.0 * size.width;
    sb_add_skybox(stage->graph, &(sb_skybox_job){stage->cube, use_mips, rays, stage->scene});
}

static void add_metering(sb_stage *stage, double elapsed_seconds)
{
    const uint32_t width = sb_resource_extent(stage->scene, 0).width;
    const uint32_t step = SB_DIVIDE_UP(width, METERED_PIXELS_ACROSS);
    const double share = stage->adapted ? 1 - exp(-elapsed_seconds / adaptation_seconds) : 1;
    sb_add_histogram(stage->graph, &(sb_histogram_job){stage->scene, stage->bins, step});
    sb_add_adaptation(stage->graph,
                      &(sb_adaptation_job){stage->bins, stage->exposure, (float)share});
    stage->adapted = true;
}

void sb_stage_declare(sb_stage *stage, const sb_shot *shot, double elapsed_seconds)
{
    add_fill(stage, shot, shot->path, &stage->cube);
    add_scene(stage, shot);

    sb_tonemap_job tonemap = {
        .scene = stage->scene,
        .picture = stage->picture,
        .stops = (float)shot->exposure_stops,
        .curve = stage->hdr ? shot->curve : SB_TONE_NONE,
        .dither = stage->cube.format != SB_PIXEL_RGBA8,
    };
    if (stage->hdr && shot->auto_exposure) {
        add_metering(stage, elapsed_seconds);
        tonemap.exposure = stage->exposure;
    } else {
        tonemap.stops += log2f(stage->scale);
    }
    sb_add_tonemap(stage->graph, &tonemap);
    sb_graph_keep(stage->graph, stage->picture);
    stage->drawn = true;
}
