// Every texel of every face against the reference. Differences are in 8-bit codes, whatever the
// format. Each allowance is a little above the worst that lavapipe and an H200 give.
#include <math.h>
#include <string.h>

#include "base/thread.h"
#include "image/read.h"
#include "passes/known_answer.h"
#include "tests/passes/reference.h"
#include "tests/passes/rig.h"

static sb_graph *graph;
static sb_path path;

static const sb_rotation upright = {.yaw_degrees = 33}, tilted = {-70, 25, 140};

typedef struct difference {
    double mean, largest;
} difference;

static void add_difference(difference *d, double a, double b, const sb_image *faces)
{
    const double codes = isnan(a - b) ? INFINITY : 255 * fabs(a - b);
    d->mean += codes / (4.0 * faces->width * faces->height);
    d->largest = fmax(d->largest, codes);
}

typedef struct comparison {
    const sb_image *faces, *twin;
    const reference *reference;
    difference *rows; // two for each: from the reference, and from the twin
} comparison;

static void compare_row(void *data, size_t row)
{
    const comparison *c = data;
    const uint32_t size = c->reference->size;
    difference from_reference = {0}, from_twin = {0};
    for (uint32_t i = 0; i < size; i++) {
        double expected[4];
        reference_texel(c->reference, (int)(row / size), i, (uint32_t)(row % size), expected);
        for (int channel = 0; channel < 4; channel++) {
            const double found = rig_get(c->faces, row * size + i, channel);
            add_difference(&from_reference, found, expected[channel], c->faces);
            if (c->twin->pixels)
                add_difference(&from_twin, found, rig_get(c->twin, row * size + i, channel),
                               c->faces);
        }
    }
    c->rows[2 * row] = from_reference;
    c->rows[2 * row + 1] = from_twin;
}

static void compare(comparison c, difference totals[2])
{
    const size_t count = (size_t)2 * c.faces->height;
    c.rows = test_calloc(count, sizeof *c.rows);
    sb_parallel_for(c.faces->height, sb_core_count(), compare_row, &c);
    for (size_t i = 0; i < count; i++) {
        totals[i % 2].mean += c.rows[i].mean;
        totals[i % 2].largest = fmax(totals[i % 2].largest, c.rows[i].largest);
    }
    test_free(c.rows);
}

// Holds this path to the reference, cuda to glsl, and inline to cuda's very bits.
static void check(reference r, sb_pixel_format format, difference allowed)
{
    const sb_cube_desc cube = {r.size, format, .filter = r.filter};
    sb_cubemap_job job = {path, rig_upload(graph, r.panorama), .rotation = r.rotation,
                          .linear = r.panorama->linear, .alpha = r.panorama->alpha};
    const sb_image faces = rig_fill(graph, job, cube);
    job.path = path == SB_PATH_CUDA ? SB_PATH_GLSL : SB_PATH_CUDA;
    const sb_image other = path == SB_PATH_GLSL ? (sb_image){0} : rig_fill(graph, job, cube);
    difference totals[2] = {0};
    compare((comparison){&faces, &other, &r}, totals);
    const difference d = totals[0], twin = totals[1];
    const bool same_bits =
        other.pixels && memcmp(faces.pixels, other.pixels, sb_image_bytes(&faces)) == 0;
    free(other.pixels);
    free(faces.pixels);
    sb_resource_destroy(job.panorama);

    print_message("size %4u, format %d, filter %d, alpha %d, pitch %3.0f: mean %.4f, largest %.3f, "
                  "from its twin %.4f\n",
                  r.size, format, r.filter, r.panorama->alpha, r.rotation.pitch_degrees, d.mean,
                  d.largest, twin.mean);
    assert_true(d.mean <= allowed.mean && d.largest <= allowed.largest);
    assert_true(twin.mean <= 0.05);
    assert_true(path != SB_PATH_INLINE || same_bits);
}

static void passes_its_known_answer_check(void **state)
{
    (void)state;
    sb_error error;
    assert_ok(sb_check_known_answer(graph, path, &error), &error);
}

// RGBA8 may round between its two blends as well as at the end. Halves have 11 bits, and may be
// rounded towards zero.
static difference allowed_for(sb_pixel_format format)
{
    return format == SB_PIXEL_RGBA8 ? (difference){0.3, 1.1} : (difference){0.042, 0.135};
}

// Large faces are slow under the sanitizers, and run the same host code as small ones.
static void skip_if_sanitized(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
}

