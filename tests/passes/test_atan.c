// The bound that shaders/atan.h states, proved by trying every float.
#include <math.h>
#include <string.h>

#include "tests/test.h"

#define SB_FUNCTION static
#define abs fabsf
#define fma fmaf
#define max fmaxf
#define min fminf
#include "shaders/atan.h"

static void every_float_up_to_one_is_within_the_bound(void **state)
{
    (void)state;
    // The function is odd. Below 2^-24, it and the arctangent both lie within 0 to 1e-8.
    double worst = 0;
    for (uint32_t bits = (127U - 24) << 23; bits <= 127U << 23; bits++) {
        float x;
        memcpy(&x, &bits, sizeof x);
        worst = fmax(worst, fabs(atan_unit_turns(x) - atan((double)x) / (2 * SB_PI)));
    }
    print_message("largest error: %.3g turns\n", worst);
    assert_true(worst < 6e-8);
}

static void every_octant_is_unfolded(void **state)
{
    (void)state;
    for (int i = -499; i <= 500; i++) {
        const double angle = 2 * SB_PI * i / 1000;
        const float turns = atan2_turns((float)(3 * sin(angle)), (float)(3 * cos(angle)));
        assert_true(fabs(turns - i / 1000.0) < 1e-7);
    }
    assert_true(atan2_turns(0, 0) == 0 && atan2_turns(-0.0F, -0.0F) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_float_up_to_one_is_within_the_bound),
        cmocka_unit_test(every_octant_is_unfolded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
