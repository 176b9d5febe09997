// The histogram, adaptation, tone map and difference passes, against the host's arithmetic.
#include <math.h>
#include <string.h>

#include "image/pixel.h"
#include "passes/difference.h"
#include "passes/exposure.h"
#include "passes/tonemap.h"
#include "passes/transfer.h"
#include "tests/passes/rig.h"

static sb_graph *graph;

static sb_resource *create(sb_resource_desc desc)
{
    sb_error error;
    sb_resource *resource = sb_resource_create(graph, &desc, &error);
    assert_ok(resource, &error);
    return resource;
}

static sb_resource *host_buffer(size_t size_bytes)
{
    return create((sb_resource_desc){"result", .size_bytes = size_bytes, .host_visible = true});
}

static void begin_frame(void)
{
    sb_error error;
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
}

static const void *finish_and_map(sb_resource *buffer)
{
    sb_error error;
    sb_graph_keep_for_host(graph, buffer);
    assert_ok(sb_graph_submit(graph, &error) && sb_graph_finish(graph, &error), &error);
    return sb_resource_mapped(buffer, 0);
}

// Runs of equal pixels, from 1 to 40 long, over the range of normal halves; some black or clear.
static sb_image random_scene(uint32_t width, uint32_t height, uint64_t seed)
{
    const sb_image scene = rig_blank(width, height, SB_PIXEL_RGBA16F);
    uint16_t pixel[4] = {0}, *halves = scene.pixels;
    for (size_t i = 0, run = 0; i < (size_t)width * height; i++, run--) {
        if (run == 0) {
            run = test_random_below(&seed, 2) ? 1 : 1 + test_random_below(&seed, 40);
            const uint32_t base = 0x0400 + test_random_below(&seed, 0x7000);
            const bool black = test_random_below(&seed, 20) == 0;
            for (int c = 0; c < 3; c++)
                pixel[c] = black ? 0 : (uint16_t)(base + test_random_below(&seed, 0x800));
            pixel[3] = test_random_below(&seed, 20) ? 0x3C00 : 0;
        }
        memcpy(&halves[4 * i], pixel, sizeof pixel);
    }
    return scene;
}

static void count_on_host(const sb_image *scene, uint32_t step, uint32_t bins[256])
{
    for (uint32_t y = 0; y < scene->height; y += step) {
        for (uint32_t x = 0; x < scene->width; x += step) {
            const size_t i = (size_t)y * scene->width + x;
            const float sum = (float)rig_get(scene, i, 0) * 54 + (float)rig_get(scene, i, 1) * 183 +
                              (float)rig_get(scene, i, 2) * 19;
            int exponent;
            const int eighth = (int)(frexpf(sum / 256, &exponent) * 16) - 8;
            const int bin = sum > 0 && rig_get(scene, i, 3) > 0 ? (exponent + 15) * 8 + eighth : 0;
            bins[SB_CLAMP(bin, 0, 255)]++;
        }
    }
}

static void histograms_are_exact(void **state)
{
    (void)state;
    const uint32_t cases[][3] = {{1, 1, 1}, {64, 64, 1}, {65, 3, 1}, {333, 217, 1}, {1283, 721, 3}};
    sb_resource *bins = host_buffer(SB_HISTOGRAM_BINS * sizeof(uint32_t));
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        const sb_image pixels = random_scene(cases[i][0], cases[i][1], i);
        sb_resource *scene = rig_upload(graph, &pixels);
        uint32_t expected[SB_HISTOGRAM_BINS] = {0};
        count_on_host(&pixels, cases[i][2], expected);
        for (sb_histogram_method method = 0; method <= SB_HISTOGRAM_READ_ONLY; method++) {
            if (method == SB_HISTOGRAM_READ_ONLY)
                memset(expected, 0, sizeof expected);
            begin_frame();
            sb_add_histogram(graph, &(sb_histogram_job){scene, bins, cases[i][2], method});
            assert_memory_equal(finish_and_map(bins), expected, sizeof expected);
        }
        sb_resource_destroy(scene);
        free(pixels.pixels);
    }
    sb_resource_destroy(bins);
}

// Meters a grey scene with a shadow over a third of it, and a sun.
static float adapt_to(double grey, float share, sb_resource *exposure)
{
    sb_image pixels = rig_blank(100, 10, SB_PIXEL_RGBA16F);
    for (size_t i = 0; i < 4000; i++)
        rig_set(&pixels, i / 4, (int)(i % 4),
                i % 4 == 3 ? 1
                           : grey * (i < 40     ? 2000
                                     : i < 1400 ? 0.02
                                                : 1));
    sb_resource *scene = rig_upload(graph, &pixels);
    sb_resource *bins = host_buffer(SB_HISTOGRAM_BINS * sizeof(uint32_t));
    sb_resource *readback = host_buffer(sizeof(float));
    begin_frame();
    sb_add_histogram(graph, &(sb_histogram_job){scene, bins});
    sb_add_adaptation(graph, &(sb_adaptation_job){bins, exposure, share, readback});
    const float stops = *(const float *)finish_and_map(exposure);
    assert_memory_equal(sb_resource_mapped(readback, 0), &stops, sizeof stops);
    sb_resource_destroy(readback);
    sb_resource_destroy(bins);
    sb_resource_destroy(scene);
    free(pixels.pixels);
    return stops;
}

static void exposure_follows_the_middle_tones(void **state)
{
    (void)state;
    sb_resource *exposure = host_buffer(sizeof(float));
    *(float *)sb_resource_mapped(exposure, 0) = NAN;
    const double grey = 1.0625; // the middle of a bin
    const float first = adapt_to(grey, 1, exposure);
    assert_float_equal(grey * exp2f(first), 0.3, 1e-3);
    assert_float_equal(adapt_to(16 * grey, 0.25F, exposure), first - 1, 1e-3);
    assert_float_equal(adapt_to(0, 0.25F, exposure), first - 1, 1e-3); // black changes nothing
    sb_resource_destroy(exposure);
}

