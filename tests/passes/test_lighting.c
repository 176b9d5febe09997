// The lighting passes on one path, against sums in double precision over the cube that they read.
#include <math.h>

#include "passes/lighting.h"
#include "passes/transfer.h"
#include "tests/passes/light_reference.h"
#include "tests/passes/reference.h"
#include "tests/passes/rig.h"

static sb_graph *graph;
static sb_path path;

static void assert_at_most(double value, double limit)
{
    if (!(value <= limit))
        fail_msg("%g is over %g", value, limit);
}

typedef struct sky {
    sb_light_job job;
    lamps lamps;
} sky;

// Frees the panorama.
static sky make_sky(sb_image panorama, uint32_t size, sb_filter filter, double yaw_degrees)
{
    sb_error error;
    sky s = {.job = {.path = path, .linear = panorama.linear, .alpha = panorama.alpha}};
    const sb_cube_desc desc = {size, panorama.format, .mips = true, .filter = filter,
                               .panorama_width = panorama.width};
    assert_ok(sb_cube_init(&s.job.sky, graph, &desc, &error), &error);
    const sb_cubemap_job fill = {
        path,          rig_upload(graph, &panorama), s.job.sky, {yaw_degrees}, panorama.linear,
        panorama.alpha};
    sb_image faces = rig_blank(size, 6 * size, panorama.format);
    faces.alpha = panorama.alpha;
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_add_cubemap(graph, &fill);
    sb_graph_keep(graph, s.job.sky.image);
    assert_ok(
        sb_submit_and_read(graph, s.job.sky.image, s.job.sky.first_mip, 1, faces.pixels, &error),
        &error);
    s.lamps = lamps_of(&faces);
    sb_resource_destroy(fill.panorama);
    free(faces.pixels);
    free(panorama.pixels);
    return s;
}

static void drop_sky(sky *s)
{
    sb_cube_destroy(&s->job.sky);
    free(s->lamps.lamps);
}

// Returns all texels of all levels, as one row.
static sb_image light(sb_light_job job, sb_light_desc desc)
{
    sb_error error;
    sb_light made;
    assert_ok(sb_light_init(&made, graph, &desc, &error), &error);
    desc = made.desc;
    const size_t bytes = sb_transfer_bytes(made.image, 0, desc.level_count);
    const sb_image texels =
        rig_blank((uint32_t)(bytes / sb_pixel_bytes(desc.format)), 1, desc.format);
    job.light = &made;
    assert_ok(sb_graph_begin_frame(graph, &error), &error);
    sb_add_light(graph, &job);
    assert_ok(sb_submit_and_read(graph, made.image, 0, desc.level_count, texels.pixels, &error),
              &error);
    sb_light_destroy(&made);
    return texels;
}

static sb_image plain(uint32_t width, sb_pixel_format format, double value)
{
    sb_image image = rig_blank(width, width / 2, format);
    for (size_t i = 0; i < (size_t)4 * width * image.height; i++)
        rig_set(&image, i / 4, (int)(i % 4), i % 4 == 3 ? 1 : value);
    return image;
}

static void add_lamp(sb_image *image, double u, double v, const double rgb[3])
{
    const size_t pixel = (size_t)(v * image->height) * image->width + (size_t)(u * image->width);
    for (int c = 0; c < 3; c++)
        rig_set(image, pixel, c, rgb[c]);
}

// The sun has most of the light, and the lamp is at a corner of the cube.
static sb_image waves_sun_and_lamp(void)
{
    sb_image image = rig_waves(256, SB_PIXEL_RGBA32F);
    add_lamp(&image, 0.57, 0.44, (double[]){60000, 40000, 15000});
    add_lamp(&image, 0.125, 0.304, (double[]){500, 1500, 4000});
    return image;
}

typedef struct miss {
    double mean;  // relative L1, by solid angle
    double worst; // of any texel, relative to that texel
} miss;

// Looks at up to about 150 texels.
static miss compare_level(const sb_image *texels, size_t first, uint32_t size, const lamps *lit_by,
                          double roughness)
{
    const size_t count = (size_t)6 * size * size;
    double off = 0, total = 0, worst = 0;
    for (size_t texel = 0; texel < count; texel += count / 150 | 1) {
        double normal[3], wanted[3];
        const double solid_angle = texel_direction(size, texel, normal);
        reference_specular(lit_by, normal, roughness, wanted);
        for (int c = 0; c < 3; c++) {
            const double apart = fabs(rig_get(texels, first + texel, c) - wanted[c]);
            off += solid_angle * apart;
            total += solid_angle * wanted[c];
            worst = fmax(worst, apart / wanted[c]);
        }
    }
    return (miss){off / total, worst};
}

