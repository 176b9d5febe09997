// The stage's passes: the viewer's frame, as the graph sees it.
#include <math.h>

#include "app/input.h"
#include "app/view/stage.h"
#include "passes/ball.h"
#include "passes/difference.h"
#include "passes/exposure.h"
#include "passes/hud.h"
#include "passes/materials.h"

enum {
    METERED_PIXELS_ACROSS = 480 // exposure needs no more
};

static const double adaptation_seconds = 0.4;

static void add_fill(sb_stage *stage, const sb_shot *shot, sb_path path, const sb_cube *cube)
{
    const sb_rotation rotation = sb_rotation_levelled(shot->rotation, stage->tilt);
    sb_resource *source = stage->video_frame ? stage->video_frame : stage->panorama;
    if (stage->video_frame)
        sb_add_planes_to_panorama(stage->graph, &stage->feed, path, source);
    if (!source)
        sb_add_planes_to_cube(stage->graph, &stage->feed, path, cube, rotation);
    else
        sb_add_cubemap(stage->graph,
                       &(sb_cubemap_job){path, source, *cube, rotation,
                                         .linear = cube->format != SB_PIXEL_RGBA8,
                                         .from_cube = stage->is_cube, .rim = stage->rim});
}

sb_cross_place sb_stage_cross_place(const sb_stage *stage, const sb_shot *shot)
{
    const VkExtent3D size = sb_resource_extent(stage->scene, 0);
    return sb_cross_fit(size.width, size.height - shot->covered_rows);
}

// If not, the mips are culled.
bool sb_stage_sky_uses_mips(const sb_stage *stage, const sb_shot *shot)
{
    const uint32_t width = sb_resource_extent(stage->scene, 0).width;
    return sb_camera_needs_mips(&shot->camera, stage->cube.size, width);
}

static void add_materials(sb_stage *stage, const sb_shot *shot, const sb_view_rays *rays)
{
    if (!stage->has_table)
        sb_add_light(stage->graph, &(sb_light_job){SB_PATH_GLSL, .light = &stage->brdf});
    stage->has_table = true;
    sb_add_light(stage->graph, &(sb_light_job){shot->path, stage->cube, .light = &stage->specular,
                                               .linear = stage->cube.format != SB_PIXEL_RGBA8});
    sb_add_materials(stage->graph,
                     &(sb_materials_job){&stage->specular, &stage->brdf, *rays, stage->scene});
}

static void add_scene(sb_stage *stage, const sb_shot *shot)
{
    if (shot->view == SB_VIEW_CROSS) {
        sb_add_cross(stage->graph,
                     &(sb_cross_job){stage->cube, sb_stage_cross_place(stage, shot), stage->scene});
        return;
    }
    const VkExtent3D size = sb_resource_extent(stage->scene, 0);
    const sb_skybox_job sky = {stage->cube, sb_stage_sky_uses_mips(stage, shot),
                               sb_camera_rays(&shot->camera, size), stage->scene};
    sb_add_skybox(stage->graph, &sky);
    if (shot->view == SB_VIEW_BALL)
        sb_add_ball(stage->graph, &sky);
    if (shot->view == SB_VIEW_MATERIALS)
        add_materials(stage, shot, &sky.rays);
}

// Clears and returns the earliest of these frames that has finished, or 0.
static uint64_t take_finished(sb_graph *graph, uint64_t frames[SB_FRAME_SLOTS])
{
    uint64_t *earliest = NULL;
    for (size_t i = 0; i < SB_FRAME_SLOTS; i++)
        if (frames[i] && (!earliest || frames[i] < *earliest))
            earliest = &frames[i];
    if (!earliest || *earliest > sb_graph_finished_frame(graph))
        return 0;
    const uint64_t frame = *earliest;
    *earliest = 0;
    return frame;
}

void sb_stage_collect_results(sb_stage *stage)
{
    for (uint64_t frame; (frame = take_finished(stage->graph, stage->compared_frames));) {
        stage->difference_codes =
            *(const int32_t *)sb_resource_mapped(stage->largest_readback, frame);
        stage->most_difference_codes =
            SB_MAX(stage->most_difference_codes, stage->difference_codes);
    }
    for (uint64_t frame; (frame = take_finished(stage->graph, stage->metered_frames));)
        stage->metered_stops = *(const float *)sb_resource_mapped(stage->exposure_readback, frame) -
                               log2f(stage->scale);
}

double sb_stage_exposure_stops(const sb_stage *stage, const sb_shot *shot)
{
    return shot->exposure_stops + (stage->hdr && shot->auto_exposure ? stage->metered_stops : 0);
}

// Its colours are a code, so no exposure or tone curve may change them.
static void add_difference(sb_stage *stage, const sb_shot *shot)
{
    const uint64_t frame = sb_graph_frame(stage->graph);
    stage->compared_frames[frame % SB_FRAME_SLOTS] = frame;
    add_fill(stage, shot, shot->other_path, &stage->other_cube);
    const sb_difference_job job = {
        .cubes = {stage->cube, stage->other_cube},
        .rays = sb_camera_rays(&shot->camera, sb_resource_extent(stage->scene, 0)),
        .target = stage->scene,
        .largest = stage->largest,
        .readback = stage->largest_readback,
    };
    sb_add_difference(stage->graph, &job);
    sb_add_tonemap(stage->graph,
                   &(sb_tonemap_job){stage->scene, stage->picture, .curve = SB_TONE_NONE});
}

static void add_metering(sb_stage *stage, double elapsed_seconds)
{
    const uint32_t width = sb_resource_extent(stage->scene, 0).width;
    const uint32_t step = SB_DIVIDE_UP(width, METERED_PIXELS_ACROSS);
    const double share = stage->adapted ? 1 - exp(-elapsed_seconds / adaptation_seconds) : 1;
    sb_add_histogram(stage->graph, &(sb_histogram_job){stage->scene, stage->bins, step});
    sb_add_adaptation(stage->graph, &(sb_adaptation_job){stage->bins, stage->exposure, (float)share,
                                                         stage->exposure_readback});
    const uint64_t frame = sb_graph_frame(stage->graph);
    stage->metered_frames[frame % SB_FRAME_SLOTS] = frame;
    stage->adapted = true;
}

static void add_exposure(sb_stage *stage, const sb_shot *shot, double elapsed_seconds)
{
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
}

void sb_stage_declare(sb_stage *stage, const sb_shot *shot, double elapsed_seconds)
{
    add_fill(stage, shot, shot->path, &stage->cube);
    if (shot->view == SB_VIEW_DIFFERENCE) {
        add_difference(stage, shot);
    } else {
        add_scene(stage, shot);
        add_exposure(stage, shot, elapsed_seconds);
    }
    sb_graph_keep(stage->graph, stage->picture);
    stage->drawn = true;
}

void sb_stage_declare_hud(sb_stage *stage, uint32_t shape_count)
{
    sb_add_hud(stage->graph,
               &(sb_hud_job){stage->shapes, shape_count, stage->atlas, stage->picture});
}