static void every_size_and_format_matches(void **state)
{
    (void)state;
    skip_if_sanitized();
    const uint32_t sizes[] = {1, 24, 100, 1000, 2048};
    const sb_pixel_format formats[] = {SB_PIXEL_RGBA8, SB_PIXEL_RGBA16F};
    for (size_t f = 0; f < SB_COUNT(formats); f++) {
        const sb_image waves = rig_waves(512, formats[f]);
        for (size_t s = 0; s < 2 * SB_COUNT(sizes); s++)
            check((reference){&waves, .size = sizes[s / 2], .rotation = s % 2 ? tilted : upright},
                  formats[f], allowed_for(formats[f]));
        free(waves.pixels);
    }
}

static sb_image noise(uint32_t width, sb_pixel_format format)
{
    uint64_t seed = width;
    sb_image image = rig_blank(width, width / 2, format);
    image.alpha = SB_ALPHA_PREMULTIPLIED;
    for (size_t k = 0; k < (size_t)4 * image.width * image.height; k++)
        rig_set(&image, k / 4, (int)(k % 4), (32 + test_random_below(&seed, 224)) / 255.0);
    return image;
}

// On noise, the wrong column at a pole or across the seam is far off.
static void poles_and_the_seam_match(void **state)
{
    (void)state;
    const sb_image image = noise(64, SB_PIXEL_RGBA8);
    const sb_rotation rotations[] = {{0}, {123}, {-180}, {40, 90}, {0, 0, -90}, {720.5, 180}};
    for (size_t i = 0; i < SB_COUNT(rotations); i++)
        check((reference){&image, .size = 25, .rotation = rotations[i]}, SB_PIXEL_RGBA8,
              (difference){0.35, 1.5});
    free(image.pixels);
}

// The other groups that bench times. A face of 70 ends part-way through each, and through a store.
static void every_thread_group_gives_the_same_bits(void **state)
{
    (void)state;
    const VkExtent2D groups[] = {{8, 8}, {16, 16}, {32, 8}, {64, 1}};
    for (int i = 0; i < 4; i++) {
        const sb_cube_desc cube = {70, i / 2 ? SB_PIXEL_RGBA16F : SB_PIXEL_RGBA8};
        const sb_image image = noise(256, cube.format);
        sb_cubemap_job job = {path, rig_upload(graph, &image), .rotation = i % 2 ? tilted : upright,
                              .linear = image.linear, .alpha = image.alpha};
        for (size_t g = 0; g < SB_COUNT(groups); g++) {
            job.rotation.yaw_degrees += 10; // the last cube's memory must not hold the answer
            job.group = groups[g];
            const sb_image faces = rig_fill(graph, job, cube);
            job.group = (VkExtent2D){0};
            const sb_image tuned = rig_fill(graph, job, cube);
            assert_memory_equal(faces.pixels, tuned.pixels, sb_image_bytes(&tuned));
            free(tuned.pixels);
            free(faces.pixels);
        }
        sb_resource_destroy(job.panorama);
        free(image.pixels);
    }
}

static difference allowed_on_noise(const reference *r, sb_pixel_format format)
{
    const bool codes = format == SB_PIXEL_RGBA8;
    if (r->filter == SB_FILTER_NEAREST)
        return (difference){0.0001, 0.0001};
    if (r->filter == SB_FILTER_AREA && r->size > 3) // a few taps a texel, against a dense integral
        return codes ? (difference){0.37, 2.4} : (difference){0.25, 2.15};
    if (r->filter == SB_FILTER_AREA)
        return codes ? (difference){0.33, 1.1} : (difference){0.045, 0.2};
    if (format == SB_PIXEL_RGBA32F)
        return (difference){0.0004, 0.006};
    if (r->filter == SB_FILTER_BILINEAR && r->panorama->alpha != SB_ALPHA_STRAIGHT)
        return codes ? (difference){0.35, 1.6} : (difference){0.16, 1.25}; // by the texture unit
    return codes ? (difference){0.27, 0.6} : (difference){0.028, 0.135};
}

static void every_filter_matches(void **state)
{
    (void)state;
    for (int k = 0; k < 4 * 4 * 2; k++) {
        const sb_pixel_format from = (sb_pixel_format)(k / 8);
        const sb_pixel_format to = from == SB_PIXEL_RGBA16 ? SB_PIXEL_RGBA32F : from;
        const sb_filter filter = (sb_filter)(k / 2 % 4);
        sb_image image = noise(64, from);
        image.alpha = k % 2 ? SB_ALPHA_STRAIGHT : SB_ALPHA_PREMULTIPLIED;
        const uint32_t size = filter == SB_FILTER_AREA ? 3 + (uint32_t)k % 2 * 9 : 51;
        const reference r = {&image, filter, size, tilted};
        check(r, to, allowed_on_noise(&r, to));
        free(image.pixels);
    }
}

