#include "examples/common/sky.h"

#include <math.h>
#include <stdlib.h>

#include "assets/assets.h"
#include "image/prepare.h"
#include "image/read.h"
#include "passes/cubemap.h"
#include "passes/transfer.h"

static bool fill_cube(sb_graph *graph, const sb_image *image, sb_cube *cube, sb_error *error)
{
    const sb_cube_desc desc = {sb_natural_face_size(image->width, false), image->format};
    sb_resource *panorama = sb_panorama_create(graph, image, error);
    bool ok = panorama && sb_upload_now(graph, image->pixels, panorama, error) &&
              sb_cube_init(cube, graph, &desc, error) && sb_graph_begin_frame(graph, error);
    if (ok) {
        sb_add_cubemap(graph,
                       &(sb_cubemap_job){SB_PATH_GLSL, panorama, *cube, .linear = image->linear});
        sb_graph_keep(graph, cube->image);
        ok = sb_graph_submit(graph, error);
    }
    sb_resource_destroy(panorama);
    return ok;
}

bool demo_load_sky(sb_graph *graph, const char *path, sb_skybox_job *skybox,
                   sb_tonemap_job *tonemap, sb_error *error)
{
    const uint32_t max_width = sb_panorama_max_width(graph, SB_PIXEL_RGBA16F);
    sb_image image;
    sb_image_notes notes = {0};
    float scale;
    const bool ok =
        (path ? sb_image_read(path, &image, &notes, error)
              : sb_image_read_memory("the built-in sky", sb_builtin_sky, &image, &notes, error)) &&
        sb_image_prepare(&image, max_width, &scale, &notes, error) &&
        fill_cube(graph, &image, &skybox->cube, error);
    if (ok) {
        tonemap->curve = image.linear ? SB_TONE_NEUTRAL : SB_TONE_NONE;
        tonemap->stops = log2f(scale);
    }
    free(image.pixels);
    return ok;
}