static sb_image tone_map(const sb_image *pixels, sb_tonemap_job job)
{
    const sb_image result = rig_blank(pixels->width, pixels->height, SB_PIXEL_RGBA8);
    job.scene = rig_upload(graph, pixels);
    job.picture = create((sb_resource_desc){"picture", VK_FORMAT_R8G8B8A8_UNORM, result.width,
                                            result.height, .usage = VK_IMAGE_USAGE_STORAGE_BIT});
    begin_frame();
    sb_add_tonemap(graph, &job);
    sb_error error;
    assert_ok(sb_submit_and_read(graph, job.picture, 0, 1, result.pixels, &error), &error);
    sb_resource_destroy(job.scene);
    sb_resource_destroy(job.picture);
    return result;
}

static void the_tone_curve_is_the_one_that_files_get(void **state)
{
    (void)state;
    sb_image scene = random_scene(200, 100, 9);
    scene.linear = true;
    scene.alpha = SB_ALPHA_OPAQUE;
    for (size_t i = 0; i < 20000; i++)
        rig_set(&scene, i, 3, 1);
    const sb_image got = tone_map(&scene, (sb_tonemap_job){.curve = SB_TONE_NEUTRAL});
    const sb_image expected = rig_blank(200, 100, SB_PIXEL_RGBA8);
    sb_pixels_convert(&scene, scene.pixels, 20000, &expected, expected.pixels);
    for (size_t i = 0; i < sb_image_bytes(&got); i++)
        assert_in_range(((uint8_t *)got.pixels)[i] - ((uint8_t *)expected.pixels)[i] + 1, 0, 2);
    free(scene.pixels);
    free(got.pixels);
    free(expected.pixels);
}

static void dither_keeps_the_mean_between_two_codes(void **state)
{
    (void)state;
    sb_image scene = rig_blank(64, 64, SB_PIXEL_RGBA16F);
    for (size_t i = 0; i < 4096; i++)
        rig_set(&scene, i, 0, 0.125);
    const sb_image got =
        tone_map(&scene, (sb_tonemap_job){.stops = 2, .curve = SB_TONE_NONE, .dither = true});
    double sum = 0;
    for (size_t i = 0; i < 4096; i++) {
        sum += rig_get(&got, i, 0);
        assert_in_range(((uint8_t *)got.pixels)[4 * i], 187, 188);
        assert_int_equal(((uint8_t *)got.pixels)[4 * i + 1], 0);
    }
    assert_float_equal((float)(255 * sum / 4096), 187.516F, 0.01F); // the sRGB value of 0.5
    free(scene.pixels);
    free(got.pixels);
}

static int code_at(const sb_image *image, size_t index)
{
    return image->format == SB_PIXEL_RGBA8 ? ((uint8_t *)image->pixels)[index]
                                           : ((uint16_t *)image->pixels)[index];
}

static void compare_turned_cubes(sb_pixel_format format)
{
    const sb_image waves = rig_waves(256, format);
    const sb_cube_desc desc = {37, format};
    sb_cubemap_job fill = {SB_PATH_GLSL, rig_upload(graph, &waves), .linear = waves.linear};
    const sb_image first = rig_fill(graph, fill, desc);
    fill.rotation.yaw_degrees = 1;
    const sb_image second = rig_fill(graph, fill, desc);
    int expected = 0;
    for (size_t i = 0; i < (size_t)4 * first.width * first.height; i++)
        if (i % 4 != 3)
            expected = SB_MAX(expected, abs(code_at(&first, i) - code_at(&second, i)));

    sb_difference_job job = {
        .rays = {{1}, {0, 1}, {0, 0, 1}},
        .target = create((sb_resource_desc){"scene", VK_FORMAT_R16G16B16A16_SFLOAT, 8, 8,
                                            .usage = VK_IMAGE_USAGE_STORAGE_BIT}),
        .largest = host_buffer(4),
        .readback = host_buffer(4),
    };
    begin_frame();
    for (int i = 0; i < 2; i++) {
        sb_error error;
        assert_ok(sb_cube_init(&job.cubes[i], graph, &desc, &error), &error);
        fill.cube = job.cubes[i];
        fill.rotation.yaw_degrees = i;
        sb_add_cubemap(graph, &fill);
    }
    sb_add_difference(graph, &job);
    sb_graph_keep(graph, job.target);
    assert_true(expected > 1);
    assert_int_equal(*(const int32_t *)finish_and_map(job.readback), expected);

    sb_resource *made[] = {fill.panorama, job.cubes[0].image, job.cubes[1].image,
                           job.target,    job.largest,        job.readback};
    for (size_t i = 0; i < SB_COUNT(made); i++)
        sb_resource_destroy(made[i]);
    free(waves.pixels);
    free(first.pixels);
    free(second.pixels);
}

static void the_largest_difference_is_exact(void **state)
{
    (void)state;
    compare_turned_cubes(SB_PIXEL_RGBA8);
    compare_turned_cubes(SB_PIXEL_RGBA16F);
}

int main(void)
{
    sb_path path;
    sb_engine *engine = rig_start("glsl", true, &path);
    graph = engine->graph;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(histograms_are_exact),
        cmocka_unit_test(exposure_follows_the_middle_tones),
        cmocka_unit_test(the_tone_curve_is_the_one_that_files_get),
        cmocka_unit_test(dither_keeps_the_mean_between_two_codes),
        cmocka_unit_test(the_largest_difference_is_exact),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
