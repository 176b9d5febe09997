// The stage's resources.
#include "app/view/stage.h"

#include "passes/exposure.h"
#include "passes/hud.h"
#include "passes/materials.h"
#include "passes/transfer.h"

const char *const sb_view_names[] = {"sky", "ball", "cross", "difference", "materials", NULL};

bool sb_stage_init(sb_stage *stage, sb_graph *graph, sb_error *error)
{
    *stage = (sb_stage){.graph = graph, .difference_codes = -1, .most_difference_codes = -1};
    const struct {
        sb_resource **resource;
        sb_resource_desc desc;
    } buffers[] = {
        {&stage->bins, {"bins", .size_bytes = SB_HISTOGRAM_BINS * sizeof(uint32_t)}},
        {&stage->exposure, {"exposure", .size_bytes = sizeof(float)}},
        {&stage->exposure_readback,
         {"exposure for host", .size_bytes = sizeof(float), .host_visible = true,
          .copies = SB_FRAME_SLOTS}},
        {&stage->largest, {"maximum", .size_bytes = sizeof(uint32_t)}},
        {&stage->largest_readback,
         {"maximum for host", .size_bytes = sizeof(uint32_t), .host_visible = true,
          .copies = SB_FRAME_SLOTS}},
        {&stage->shapes,
         {"shapes", .size_bytes = SB_MAX_HUD_SHAPES * sizeof(sb_hud_shape), .host_visible = true,
          .copies = SB_FRAME_SLOTS}},
    };
    for (size_t i = 0; i < SB_COUNT(buffers); i++) {
        *buffers[i].resource = sb_resource_create(graph, &buffers[i].desc, error);
        if (!*buffers[i].resource)
            return false;
    }
    return true;
}

void sb_stage_destroy(sb_stage *stage)
{
    sb_resource_destroy(stage->panorama);
    sb_planes_feed_destroy(&stage->feed);
    sb_resource_destroy(stage->video_frame);
    sb_cube_destroy(&stage->cube);
    sb_resource_destroy(stage->scene);
    sb_resource_destroy(stage->picture);
    sb_resource_destroy(stage->bins);
    sb_resource_destroy(stage->exposure);
    sb_resource_destroy(stage->exposure_readback);
    sb_resource_destroy(stage->atlas);
    sb_resource_destroy(stage->shapes);
    sb_cube_destroy(&stage->other_cube);
    sb_light_destroy(&stage->specular);
    sb_light_destroy(&stage->brdf);
    sb_resource_destroy(stage->largest);
    sb_resource_destroy(stage->largest_readback);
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
    sb_cube_destroy(&stage->other_cube);
    sb_resource_destroy(stage->video_frame);
    stage->video_frame = NULL;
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

// Returns the resource, or destroys it and returns NULL. Accepts NULL.
static sb_resource *fill(sb_stage *stage, sb_resource *resource, const sb_image *image,
                         sb_error *error)
{
    if (!resource || !image->pixels || sb_upload_now(stage->graph, image->pixels, resource, error))
        return resource;
    sb_resource_destroy(resource);
    return NULL;
}

bool sb_stage_set_panorama(sb_stage *stage, const sb_panorama *panorama, uint32_t face_size,
                           uint32_t cubes, sb_error *error)
{
    const sb_image *image = &panorama->image;
    sb_resource *uploaded =
        fill(stage, sb_panorama_create(stage->graph, image, error), image, error);
    return uploaded && sb_stage_adopt_panorama(stage, panorama, uploaded, face_size, cubes, error);
}

bool sb_stage_adopt_panorama(sb_stage *stage, const sb_panorama *panorama, sb_resource *uploaded,
                             uint32_t face_size, uint32_t cubes, sb_error *error)
{
    sb_cube cube;
    if (!create_cube(stage, panorama->image.format, face_size, cubes, &cube, error)) {
        sb_resource_destroy(uploaded);
        return false;
    }
    adopt_cube(stage, &cube);
    sb_resource_destroy(stage->panorama);
    sb_planes_feed_destroy(&stage->feed);
    stage->panorama = uploaded;
    stage->source = panorama->image;
    stage->source.pixels = NULL;
    stage->is_cube = panorama->is_cube;
    stage->rim = sb_source_rim(panorama->image.width, &panorama->notes);
    stage->hdr = panorama->hdr;
    stage->scale = panorama->scale;
    stage->tilt = panorama->notes.tilt;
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

bool sb_stage_set_atlas(sb_stage *stage, const sb_image *atlas, sb_error *error)
{
    const sb_resource_desc desc = {"font", VK_FORMAT_R8G8B8A8_UNORM, atlas->width, atlas->height,
                                   .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
    sb_resource *uploaded =
        fill(stage, sb_resource_create(stage->graph, &desc, error), atlas, error);
    if (!uploaded)
        return false;
    sb_resource_destroy(stage->atlas);
    stage->atlas = uploaded;
    return true;
}

// Bilinear taps weigh a sun of a few pixels differently at each turn. That does not show in the
// sky, where it is white anyway, but all that it lit would flicker.
static bool prepare_cube(sb_stage *stage, const sb_shot *shot, sb_error *error)
{
    const sb_image *source = &stage->source;
    const sb_cube_desc desc = {
        .size = stage->cube.size,
        .format = stage->cube.format,
        .mips = true,
        .copies = sb_resource_describe(stage->cube.image)->copies,
        .filter =
            shot->view == SB_VIEW_MATERIALS && stage->hdr ? SB_FILTER_AREA : SB_FILTER_BILINEAR,
        .panorama_width = sb_source_detail(source->width, source->height, stage->is_cube),
    };
    if (desc.filter == stage->cube.filter)
        return true;
    sb_resource *video_frame = NULL; // planes are read only by bilinear taps
    if (!stage->panorama && desc.filter != SB_FILTER_BILINEAR &&
        !(video_frame = sb_panorama_create_writable(stage->graph, source, error)))
        return false;
    sb_cube cube;
    if (!sb_cube_init(&cube, stage->graph, &desc, error)) {
        sb_resource_destroy(video_frame);
        return false;
    }
    adopt_cube(stage, &cube);
    stage->video_frame = video_frame;
    return true;
}

static bool prepare_lights(sb_stage *stage, sb_error *error)
{
    const sb_light_desc table = {.kind = SB_LIGHT_BRDF, .size = 32, .format = SB_PIXEL_RGBA16F};
    return (stage->specular.image ||
            sb_light_init(&stage->specular, stage->graph, &sb_materials_specular, error)) &&
           (stage->brdf.image || sb_light_init(&stage->brdf, stage->graph, &table, error));
}

bool sb_stage_prepare(sb_stage *stage, const sb_shot *shot, sb_error *error)
{
    if (!prepare_cube(stage, shot, error))
        return false;
    if (shot->view == SB_VIEW_MATERIALS)
        return prepare_lights(stage, error);
    if (shot->view != SB_VIEW_DIFFERENCE || stage->other_cube.image)
        return true;
    const sb_cube_desc desc = {stage->cube.size, stage->cube.format, .name = "other cube"};
    return sb_cube_init(&stage->other_cube, stage->graph, &desc, error);
}
