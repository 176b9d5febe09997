// The sky as the program has it: embedded, and decoded by image/.
#include <math.h>

#include "assets/assets.h"
#include "image/pixel.h"
#include "image/read.h"
#include "tests/test.h"

static sb_image sky;
static sb_image_notes notes;

static int read_sky(void **state)
{
    (void)state;
    sb_error error;
    assert_ok(sb_image_read_memory("the sky", sb_builtin_sky, &sky, &notes, &error), &error);
    return 0;
}

static int free_sky(void **state)
{
    (void)state;
    free(sky.pixels);
    return 0;
}

// The mean of the channels' logarithms to base 2.
static double stops_at(uint32_t x, uint32_t y)
{
    float light[1][4];
    sb_pixels_load(&sky, (char *)sb_image_row(&sky, y) + x * sb_pixel_bytes(sky.format), 1, light);
    return log2((double)light[0][0] * light[0][1] * light[0][2]) / 3;
}

static double column_difference(uint32_t a, uint32_t b)
{
    double sum = 0;
    for (uint32_t y = 0; y < sky.height; y++)
        sum += fabs(stops_at(a, y) - stops_at(b, y));
    return sum;
}

static void it_is_a_small_file_of_a_large_hdr_panorama(void **state)
{
    (void)state;
    assert_in_range(sb_builtin_sky.size, 1, 2000000);
    assert_true(sky.width >= 4096);
    assert_int_equal(sky.width, 2 * sky.height);
    assert_int_equal(sky.format, SB_PIXEL_RGBA16F);
    assert_int_equal(notes.warning_count, 0);
    assert_true(notes.largest_value > 100 && notes.largest_value < SB_HALF_MAX);
}

static void the_first_view_is_within_half_a_stop_of_mid_grey(void **state)
{
    (void)state;
    double sum = 0, count = 0;
    for (uint32_t y = sky.height / 3; y < sky.height * 2 / 3; y += 4) {
        for (uint32_t x = sky.width * 3 / 8; x < sky.width * 5 / 8; x += 4) {
            sum += stops_at(x, y);
            count++;
        }
    }
    assert_true(fabs(sum / count - log2(0.18)) < 0.5);
}

static void the_edges_meet_as_closely_as_their_neighbours(void **state)
{
    (void)state;
    const uint32_t last = sky.width - 1;
    const double beside = fmax(column_difference(7, 8), column_difference(last - 8, last - 7));
    assert_true(column_difference(last, 0) < 1.25 * beside); // those are edges of DWA's blocks too
}

static void the_zenith_is_one_colour(void **state)
{
    (void)state;
    for (uint32_t x = 0; x < sky.width; x++)
        assert_true(fabs(stops_at(x, 0) - stops_at(0, 0)) < 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_a_small_file_of_a_large_hdr_panorama),
        cmocka_unit_test(the_first_view_is_within_half_a_stop_of_mid_grey),
        cmocka_unit_test(the_edges_meet_as_closely_as_their_neighbours),
        cmocka_unit_test(the_zenith_is_one_colour),
    };
    return cmocka_run_group_tests(tests, read_sky, free_sky);
}
