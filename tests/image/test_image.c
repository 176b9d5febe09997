#include "tests/test.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "image/clean.h"
#include "image/pixel.h"
#include "image/prepare.h"
#include "image/read.h"
#include "image/write.h"

static const sb_image codes = {.format = SB_PIXEL_RGBA8};
static const sb_image floats = {.format = SB_PIXEL_RGBA32F, .linear = true};

static sb_image image_of(sb_image kind, uint32_t width, uint32_t height, void *pixels)
{
    kind.width = width;
    kind.height = height;
    kind.pixels = pixels;
    return kind;
}

static void every_code_survives_linear_light(void **state)
{
    (void)state;
    const sb_image words = {.format = SB_PIXEL_RGBA16};
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        float light[1][4];
        uint16_t word[4] = {(uint16_t)code};
        sb_pixels_load(&words, word, 1, light);
        sb_pixels_store(&words, light, 1, word);
        assert_int_equal(word[0], code);

        uint8_t byte[4] = {(uint8_t)code};
        sb_pixels_load(&codes, byte, 1, light);
        sb_pixels_store(&codes, light, 1, byte);
        assert_int_equal(byte[0], code % 256);
    }
}

static void bad_values_take_the_value_beside_them(void **state)
{
    (void)state;
    float pixels[4][4] = {
        {NAN, 1, 1, 1}, {2, INFINITY, -3, 1}, {5, 5, -0.0F, 1}, {1, -INFINITY, 1, NAN}};
    const float expected[4][4] = {{2, 1, 1, 1}, {2, 1, 0, 1}, {5, 5, 0, 1}, {1, 5, 1, 1}};
    sb_image image = image_of(floats, 4, 1, pixels);
    image.alpha = SB_ALPHA_PREMULTIPLIED;
    sb_image_notes notes = {0};
    sb_image_clean(&image, &notes);
    assert_memory_equal(pixels, expected, sizeof pixels);
    assert_int_equal(image.alpha, SB_ALPHA_OPAQUE);
    assert_float_equal(notes.largest_value, 5, 0);
    assert_non_null(strstr(notes.warnings[0], " 3 pixels"));
}

static void preparing_keeps_a_sun_past_half_range(void **state)
{
    (void)state;
    float pixels[2][4] = {{222208, 0.5F, 0, 1}, {1, 2, 3, 1}};
    sb_image image = image_of(floats, 2, 1, pixels);
    float scale;
    sb_error error;
    assert_ok(
        sb_image_prepare(&image, 16, &scale, &(sb_image_notes){.largest_value = 222208}, &error),
        &error);
    assert_int_equal(image.format, SB_PIXEL_RGBA16F);
    assert_float_equal(scale, 4, 0);
    float light[2][4];
    sb_pixels_load(&image, image.pixels, 2, light);
    assert_float_equal(light[0][0] * scale, 222208, 0);
    assert_float_equal(light[1][2] * scale, 3, 0);
}

static void preparing_shrinks_and_flattens_in_linear_light(void **state)
{
    (void)state;
    // Opaque white beside transparent white is half the light, which is sRGB 188.
    uint8_t pixels[6][12][4];
    memset(pixels, 255, sizeof pixels);
    for (int y = 0; y < 6; y++)
        for (int x = y % 2; x < 12; x += 2)
            pixels[y][x][3] = 0;
    sb_image image = image_of(codes, 12, 6, pixels);
    image.alpha = SB_ALPHA_STRAIGHT;
    sb_image_notes notes = {.largest_value = 1};
    float scale;
    sb_error error;
    assert_ok(sb_image_prepare(&image, 6, &scale, &notes, &error), &error);
    assert_true(image.width == 6 && image.height == 3 && image.alpha == SB_ALPHA_OPAQUE);
    for (size_t i = 0; i < sb_image_bytes(&image); i++)
        assert_int_equal(((const uint8_t *)image.pixels)[i], i % 4 == 3 ? 255 : 188);
    assert_non_null(strstr(notes.warnings[0], "12x6 to 6x3"));
}

static void shrinking_by_any_ratio_keeps_the_light(void **state)
{
    (void)state;
    float pixels[9][19][4] = {0};
    pixels[4][11][0] = 19 * 9;
    sb_image image = image_of(floats, 19, 9, pixels);
    float scale;
    sb_error error;
    assert_ok(sb_image_prepare(&image, 13, &scale, &(sb_image_notes){0}, &error), &error);
    assert_true(image.width == 13 && image.height == 6);
    float light[13 * 6][4];
    sb_pixels_load(&image, image.pixels, SB_COUNT(light), light);
    float mean = 0;
    for (size_t i = 0; i < SB_COUNT(light); i++)
        mean += light[i][0] / (13 * 6);
    assert_float_equal(mean, 1, 1e-3F);
}

// A file may lose its last few bytes and no pixel. It must never give other pixels.
static void assert_no_prefix_is_misread(const char *path, sb_blob file)
{
    sb_image whole;
    sb_image_notes notes;
    sb_error error;
    assert_ok(sb_image_read_memory(path, file, &whole, &notes, &error), &error);
    for (size_t size = 0; size < file.size; size++) {
        sb_image image;
        if (sb_image_read_memory(path, (sb_blob){file.data, size}, &image, &notes, &error))
            assert_memory_equal(image.pixels, whole.pixels, sb_image_bytes(&whole));
        else
            assert_non_null(strstr(error.message, path));
        free(image.pixels);
    }
    free(whole.pixels);
}

static void files_cut_anywhere_are_refused(void **state)
{
    (void)state;
    uint8_t pixels[12 * 24 * 4];
    uint64_t seed = 4;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 == 3 ? 255 : (uint8_t)test_random(&seed);
    const sb_image image = image_of(codes, 24, 12, pixels);
    static const char *const extensions[] = {"png", "jpg", "hdr", "exr"};
    for (size_t i = 0; i < SB_COUNT(extensions); i++) {
        char path[64];
        snprintf(path, sizeof path, P_tmpdir "/skybridge-%d.%s", getpid(), extensions[i]);
        sb_blob file;
        sb_error error;
        assert_ok(sb_image_write(path, &image, NULL, &error) && sb_file_map(path, &file, &error),
                  &error);
        unlink(path);
        assert_no_prefix_is_misread(path, file);
        sb_file_unmap(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_survives_linear_light),
        cmocka_unit_test(bad_values_take_the_value_beside_them),
        cmocka_unit_test(preparing_keeps_a_sun_past_half_range),
        cmocka_unit_test(preparing_shrinks_and_flattens_in_linear_light),
        cmocka_unit_test(shrinking_by_any_ratio_keeps_the_light),
        cmocka_unit_test(files_cut_anywhere_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
