// The parser of --keys.
#include <string.h>

#include "app/view/keys.h"
#include "tests/test.h"

static void presses_are_put_in_order(void **state)
{
    (void)state;
    sb_key_script script = {0};
    sb_error error;
    assert_ok(sb_key_script_add(&script, "30:Tab, 2:+ ,30:1", &error), &error);
    assert_ok(sb_key_script_add(&script, "2:PageDown", &error), &error);
    const sb_key_press expected[] = {
        {2, SB_KEY_BRIGHTER}, {2, SB_KEY_NEXT_FILE}, {30, SB_KEY_NEXT_PATH}, {30, SB_KEY_CUDA}};
    assert_int_equal(script.count, SB_COUNT(expected));
    assert_memory_equal(script.presses, expected, sizeof expected);
    free(script.presses);
}

static void every_key_has_a_name_of_its_own(void **state)
{
    (void)state;
    for (sb_key key = 0; key < SB_KEY_COUNT; key++) {
        char text[32];
        snprintf(text, sizeof text, "7:%s", sb_key_names[key]);
        sb_key_script script = {0};
        sb_error error;
        assert_ok(sb_key_script_add(&script, text, &error), &error);
        assert_int_equal(script.presses[0].key, key);
        free(script.presses);
    }
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    const char *const mistakes[] = {"",       "tab",       "3:",           ":tab",  "-1:tab",
                                    "1x:tab", "1:tab,",    "1:tab,,2:tab", "1:tba", "1:tab:2",
                                    "1.5:h",  "1:tab\xff", "99999999999:h"};
    for (size_t i = 0; i < SB_COUNT(mistakes); i++) {
        sb_key_script script = {0};
        sb_error error;
        assert_false(sb_key_script_add(&script, mistakes[i], &error));
        assert_int_equal(error.status, SB_ERROR_USAGE);
        free(script.presses);
    }
}

// A good script with up to three bytes changed or the end cut off. Returns how many it changed.
static uint32_t make_script(uint64_t *seed, char text[256], size_t *count)
{
    size_t length = 0;
    *count = 1 + test_random_below(seed, 8);
    for (size_t i = 0; i < *count; i++)
        length += (size_t)snprintf(text + length, 256 - length, "%s%u:%s", i ? "," : "",
                                   test_random_below(seed, 1000),
                                   sb_key_names[test_random_below(seed, SB_KEY_COUNT)]);
    const uint32_t changes = test_random_below(seed, 4);
    static const unsigned char likely[] = ",: 9-";
    for (uint32_t i = 0; i < changes; i++)
        ((unsigned char *)text)[test_random_below(seed, (uint32_t)length)] =
            test_random_below(seed, 2) ? (unsigned char)test_random(seed)
                                       : likely[test_random_below(seed, sizeof likely)];
    return changes;
}

static void mutated_scripts_parse_or_are_refused(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 50000; round++) {
        char text[256];
        size_t count;
        const bool intact = make_script(&seed, text, &count) == 0;
        char *exact = strdup(text); // so that a sanitiser sees any read past its end
        sb_key_script script = {0};
        sb_error error;
        if (sb_key_script_add(&script, exact, &error)) {
            assert_true(!intact || script.count == count);
            for (size_t i = 0; i < script.count; i++) {
                assert_true(script.presses[i].key < SB_KEY_COUNT);
                assert_true(i == 0 || script.presses[i - 1].frame <= script.presses[i].frame);
            }
        } else {
            assert_false(intact);
            assert_int_equal(error.status, SB_ERROR_USAGE);
        }
        free(script.presses);
        free(exact);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presses_are_put_in_order),
        cmocka_unit_test(every_key_has_a_name_of_its_own),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(mutated_scripts_parse_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
