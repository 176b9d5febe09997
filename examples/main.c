// Runs an example for a few frames, turning the panorama until it faces front, and saves the last.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "app/engine.h"
#include "examples/example.h"
#include "image/prepare.h"
#include "image/read.h"
#include "image/write.h"
#include "passes/transfer.h"

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    FRAME_COUNT = 10,
};

typedef struct renderer {
    sb_graph *graph;
    sb_cubemap_job fill;
    sb_tonemap_job tonemap;
} renderer;

static bool load(renderer *r, const char *path, sb_error *error)
{
    sb_image image;
    sb_image_notes notes = {0};
    const uint32_t max_width = sb_panorama_max_width(r->graph, SB_PIXEL_RGBA16F);
    float scale;
    if (sb_image_read(path, &image, &notes, error) &&
        sb_image_prepare(&image, max_width, &scale, &notes, error))
        r->fill.panorama = sb_panorama_create(r->graph, &image, error);
    const bool ok =
        r->fill.panorama && sb_upload_now(r->graph, image.pixels, r->fill.panorama, error) &&
        sb_cube_init(&r->fill.cube, r->graph,
                     &(sb_cube_desc){sb_natural_face_size(image.width, false), image.format},
                     error);
    if (ok) {
        r->fill.linear = image.linear;
        r->tonemap.curve = image.linear ? SB_TONE_NEUTRAL : SB_TONE_NONE;
        r->tonemap.stops = log2f(scale);
    }
    free(image.pixels);
    return ok;
}

static bool draw(renderer *r, double yaw_degrees, sb_error *error)
{
    if (!sb_graph_begin_frame(r->graph, error))
        return false;
    r->fill.rotation.yaw_degrees = yaw_degrees;
    sb_add_cubemap(r->graph, &r->fill);
    const sb_view_rays ahead = {{1, 0, 0}, {0, (float)HEIGHT / WIDTH, 0}, {0, 0, 1}};
    example_declare(r->graph, (sb_skybox_job){r->fill.cube, .rays = ahead}, r->tonemap);
    sb_graph_keep(r->graph, r->tonemap.picture);
    return sb_graph_submit(r->graph, error);
}

static bool save(renderer *r, const char *path, sb_error *error)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    return sb_graph_begin_frame(r->graph, error) &&
           sb_submit_and_read(r->graph, r->tonemap.picture, 0, 1, pixels, error) &&
           sb_image_write(path, &(sb_image){WIDTH, HEIGHT, .pixels = pixels}, NULL, error);
}

static bool render(sb_graph *graph, const char *input, const char *output, sb_error *error)
{
    const sb_resource_desc picture = {"picture", VK_FORMAT_R8G8B8A8_UNORM, WIDTH, HEIGHT,
                                      .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    renderer r = {graph, .fill.path = SB_PATH_GLSL,
                  .tonemap.picture = sb_resource_create(graph, &picture, error)};
    bool ok = r.tonemap.picture && load(&r, input, error) &&
              example_create(graph, (VkExtent3D){WIDTH, HEIGHT, 1}, error);
    for (int frames_left = FRAME_COUNT - 1; ok && frames_left >= 0; frames_left--)
        ok = draw(&r, 10.0 * frames_left, error);
    ok = ok && save(&r, output, error);

    example_destroy();
    sb_cube_destroy(&r.fill.cube);
    sb_resource_destroy(r.fill.panorama);
    sb_resource_destroy(r.tonemap.picture);
    return ok;
}

int main(int argc, char **argv)
{
    const bool validate = argc > 1 && strcmp(argv[1], "--validate") == 0;
    if (argc != 3 + validate) {
        sb_say("usage: %s [--validate] PANORAMA PICTURE.png", argv[0]);
        return SB_EXIT_USAGE;
    }
    sb_error error;
    const sb_engine_desc desc = {{SB_ANY_PATH, .validate = validate}, .all_paths = true};
    sb_engine *engine = sb_engine_create(&desc, &error);
    const bool ok = engine && render(engine->graph, argv[argc - 2], argv[argc - 1], &error);
    return sb_engine_destroy(engine, ok, &error) ? SB_EXIT_DONE : sb_say_error(&error);
}
