#include "tests/test.h"

#include <math.h>
#include <string.h>

#include "image/gpano.h"

#define OPEN "<x xmlns:GPano='http://ns.google.com/photos/1.0/panorama/'"

static const char attributes[] =
    OPEN " GPano:CroppedAreaImageWidthPixels='4542' GPano:CroppedAreaImageHeightPixels=\"1545\""
         " GPano:FullPanoWidthPixels='4542' GPano:FullPanoHeightPixels='2271'"
         " GPano:CroppedAreaLeftPixels='0' GPano:CroppedAreaTopPixels='347'/>";

static const char elements[] =
    "<?xpacket begin='\xEF\xBB\xBF'?>\r\n<x "
    "xmlns:g='http://ns.google.com/photos/1.0/panorama/'>\r\n"
    "<g:CroppedAreaImageWidthPixels>4542</g:CroppedAreaImageWidthPixels>"
    "<g:CroppedAreaImageHeightPixels>\r\n  1545\r\n</g:CroppedAreaImageHeightPixels>"
    "<g:FullPanoWidthPixels>4542.0</g:FullPanoWidthPixels>"
    "<g:FullPanoHeightPixels>2271</g:FullPanoHeightPixels>"
    "<g:CroppedAreaTopPixels>347</g:CroppedAreaTopPixels></x>\0\0padding";

static void assert_placed(sb_blob xmp, uint32_t width, uint32_t height, sb_placement expected)
{
    sb_gpano tags;
    sb_placement placement = {0};
    assert_true(sb_gpano_parse(xmp, &tags));
    assert_true(sb_gpano_place(&tags, width, height, &placement));
    assert_memory_equal(&placement, &expected, sizeof expected);
}

static void both_forms_place_a_photo_sphere(void **state)
{
    (void)state;
    assert_placed(SB_BLOB(attributes), 4542, 1545, (sb_placement){4542, 2271, 0, 347});
    assert_placed(SB_BLOB(elements), 4542, 1545, (sb_placement){4542, 2271, 0, 347});
}

static void stale_tags_are_scaled(void **state)
{
    (void)state;
    assert_placed(SB_BLOB(attributes), 2000, 680, (sb_placement){2000, 1000, 0, 153});
}

static void missing_tags_centre_the_picture(void **state)
{
    (void)state;
    static const char xmp[] = OPEN " GPano:FullPanoWidthPixels='400'/>";
    assert_placed(SB_BLOB(xmp), 100, 50, (sb_placement){400, 200, 150, 75});
}

static void a_negative_left_edge_wraps(void **state)
{
    (void)state;
    static const char xmp[] =
        OPEN " GPano:FullPanoWidthPixels='400' GPano:CroppedAreaLeftPixels='-30'/>";
    assert_placed(SB_BLOB(xmp), 100, 50, (sb_placement){400, 200, 370, 75});
}

static void tags_that_cannot_fit_are_refused(void **state)
{
    (void)state;
    static const char *const cases[] = {
        OPEN " GPano:FullPanoWidthPixels='50'/>",
        OPEN " GPano:FullPanoWidthPixels='400px'/>",
        OPEN " GPano:FullPanoWidthPixels='nan'/>",
        OPEN " GPano:FullPanoWidthPixels='400' GPano:CroppedAreaTopPixels='190'/>",
        OPEN " GPano:FullPanoWidthPixels='400' GPano:CroppedAreaImageHeightPixels='90'/>",
        OPEN " GPano:CroppedAreaTopPixels='10'/>",
    };
    for (size_t i = 0; i < SB_COUNT(cases); i++) {
        sb_gpano tags;
        assert_true(sb_gpano_parse((sb_blob){cases[i], strlen(cases[i])}, &tags));
        assert_false(sb_gpano_place(&tags, 100, 50, &(sb_placement){0}));
    }
}

static void other_namespaces_are_not_gpano(void **state)
{
    (void)state;
    static const char xmp[] = "<x xmlns:GPano='other' GPano:FullPanoWidthPixels='400'/>";
    assert_false(sb_gpano_parse(SB_BLOB(xmp), &(sb_gpano){0}));
    assert_false(sb_gpano_parse((sb_blob){0}, &(sb_gpano){0}));
}

// Placing moves rows without further checks, so whatever is accepted has to fit.
static bool assert_fits_if_placed(const sb_gpano *tags, uint32_t width, uint32_t height)
{
    sb_placement placement;
    if (!sb_gpano_place(tags, width, height, &placement))
        return false;
    assert_true(placement.full_width >= width && placement.left < placement.full_width);
    assert_true((uint64_t)placement.top + height <= placement.full_height);
    return true;
}

static void fuzz_packets(void **state)
{
    (void)state;
    static const char alphabet[] = "0123456789999-.e<>/'\"&; \n\xFF";
    uint64_t seed = 1;
    unsigned placed = 0;
    for (int round = 0; round < 20000; round++) {
        const sb_blob sample = round % 2 ? SB_BLOB(attributes) : SB_BLOB(elements);
        char xmp[sizeof attributes + sizeof elements];
        memcpy(xmp, sample.data, sample.size);
        for (uint32_t edits = 1 + test_random_below(&seed, 3); edits > 0; edits--)
            xmp[test_random(&seed) % sample.size] = alphabet[test_random(&seed) % sizeof alphabet];
        const size_t size = round % 7 ? sample.size : test_random(&seed) % sample.size;
        sb_gpano tags;
        if (sb_gpano_parse((sb_blob){xmp, size}, &tags))
            placed += assert_fits_if_placed(&tags, 4542, 1545);
    }
    assert_true(placed > 100);
}

static void fuzz_numbers(void **state)
{
    (void)state;
    const double values[] = {NAN, INFINITY, -1e300, -2, -1, 0, 1e-300, 0.5, 1, 2, 3, 100, 2e9, 5e9};
    uint64_t seed = 2;
    unsigned placed = 0;
    for (int round = 0; round < 500000; round++) {
        double tag[6];
        for (size_t i = 0; i < SB_COUNT(tag); i++)
            tag[i] = values[test_random(&seed) % SB_COUNT(values)];
        const sb_gpano tags = {tag[0], tag[1], tag[2], tag[3], tag[4], tag[5]};
        const uint32_t width = 1U << test_random_below(&seed, 15);
        placed += assert_fits_if_placed(&tags, width, 1U << test_random_below(&seed, 15));
    }
    assert_true(placed > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_place_a_photo_sphere),
        cmocka_unit_test(stale_tags_are_scaled),
        cmocka_unit_test(missing_tags_centre_the_picture),
        cmocka_unit_test(a_negative_left_edge_wraps),
        cmocka_unit_test(tags_that_cannot_fit_are_refused),
        cmocka_unit_test(other_namespaces_are_not_gpano),
        cmocka_unit_test(fuzz_packets),
        cmocka_unit_test(fuzz_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
