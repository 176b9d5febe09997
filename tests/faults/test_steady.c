// Once each path has been used, frames make nothing: no memory of ours, no Vulkan or CUDA object.
#include "tests/faults/harness.h"

static sb_engine *engine;
static sb_path path;

// Twelve frames pair each of three cubes with each of four frame slots. The thirteenth moves each
// switch, and the extra submission that it can need, to another slot.
static bool switch_paths(scene *s, sb_error *error)
{
    bool ok = scene_draw(s, path, 12, error);
    for (int i = 0; ok && i < SB_FRAME_SLOTS; i++)
        ok = scene_draw(s, SB_PATH_GLSL, 12, error) && scene_draw(s, path, 13, error);
    return ok;
}

static void check_steady_frames(uint32_t cubes, sb_timing_level timing)
{
    scene s;
    sb_error error;
    sb_graph_set_timing(engine->graph, timing, NULL, NULL);
    const scene_desc desc = {512, {16, SB_PIXEL_RGBA8, .copies = cubes}};
    const long made_at_first = ledger.made;
    // One switch there and back, lasting until every slot and every cube has had both paths.
    bool ok = scene_init(&s, engine->graph, &desc, &error) && scene_draw(&s, path, 12, &error) &&
              scene_draw(&s, SB_PATH_GLSL, 12, &error) && scene_draw(&s, path, 12, &error);

    const long made_before = ledger.made;
    ok = ok && switch_paths(&s, &error);
    const long submissions = ledger.submissions, launches = ledger.launches;
    ok = ok && scene_draw(&s, path, 100, &error) && scene_finish(&s, &error);
    const long made = ledger.made - made_before;
    scene_destroy(&s);

    assert_ok(ok, &error);
    print_message("%u cubes, timing %d: %ld things made to start, %ld after (the last by %s)\n",
                  cubes, timing, made_before - made_at_first, made, ledger.last_maker);
    assert_true(made_before > made_at_first);
    assert_int_equal(made, 0);
    assert_int_equal(ledger.submissions - submissions, 100);
    assert_int_equal(ledger.launches - launches, path == SB_PATH_CUDA ? 100 : 0);
    harness_expect_right(&s, path);
}

static void steady_frames_and_switches_make_nothing(void **state)
{
    (void)state;
    for (uint32_t cubes = 1; cubes <= 3; cubes++)
        check_steady_frames(cubes, SB_TIMING_OFF);
}

static void nor_do_they_when_timed(void **state)
{
    (void)state;
    check_steady_frames(2, SB_TIMING_PASSES);
}

int main(int argc, char **argv)
{
    (void)argc;
    engine = harness_start(argv[1], false, &path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_frames_and_switches_make_nothing),
        cmocka_unit_test(nor_do_they_when_timed),
    };
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
