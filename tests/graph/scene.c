#include "tests/graph/scene.h"

#include <math.h>
#include <string.h>

#include "passes/skybox.h"
#include "passes/transfer.h"
#include "tests/passes/rig.h"

enum {
    PICTURE_SIZE = 16
};

// With the golden angle between frames, any two within eight of each other are 20 degrees apart,
// which moves red or green by 0.12 or more. Eight-bit sRGB and small faces cost up to 0.02.
static const double degrees_per_frame = 137.508, tolerance = 0.04;

// The tangent of half the field of view: wide enough to see five faces.
static const float spread = 2;

static void color_at(double longitude, double blue, double color[4])
{
    color[0] = 0.5 + 0.5 * cos(longitude);
    color[1] = 0.5 + 0.5 * sin(longitude);
    color[2] = blue;
    color[3] = 1;
}

static double to_srgb(double light)
{
    return light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static void paint(sb_image *image, double blue)
{
    for (uint32_t x = 0; x < image->width; x++) {
        double color[4];
        color_at(2 * SB_PI * ((x + 0.5) / image->width - 0.5), blue, color);
        for (int c = 0; c < 4; c++)
            rig_set(image, x, c, image->format == SB_PIXEL_RGBA8 ? to_srgb(color[c]) : color[c]);
    }
    const size_t row_bytes = image->width * sb_pixel_bytes(image->format);
    for (uint32_t y = 1; y < image->height; y++)
        memcpy((char *)image->pixels + y * row_bytes, image->pixels, row_bytes);
}

bool scene_set_panorama(scene *s, uint32_t width, sb_pixel_format format, sb_error *error)
{
    sb_resource_destroy(s->panorama);
    sb_image image = {width, width / 2, format};
    s->panorama = sb_panorama_create(s->graph, &image, error);
    image.pixels = s->panorama ? sb_allocate(1, sb_image_bytes(&image), error) : NULL;
    if (!image.pixels)
        return false;
    s->blue = fmod(s->blue + 0.382, 1);
    paint(&image, s->blue);
    const bool ok = sb_upload_now(s->graph, image.pixels, s->panorama, error);
    free(image.pixels);
    return ok;
}

bool scene_set_cube(scene *s, const sb_cube_desc *desc, sb_error *error)
{
    sb_cube_destroy(&s->cube);
    return sb_cube_init(&s->cube, s->graph, desc, error);
}

bool scene_init(scene *s, sb_graph *graph, const scene_desc *desc, sb_error *error)
{
    *s = (scene){graph};
    sb_graph_set_frames_in_flight(graph, SB_FRAME_SLOTS);
    const sb_resource_desc picture = {"picture", VK_FORMAT_R32G32B32A32_SFLOAT, PICTURE_SIZE,
                                      PICTURE_SIZE, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    s->picture = sb_resource_create(graph, &picture, error);
    if (s->picture)
        s->readback = sb_staging_create(graph, "readback", sb_transfer_bytes(s->picture, 0, 1),
                                        SB_FRAME_SLOTS, error);
    return s->readback && scene_set_panorama(s, desc->panorama_width, desc->cube.format, error) &&
           scene_set_cube(s, &desc->cube, error);
}

void scene_destroy(scene *s)
{
    sb_cube_destroy(&s->cube);
    sb_resource_destroy(s->panorama);
    sb_resource_destroy(s->readback);
    sb_resource_destroy(s->picture);
    s->panorama = s->readback = s->picture = NULL;
}

// The promise's frame must have finished.
static void check(scene *s, scene_promise *promise)
{
    if (!promise->frame)
        return;
    const float *pixels = sb_resource_mapped(s->readback, promise->frame);
    const double heading = (promise->yaw_degrees / 180 + promise->backwards) * SB_PI;
    double largest = 0;
    for (int x = 0; x < PICTURE_SIZE; x++) {
        double expected[4];
        color_at(heading + atan(spread * ((2.0 * x + 1) / PICTURE_SIZE - 1)), promise->blue,
                 expected);
        for (int k = 0; k < 4 * PICTURE_SIZE; k++) {
            const double error = pixels[4 * (k / 4 * PICTURE_SIZE + x) + k % 4] - expected[k % 4];
            largest = isnan(error) ? INFINITY : SB_MAX(largest, fabs(error));
        }
    }
    s->checked++;
    s->wrong += largest > tolerance;
    s->largest_error = fmax(s->largest_error, largest);
    promise->frame = 0;
}

scene_promise scene_declare(const scene *s, sb_path path)
{
    const uint64_t frame = sb_graph_frame(s->graph);
    const scene_promise promise = {frame, fmod(degrees_per_frame * (double)frame, 360), s->blue,
                                   .backwards = frame / 5 % 2};
    const float sign = promise.backwards ? -1 : 1;
    sb_add_cubemap(s->graph, &(sb_cubemap_job){path, s->panorama, s->cube,
                                               .rotation.yaw_degrees = promise.yaw_degrees,
                                               .linear = s->cube.format != SB_PIXEL_RGBA8,
                                               .alpha = SB_ALPHA_PREMULTIPLIED});
    sb_add_skybox(s->graph,
                  &(sb_skybox_job){s->cube, .rays = {{sign * spread}, {0, spread}, {0, 0, sign}},
                                   .target = s->picture});
    sb_add_readback(s->graph, s->picture, 0, 1, s->readback);
    return promise;
}

bool scene_draw(scene *s, sb_path path, uint32_t count, sb_error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!sb_graph_begin_frame(s->graph, error))
            return false;
        const scene_promise promise = scene_declare(s, path);
        scene_promise *slot = &s->promises[promise.frame % SB_FRAME_SLOTS];
        check(s, slot);
        if (!sb_graph_submit(s->graph, error))
            return false;
        *slot = promise;
        s->drawn++;
        s->queued_behind += sb_graph_finished_frame(s->graph) + 1 < promise.frame;
    }
    return true;
}

bool scene_finish(scene *s, sb_error *error)
{
    if (!sb_graph_finish(s->graph, error))
        return false;
    for (size_t i = 0; i < SB_FRAME_SLOTS; i++)
        check(s, &s->promises[i]);
    return true;
}
