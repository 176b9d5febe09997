#include "tests/test.h"

#include <stdio.h>
#include <string.h>

#include "image/pattern.h"

static void assert_expands(const char *pattern, const char *input, const char *expected)
{
    sb_error error;
    const sb_pattern_field fields[] = {{"{face}", "px"}, {"{view}", NULL}, {0}};
    char *path = sb_pattern_expand(pattern, input, fields, &error);
    assert_ok(path, &error);
    assert_string_equal(path, expected);
    free(path);
}

static void fields_are_replaced(void **state)
{
    (void)state;
    assert_expands("{view}{face}.png", "sky.png", "{view}px.png");
    assert_expands("{name}/{face}_{name}.png", "in.d/sky.v2.JPG", "sky.v2/px_sky.v2.png");
    assert_expands("{name}.png", "in.d/sky", "sky.png");
    assert_expands("{name}/a.png", "...jpg", "...jpg/a.png");
}

static void all_else_is_text(void **state)
{
    (void)state;
    assert_expands("{x} %s %n {name {{face}}.png", "a.jpg", "{x} %s %n {name {px}.png");
    assert_expands("{name}.png", "{face}{name}%d.jpg", "{face}{name}%d.png");
}

// Patterns are built from pieces whose expansions are known, and no two of which join into a field.
static void fuzz_patterns(void **state)
{
    (void)state;
    static const char *const pieces[][2] = {
        {"{name}", "{face}%s"}, {"{face}", "px"},         {"{", "{"},   {"}", "}"},
        {"{nam", "{nam"},       {"ace}", "ace}"},         {"%n", "%n"}, {"/", "/"},
        {"\xFF", "\xFF"},       {"\xC3\xA9", "\xC3\xA9"},
    };
    uint64_t seed = 3;
    for (int round = 0; round < 20000; round++) {
        char texts[2][256] = {"", ""};
        bool has[SB_COUNT(pieces)] = {0};
        for (uint32_t count = test_random_below(&seed, 20); count > 0; count--) {
            const size_t piece = test_random(&seed) % SB_COUNT(pieces);
            has[piece] = true;
            for (int side = 0; side < 2; side++) {
                const size_t used = strlen(texts[side]);
                snprintf(texts[side] + used, sizeof texts[side] - used, "%s", pieces[piece][side]);
            }
        }
        assert_expands(texts[0], "folder/{face}%s.jpg", texts[1]);
        assert_int_equal(sb_pattern_has_name(texts[0]), has[0]);
        assert_int_equal(sb_pattern_has_face(texts[0]), has[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_are_replaced),
        cmocka_unit_test(all_else_is_text),
        cmocka_unit_test(fuzz_patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