// A small area-filtered cube has only the mips that lead down to it, and CUDA must still find its
// layers where Vulkan put them.
static void every_face_arrives_whatever_the_mip_count(void **state)
{
    (void)state;
    const sb_pixel_format formats[] = {SB_PIXEL_RGBA8, SB_PIXEL_RGBA16F, SB_PIXEL_RGBA32F};
    const uint32_t widths[] = {32, 96, 520}, sizes[] = {1, 3, 5, 17};
    for (size_t k = 0; k < SB_COUNT(formats) * SB_COUNT(widths); k++) {
        const sb_image waves = rig_waves(widths[k % 3], formats[k / 3]);
        sb_cubemap_job job = {.panorama = rig_upload(graph, &waves), .linear = waves.linear};
        for (size_t s = 0; s < SB_COUNT(sizes); s++) {
            sb_cube_desc cube = {sizes[s], waves.format, .filter = SB_FILTER_AREA};
            job.path = path;
            const sb_image alone = rig_fill(graph, job, cube);
            job.path = SB_PATH_GLSL;
            cube.mips = true;
            const sb_image in_chain = rig_fill(graph, job, cube);
            difference d = {0};
            for (size_t i = 0; i < (size_t)4 * alone.width * alone.height; i++)
                add_difference(&d, rig_get(&alone, i / 4, (int)(i % 4)),
                               rig_get(&in_chain, i / 4, (int)(i % 4)), &alone);
            free(alone.pixels);
            free(in_chain.pixels);
            assert_in_range(lround(d.largest), 0, 1);
        }
        sb_resource_destroy(job.panorama);
        free(waves.pixels);
    }
}

static double mean_light(const sb_image *faces, size_t first_texel, uint32_t size)
{
    double sum = 0;
    for (uint32_t k = 0; k < 6 * size * size; k++)
        sum += rig_get(faces, first_texel + k, 0) *
               reference_texel_solid_angle(size, k % size, k / size % size);
    return sum / (4 * SB_PI);
}

static void one_bright_pixel_keeps_its_light_in_every_mip(void **state)
{
    (void)state;
    const uint32_t sizes[] = {64, 25, 7}, rows[] = {64, 37, 6};
    for (size_t k = 0; k < SB_COUNT(sizes) * SB_COUNT(rows); k++) {
        const uint32_t row = rows[k / SB_COUNT(sizes)], size = sizes[k % SB_COUNT(sizes)];
        sb_image image = rig_blank(256, 128, SB_PIXEL_RGBA32F);
        rig_set(&image, row * 256 + 77, 0, 1e6);
        const double light = 1e6 * (cos(SB_PI * row / 128) - cos(SB_PI * (row + 1) / 128)) / 512;

        const sb_cubemap_job job = {path, rig_upload(graph, &image), .rotation = tilted,
                                    .linear = true};
        const sb_image faces = rig_fill(
            graph, job, (sb_cube_desc){size, SB_PIXEL_RGBA32F, true, .filter = SB_FILTER_AREA});
        size_t first_texel = 0;
        for (uint32_t mip_size = size; mip_size; mip_size /= 2) {
            assert_in_range(lround(1e4 * mean_light(&faces, first_texel, mip_size) / light), 9900,
                            10100);
            first_texel += (size_t)6 * mip_size * mip_size;
        }
        sb_resource_destroy(job.panorama);
        free(faces.pixels);
        free(image.pixels);
    }
}

static void a_photograph_matches(void **state)
{
    (void)state;
    skip_if_sanitized();
    const char *folder = getenv("SKYBRIDGE_TEST_DATA");
    if (!folder)
        skip();
    char name[1024];
    snprintf(name, sizeof name, "%s/panoramas/spruit_sunrise_4k_ultrahdr.jpg", folder);
    sb_image photo;
    sb_error error;
    assert_ok(sb_image_read(name, &photo, &(sb_image_notes){0}, &error), &error);
    for (int i = 0; i < 2; i++)
        check((reference){&photo, .size = 1000, .rotation = i ? tilted : upright}, SB_PIXEL_RGBA8,
              (difference){0.165, 1.25});
    free(photo.pixels);
}

int main(int argc, char **argv)
{
    sb_engine *engine = rig_start(argv[1], true, &path);
    graph = engine->graph;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_its_known_answer_check),
        cmocka_unit_test(poles_and_the_seam_match),
        cmocka_unit_test(every_thread_group_gives_the_same_bits),
        cmocka_unit_test(every_filter_matches),
        cmocka_unit_test(every_face_arrives_whatever_the_mip_count),
        cmocka_unit_test(one_bright_pixel_keeps_its_light_in_every_mip),
        cmocka_unit_test(a_photograph_matches),
        cmocka_unit_test(every_size_and_format_matches),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