static void check_levels(const sky *s, sb_light_desc desc, const double roughness[], miss allowed)
{
    const sb_image texels = light(s->job, desc);
    size_t first = 0;
    for (uint32_t level = 0; level < SB_MAX(desc.level_count, 1); level++) {
        const uint32_t size = desc.size >> level;
        if (roughness[level] > 0) {
            const miss m = compare_level(&texels, first, size, &s->lamps, roughness[level]);
            print_message("%3u at %.3f: %.3f%%, at worst %.2f%%\n", size, roughness[level],
                          100 * m.mean, 100 * m.worst);
            assert_at_most(m.mean, allowed.mean);
            assert_at_most(m.worst, allowed.worst);
        }
        first += (size_t)6 * size * size;
    }
    free(texels.pixels);
}

static void levels_and_irradiance_match_the_sum(void **state)
{
    (void)state;
    const miss allowed = {0.005, 0.05};
    sky s = make_sky(waves_sun_and_lamp(), 96, SB_FILTER_AREA, 0);
    check_levels(&s, (sb_light_desc){SB_LIGHT_SPECULAR, 64, SB_PIXEL_RGBA32F, .level_count = 5},
                 (double[]){0, 0.25, 0.5, 0.75, 1}, allowed);
    check_levels(&s,
                 (sb_light_desc){SB_LIGHT_SPECULAR, 16, SB_PIXEL_RGBA16F, .level_count = 3,
                                 .map = SB_ROUGHNESS_FILAMENT},
                 (double[]){0, 0.29289322, 1}, allowed);
    check_levels(&s, (sb_light_desc){SB_LIGHT_IRRADIANCE, 8, SB_PIXEL_RGBA32F}, (double[]){1},
                 allowed);
    drop_sky(&s);
}

// The sum takes a texel for a point, so the sky must be fine beside the sharpest lobe.
static void odd_sizes_match_down_to_one_texel(void **state)
{
    (void)state;
    sky s = make_sky(waves_sun_and_lamp(), 128, SB_FILTER_BILINEAR, 0);
    // The levels take two passes, and so does the tree.
    check_levels(&s, (sb_light_desc){SB_LIGHT_SPECULAR, 45, SB_PIXEL_RGBA32F, .level_count = 6},
                 (double[]){0, 0.2, 0.4, 0.6, 0.8, 1}, (miss){0.005, 0.05});
    drop_sky(&s);
}

// A tile is then a quarter of a face, and its walk is the longest that there is.
static void a_sharp_lobe_on_a_small_face_matches(void **state)
{
    (void)state;
    sky s = make_sky(waves_sun_and_lamp(), 256, SB_FILTER_BILINEAR, 0);
    check_levels(&s,
                 (sb_light_desc){SB_LIGHT_SPECULAR, 16, SB_PIXEL_RGBA32F, .level_count = 5,
                                 .map = SB_ROUGHNESS_FILAMENT},
                 (double[]){0, 0.1339746, 0, 0, 0}, (miss){0.005, 0.05});
    drop_sky(&s);
}

static void the_first_level_is_the_sky(void **state)
{
    (void)state;
    sky s = make_sky(waves_sun_and_lamp(), 20, SB_FILTER_BILINEAR, 0);
    const sb_image texels =
        light(s.job, (sb_light_desc){SB_LIGHT_SPECULAR, 20, SB_PIXEL_RGBA32F, .level_count = 1});
    for (size_t i = 0; i < s.lamps.count; i++)
        for (int c = 0; c < 3; c++)
            assert_at_most(fabs(rig_get(&texels, i, c) / s.lamps.lamps[i].radiance[c] - 1), 3e-7);
    free(texels.pixels);
    drop_sky(&s);
}

static void white_and_black_stay_exactly_so(void **state)
{
    (void)state;
    const sb_pixel_format formats[] = {SB_PIXEL_RGBA8, SB_PIXEL_RGBA16F, SB_PIXEL_RGBA32F};
    for (int value = 0; value <= 1; value++) {
        sky s = make_sky(plain(16, SB_PIXEL_RGBA32F, value), 50, SB_FILTER_NEAREST, 0);
        for (size_t f = 0; f < SB_COUNT(formats); f++) {
            const sb_image texels =
                light(s.job, (sb_light_desc){SB_LIGHT_SPECULAR, 18, formats[f], f == 0, 5});
            for (size_t i = 0; i < (size_t)4 * texels.width; i++)
                if (rig_get(&texels, i / 4, (int)(i % 4)) != (i % 4 == 3 ? 1 : value))
                    fail_msg("in format %zu, value %zu is %.9g", f, i,
                             rig_get(&texels, i / 4, (int)(i % 4)));
            free(texels.pixels);
        }
        drop_sky(&s);
    }
}

