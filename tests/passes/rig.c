#include "tests/passes/rig.h"

#include <math.h>

#include "passes/transfer.h"

sb_engine *rig_start(const char *path_name, bool validate, sb_path *path)
{
    sb_error error;
    int index;
    const sb_engine_desc desc = {{SB_ANY_PATH, .validate = validate}, .all_paths = true};
    sb_engine *engine = NULL;
    if (sb_parse_choice(path_name ? path_name : "", sb_path_names, &index, &error))
        engine = sb_engine_create(&desc, &error);
    if (!engine) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    sb_engine_check_inline(engine);
    *path = (sb_path)index;
    if (engine->paths[index].state == SB_PATH_READY)
        return engine;
    // A path that is there and gives wrong pixels is no reason to skip.
    const sb_error *why_not = &engine->paths[index].why_not;
    const bool broken = why_not->status == SB_ERROR_CHECK;
    printf("%s: no %s path: %s\n", broken ? "failed" : "skipped", path_name, why_not->message);
    sb_engine_destroy(engine, false, &error);
    exit(broken ? EXIT_FAILURE : TEST_SKIPPED);
}

bool rig_start_runner(sb_runner *runner, const sb_engine *engine, sb_path path, sb_error *error)
{
    sb_bridge_desc desc = engine->gpu->for_bridge;
    if (path != SB_PATH_CUDA)
        desc.abilities &= ~(uint32_t)SB_ABILITY_CUDA;
    return sb_runner_init(runner, &desc, engine->gpu->queue, NULL, error);
}

VkSemaphore rig_timeline(const sb_engine *engine)
{
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    VkSemaphore timeline;
    sb_error error;
    assert_ok(SB_VK_CREATE(&error, timeline, vkCreateSemaphore, engine->gpu->device, &info),
              &error);
    return timeline;
}

int rig_stop(sb_engine *engine, int failures)
{
    sb_error error;
    if (sb_engine_destroy(engine, true, &error))
        return failures;
    fprintf(stderr, "%s\n", error.message);
    return failures + 1;
}

sb_image rig_blank(uint32_t width, uint32_t height, sb_pixel_format format)
{
    sb_error error;
    sb_image image = {width, height, format, .linear = format >= SB_PIXEL_RGBA16F};
    image.pixels = sb_allocate(1, sb_image_bytes(&image), &error);
    assert_ok(image.pixels, &error);
    return image;
}

sb_image rig_waves(uint32_t width, sb_pixel_format format)
{
    sb_image image = rig_blank(width, width / 2, format);
    image.alpha = SB_ALPHA_PREMULTIPLIED; // filtered like any other channel
    for (uint32_t row = 0; row < image.height; row++) {
        for (uint32_t column = 0; column < width; column++) {
            const double around = 2 * SB_PI * (column + 0.5) / width;
            const double down = SB_PI * (row + 0.5) / image.height;
            const double x = sin(down) * sin(around), y = cos(down), z = sin(down) * cos(around);
            const double phases[] = {9 * x + 2 * y, 11 * y - 3 * z + 1, 13 * z + 4 * x + 2,
                                     x + y + z};
            for (int c = 0; c < 4; c++)
                rig_set(&image, (size_t)row * width + column, c, 0.5 + 0.5 * sin(phases[c]));
        }
    }
    return image;
}

// Halves here are never negative.
static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10, fraction = bits & 1023;
    if (exponent >= 31)
        return NAN;
    return exponent ? (1024.0 + fraction) * (double)(1U << exponent) * 0x1p-25 : fraction * 0x1p-24;
}

static uint16_t to_half(double value)
{
    const int exponent = value < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)((exponent + 14) * 1024L + lround(ldexp(value, 10 - exponent)));
}

double rig_get(const sb_image *image, size_t pixel, int channel)
{
    const size_t at = 4 * pixel + (size_t)channel;
    switch (image->format) {
    case SB_PIXEL_RGBA8:
        return ((const uint8_t *)image->pixels)[at] / 255.0;
    case SB_PIXEL_RGBA16:
        return ((const uint16_t *)image->pixels)[at] / 65535.0;
    case SB_PIXEL_RGBA16F:
        return from_half(((const uint16_t *)image->pixels)[at]);
    default:
        return ((const float *)image->pixels)[at];
    }
}

void rig_set(sb_image *image, size_t pixel, int channel, double value)
{
    const size_t at = 4 * pixel + (size_t)channel;
    if (image->format == SB_PIXEL_RGBA8)
        ((uint8_t *)image->pixels)[at] = (uint8_t)lround(value * 255);
    else if (image->format == SB_PIXEL_RGBA16)
        ((uint16_t *)image->pixels)[at] = (uint16_t)lround(value * 65535);
    else if (image->format == SB_PIXEL_RGBA16F)
        ((uint16_t *)image->pixels)[at] = to_half(value);
    else
        ((float *)image->pixels)[at] = (float)value;
}

sb_resource *rig_upload(sb_graph *graph, const sb_image *panorama)
{
    sb_error error;
    sb_resource *image = sb_panorama_create(graph, panorama, &error);
    assert_ok(image && sb_upload_now(graph, panorama->pixels, image, &error), &error);
    return image;
}

sb_image rig_fill(sb_graph *graph, sb_cubemap_job job, sb_cube_desc cube)
{
    sb_error error;
    cube.panorama_width = sb_resource_describe(job.panorama)->width;
    assert_ok(sb_cube_init(&job.cube, graph, &cube, &error), &error);
    sb_image faces = rig_blank(cube.size, (cube.mips ? 12 : 6) * cube.size, cube.format);
    faces.height = 6 * cube.size;

    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_add_cubemap(graph, &job);
    assert_ok(sb_submit_and_read(graph, job.cube.image, job.cube.first_mip, job.cube.mip_count,
                                 faces.pixels, &error),
              &error);
    sb_cube_destroy(&job.cube);
    return faces;
}
