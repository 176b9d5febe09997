// CUDA fails with frames in flight. The graph says why, no wrong frame is passed as right, and the
// engine goes on with glsl. A fault lasts for the process, so each has a run of its own:
//
//     test_cuda_faults cuda.kernel     cuda or standin; kernel, signals or one-signal
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "tests/faults/harness.h"
#include "tests/faults/sabotage.h"

#ifdef _WIN32
#define alarm(seconds) (void)0 // which leaves ctest's time limit
#endif

static sb_engine *engine;
static sabotage_kind fault;

static void the_engine_goes_on_with_glsl(void **state)
{
    (void)state;
    // With one cube, a lost signal stops both APIs. With more, the next one could make up for it.
    const scene_desc desc = {512, {64, SB_PIXEL_RGBA8}};
    scene s;
    sb_error cause = {0}, error;
    assert_ok(scene_init(&s, engine->graph, &desc, &error) &&
                  scene_draw(&s, SB_PATH_CUDA, 20, &error),
              &error);

    alarm(10); // a hang ends the test
    const int64_t begin_ns = sb_clock_ns();
    sabotage_set(fault, 10);
    const bool survived = scene_draw(&s, SB_PATH_CUDA, 40, &cause) && scene_finish(&s, &cause);
    print_message("after %.2f s and %u frames: %s\n", (double)(sb_clock_ns() - begin_ns) / 1e9,
                  s.drawn, cause.message);
    fflush(stdout);
    scene_destroy(&s);
    assert_false(survived);
    assert_int_equal(cause.status, SB_ERROR_CUDA);
    assert_non_null(
        strstr(cause.message, fault == SABOTAGE_KERNEL ? "a kernel faulted" : "never came"));
    harness_expect_right(&s, SB_PATH_CUDA);

    assert_ok(sb_engine_drop_cuda(engine, &cause, &error), &error);
    assert_int_equal(engine->paths[SB_PATH_CUDA].state, SB_PATH_UNAVAILABLE);
    const bool ok = scene_init(&s, engine->graph, &desc, &error) &&
                    scene_draw(&s, SB_PATH_GLSL, 20, &error) && scene_finish(&s, &error);
    scene_destroy(&s);
    assert_ok(ok, &error);
    alarm(0);
    print_message("after %.2f s: %u glsl frames, %u wrong; %ld CUDA objects left\n",
                  (double)(sb_clock_ns() - begin_ns) / 1e9, s.checked, s.wrong,
                  (long)ledger.alive[LEDGER_CUDA]);
    harness_expect_right(&s, SB_PATH_GLSL);
    assert_int_equal(ledger.alive[LEDGER_CUDA], 0);
}

int main(int argc, char **argv)
{
    char *dot = argc > 1 ? strchr(argv[1], '.') : NULL;
    int index;
    sb_error error;
    if (!dot || !sb_parse_choice(dot + 1, sabotage_names, &index, &error))
        return EXIT_FAILURE;
    fault = (sabotage_kind)index;
    *dot = 0;
    sb_path path;
    engine = harness_start(argv[1], true, &path);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_engine_goes_on_with_glsl)};
    return rig_stop(engine, cmocka_run_group_tests(tests, NULL, NULL));
}