static void srgb_is_decoded_and_what_is_transparent_is_dark(void **state)
{
    (void)state;
    sb_image picture = rig_waves(64, SB_PIXEL_RGBA8);
    picture.alpha = SB_ALPHA_STRAIGHT;
    sky s = make_sky(picture, 32, SB_FILTER_BILINEAR, 0);
    sb_light_desc desc = {SB_LIGHT_IRRADIANCE, 4, SB_PIXEL_RGBA32F};
    check_levels(&s, desc, (double[]){1}, (miss){0.001, 0.005});
    const sb_image linear = light(s.job, desc);
    desc.srgb = true;
    const sb_image encoded = light(s.job, desc);
    for (size_t i = 0; i < linear.width; i++)
        assert_at_most(
            fabs(reference_srgb_to_linear(rig_get(&encoded, i, 1)) - rig_get(&linear, i, 1)), 1e-5);
    free(linear.pixels);
    free(encoded.pixels);
    drop_sky(&s);
}

// The sun, alone in the dark, crosses the edges of cells, of blocks and of a face. Every texel must
// hold its lobe, in every frame. That takes only the few lamps that are lit, and a constant.
static void a_turning_sun_neither_flickers_nor_leaves_fireflies(void **state)
{
    (void)state;
    const size_t first = (size_t)6 * 32 * 32, count = first / 4;
    double worst = 0;
    for (int step = 0; step < 6; step++) {
        sb_image night = plain(256, SB_PIXEL_RGBA32F, 0);
        add_lamp(&night, 0.625, 0.4, (double[]){1e5, 1e5, 1e5});
        sky s = make_sky(night, 128, SB_FILTER_BILINEAR, 0.9 * step - 2);
        const sb_image texels = light(
            s.job, (sb_light_desc){SB_LIGHT_SPECULAR, 32, SB_PIXEL_RGBA32F, .level_count = 5});
        double normal[3], all_weights = 0;
        texel_direction(16, 0, normal);
        lamps sun = {0, s.lamps.lamps};
        for (size_t i = 0; i < s.lamps.count; i++) {
            all_weights += reference_weight(&s.lamps.lamps[i], normal, 0.25);
            if (s.lamps.lamps[i].radiance[0] > 0)
                sun.lamps[sun.count++] = s.lamps.lamps[i];
        }
        for (size_t texel = 0; texel < count; texel++) {
            double wanted = 0;
            texel_direction(16, texel, normal);
            for (const struct lamp *lamp = sun.lamps; lamp < sun.lamps + sun.count; lamp++)
                wanted += reference_weight(lamp, normal, 0.25) * lamp->radiance[0] / all_weights;
            // The peak is near 1,000. At the horizon the lobe falls to 0, and no ratio is fair.
            worst = fmax(worst, fabs(rig_get(&texels, first + texel, 0) - wanted) / (wanted + 0.1));
        }
        free(texels.pixels);
        drop_sky(&s);
    }
    print_message("at worst %.2f%%\n", 100 * worst);
    assert_at_most(worst, 0.01);
}

static void harmonics_match_the_sum(void **state)
{
    (void)state;
    sky s = make_sky(waves_sun_and_lamp(), 96, SB_FILTER_AREA, 0);
    const sb_image row = light(s.job, (sb_light_desc){SB_LIGHT_HARMONICS});
    double wanted[9][3];
    reference_harmonics(&s.lamps, wanted);
    for (size_t k = 0; k < 9; k++)
        for (int c = 0; c < 3; c++)
            assert_at_most(fabs(rig_get(&row, k, c) - wanted[k][c]), 5e-4 * wanted[0][c]);
    free(row.pixels);
    drop_sky(&s);
}

static void the_table_matches_its_integral(void **state)
{
    (void)state;
    const uint32_t size = 33, places[] = {0, 3, 10, 21, 32};
    const sb_image table =
        light((sb_light_job){path}, (sb_light_desc){SB_LIGHT_BRDF, size, SB_PIXEL_RGBA32F});
    double worst = 0;
    for (size_t n = 0; n < SB_COUNT(places) * SB_COUNT(places); n++) {
        const uint32_t i = places[n % SB_COUNT(places)], j = places[n / SB_COUNT(places)];
        double wanted[2];
        reference_brdf((i + 0.5) / size, (j + 0.5) / size, wanted);
        for (int c = 0; c < 2; c++)
            worst = fmax(worst, fabs(rig_get(&table, (size_t)j * size + i, c) - wanted[c]));
    }
    print_message("at worst %.5f\n", worst);
    assert_at_most(worst, 0.002);
    free(table.pixels);
}

int main(int argc, char **argv)
{
    (void)argc;
    sb_engine *engine = rig_start(argv[1], true, &path);
    graph = engine->graph;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_and_irradiance_match_the_sum),
        cmocka_unit_test(odd_sizes_match_down_to_one_texel),
        cmocka_unit_test(a_sharp_lobe_on_a_small_face_matches),
        cmocka_unit_test(the_first_level_is_the_sky),
        cmocka_unit_test(white_and_black_stay_exactly_so),
        cmocka_unit_test(srgb_is_decoded_and_what_is_transparent_is_dark),
        cmocka_unit_test(a_turning_sun_neither_flickers_nor_leaves_fireflies),
        cmocka_unit_test(harmonics_match_the_sum),
        cmocka_unit_test(the_table_matches_its_integral),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
