// The costs that the HUD shows, from made-up timestamps.
#include "app/view/stats.h"
#include "tests/test.h"

static const int64_t host_ahead_us = 987654321; // of the GPU's clock

static sb_stats stats;

static int reset(void **state)
{
    (void)state;
    stats = (sb_stats){0};
    return 0;
}

// A fill of 40 us, a skybox of 100 us and a copy of 300 us, which start at these times. The
// host has submitted them by `submitted_us`, and hears of their end `unheard_us` after it.
static void add_hosted_frame(sb_path path, bool queued, int64_t fill_us, int64_t skybox_us,
                             int64_t submitted_us, int64_t unheard_us)
{
    const uint64_t frame = stats.timed_frames + 1, value = path == SB_PATH_CUDA ? frame : 0;
    const int64_t fill_ns = fill_us * 1000, skybox_ns = skybox_us * 1000;
    const sb_frame_timing timing = {
        .frame = frame,
        .host_end_ns = (host_ahead_us + submitted_us) * 1000,
        .passes =
            (sb_timed_pass[]){
                {"cubemap", value ? SB_CUDA : SB_VULKAN, false, value ? value - 1 : 0, value,
                 fill_ns, fill_ns + 40000},
                {"skybox", SB_VULKAN, false, value, 0, skybox_ns, skybox_ns + 100000},
                {"present", SB_VULKAN, true, 0, frame, skybox_ns + 100000, skybox_ns + 400000}},
        .pass_count = 3,
    };
    stats.notes[frame % SB_RECENT_FRAMES] =
        (sb_frame_note){frame, path, queued, (double)frame / 60, stats.workload};
    sb_stats_add_timing(&stats, &timing, (host_ahead_us + skybox_us + 400 + unheard_us) * 1000);
}

static void add_frame(sb_path path, bool queued, int64_t fill_us, int64_t skybox_us)
{
    add_hosted_frame(path, queued, fill_us, skybox_us, fill_us, 0);
}

static int cost_us(sb_path path)
{
    const sb_path_costs *costs = &stats.paths[path];
    return (int)(sb_path_costs_mean(costs, costs->frame_us, SB_COST_SAMPLES) + 0.5);
}

static void vsync_does_not_hide_a_hand_off(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 10; i++)
        add_frame(SB_PATH_GLSL, false, i * 16667, i * 16667 + 40);
    for (int64_t i = 10; i < 20; i++)
        add_frame(SB_PATH_CUDA, false, i * 16667, i * 16667 + 40 + 160);
    assert_int_equal(cost_us(SB_PATH_GLSL), 140);
    assert_int_equal(cost_us(SB_PATH_CUDA), 300);

    assert_int_equal((int)(sb_stats_frames_a_second(&stats) + 0.5), 60);
    assert_int_equal(stats.plot[0].path, SB_PATH_GLSL);
    assert_int_equal(stats.plot[stats.plot_count - 1].path, SB_PATH_CUDA);
    assert_int_equal(stats.plot[stats.plot_count - 1].frame_us, 300);
}

// The host takes a millisecond over the Vulkan passes, and is often late to hear of their end.
static void a_slow_host_is_not_a_hand_off(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 100; i++)
        add_hosted_frame(SB_PATH_CUDA, false, i * 16667, i * 16667 + 1000 + 160, i * 16667 + 1000,
                         i % 5 * 700);
    assert_int_equal(cost_us(SB_PATH_CUDA), 300);
}

// With a ring, the fill runs during the frame before, and the wait for the host begins after that.
static void a_slow_host_is_not_a_ring_s_cost(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 100; i++)
        add_hosted_frame(SB_PATH_CUDA, false, i * 1000, i * 1000 + 900, i * 1000 + 880, 0);
    assert_int_equal(cost_us(SB_PATH_CUDA), 120);
}

static void a_full_queue_counts_both_hand_offs(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 10; i++)
        add_frame(SB_PATH_CUDA, true, i * 760, i * 760 + 200);
    assert_int_equal(cost_us(SB_PATH_CUDA), 460);

    const sb_frame_timing *newest = sb_stats_recent(&stats, 0);
    assert_ptr_equal(sb_stats_find_signal(&stats, &newest->passes[1]), &newest->passes[0]);
    assert_ptr_equal(sb_stats_find_signal(&stats, &newest->passes[0]),
                     &sb_stats_recent(&stats, 1)->passes[2]);
    assert_null(sb_stats_find_signal(&stats, &newest->passes[2]));
}

// Two fills, a hand-off, two skyboxes and another hand-off: 1200 us, of which 600 are copies.
static void a_ring_shares_its_hand_offs(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 80; i++)
        add_frame(SB_PATH_CUDA, true, i / 2 * 1200 + i % 2 * 40, i / 2 * 1200 + 240 + i % 2 * 400);
    assert_int_equal((int)sb_stats_frames_a_second(&stats), 1666);
    assert_int_equal(cost_us(SB_PATH_CUDA), 300);
    assert_int_equal(stats.plot[stats.plot_count - 1].frame_us, 300);
}

static void a_new_workload_starts_afresh(void **state)
{
    (void)state;
    for (int64_t i = 0; i < 10; i++)
        add_frame(SB_PATH_GLSL, false, i * 16667, i * 16667 + 1000);
    sb_stats_change_workload(&stats);
    add_frame(SB_PATH_GLSL, false, 200000, 290000); // it compiles a pipeline
    add_frame(SB_PATH_GLSL, false, 300000, 300040);
    assert_int_equal(cost_us(SB_PATH_GLSL), 140);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(vsync_does_not_hide_a_hand_off, reset),
        cmocka_unit_test_setup(a_slow_host_is_not_a_hand_off, reset),
        cmocka_unit_test_setup(a_slow_host_is_not_a_ring_s_cost, reset),
        cmocka_unit_test_setup(a_full_queue_counts_both_hand_offs, reset),
        cmocka_unit_test_setup(a_ring_shares_its_hand_offs, reset),
        cmocka_unit_test_setup(a_new_workload_starts_afresh, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
