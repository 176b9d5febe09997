// The arithmetic between what bench measures and what it reports.
#include <math.h>
#include <string.h>

#include "app/bench/bench.h"
#include "tests/test.h"

static sb_stat measured(double median_us)
{
    return (sb_stat){.median = median_us, .count = 7};
}

static sb_bench_results made_up_results(void)
{
    sb_bench_results r = {.device = "<GPU> & co", .main_size = 2048, .fill_count = 3};
    r.fills[0] = (sb_fill_result){1024, SB_PIXEL_RGBA8, measured(1)};
    r.fills[1] = (sb_fill_result){2048, SB_PIXEL_RGBA8, measured(50),
                                  .fill = {{measured(80), measured(100)}, {measured(88)}}};
    r.fills[2] = (sb_fill_result){2048, SB_PIXEL_RGBA16F, measured(100),
                                  .fill = {{measured(110), measured(120)}, {measured(110)}}};
    r.two_switches = measured(240);
    const double frames_us[] = {250, 255, 550, 400, 325, 700, 150, 460};
    const double fills_us[] = {90, 80, 80, 80, 80, 80, 0, 3};
    for (int p = 0; p < SB_PACING_COUNT; p++)
        for (int v = 0; v < SB_VARIANT_COUNT; v++)
            r.frames[p][v] = (sb_frame_result){measured(frames_us[v] + p * v * 10),
                                               .fill = measured(fills_us[v])};
    return r;
}

static void an_outlier_moves_neither_median_nor_spread(void **state)
{
    (void)state;
    double values[] = {12, 1000, 10, 14, 8};
    const sb_stat stat = sb_stat_of(values, 5);
    assert_true(stat.median == 12 && stat.spread == 2 && stat.count == 5);
    assert_true(sb_percentile(values, 5, 100) == 1000 && sb_percentile(values, 2, 50) == 9);
}

static void overhead_splits_into_kernels_and_handoff(void **state)
{
    (void)state;
    const sb_bench_results r = made_up_results();
    const sb_overhead cuda = sb_bench_overhead(&r, SB_PACING_QUEUE_FULL, SB_VARIANT_CUDA_1);
    assert_true(cuda.known && cuda.total == 300 && cuda.kernels == -10 && cuda.handoff == 310);
    assert_true(sb_bench_overhead(&r, SB_PACING_QUEUE_FULL, SB_VARIANT_EMPTY_KERNEL).handoff ==
                307);
    assert_false(sb_bench_overhead(&r, SB_PACING_QUEUE_FULL, SB_VARIANT_GLSL).known);
}

static void ratios_come_from_the_main_size(void **state)
{
    (void)state;
    sb_bench_results r = made_up_results();
    const double expected[SB_RATIO_COUNT] = {1.1, 1.6, 1.2, 2, 1.1, 1.02, 0.25, 1.25};
    sb_ratio ratios[SB_RATIO_COUNT];
    sb_bench_ratios(&r, ratios);
    for (size_t i = 0; i < SB_RATIO_COUNT; i++)
        assert_true(fabs(ratios[i].value - expected[i]) < 1e-12);

    r = (sb_bench_results){0};
    sb_bench_ratios(&r, ratios);
    for (size_t i = 0; i < SB_RATIO_COUNT; i++)
        assert_true(isnan(ratios[i].value));
}

static void the_advice_says_when_a_ring_helps(void **state)
{
    (void)state;
    const sb_bench_results r = made_up_results();
    char advice[512];
    sb_bench_advice(&r, advice, sizeof advice);
    assert_non_null(strstr(advice, "adds 300 µs"));
    assert_non_null(strstr(advice, "75 with three cubes while the queue stays full"));
    assert_non_null(strstr(advice, "(115 one frame at a time, 155 in mid-frame)"));
}

static void the_chart_keeps_a_device_name_as_text(void **state)
{
    (void)state;
    const sb_bench_results r = made_up_results();
    char *svg;
    size_t size;
    FILE *stream = open_memstream(&svg, &size);
    sb_bench_write_svg(&r, stream);
    fclose(stream);
    assert_non_null(strstr(svg, "&#60;GPU&#62; &#38; co"));
    assert_non_null(strstr(svg, ">+300<"));
    free(svg);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outlier_moves_neither_median_nor_spread),
        cmocka_unit_test(overhead_splits_into_kernels_and_handoff),
        cmocka_unit_test(ratios_come_from_the_main_size),
        cmocka_unit_test(the_advice_says_when_a_ring_helps),
        cmocka_unit_test(the_chart_keeps_a_device_name_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
