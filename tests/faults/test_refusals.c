// Each allocation, creation, export, import and submission fails in turn. Every time the error
// names the cause, or the engine goes on without that path, and nothing is left behind.
#include <string.h>

#include "passes/known_answer.h"
#include "tests/faults/harness.h"

static sb_engine *engine;
static sb_path path;

// A run on each path refuses the calls that only it makes.
static unsigned kinds_for_path(void)
{
    const unsigned vulkan = 1U << LEDGER_HOST | 1U << LEDGER_VULKAN;
    const unsigned cuda = 1U << LEDGER_HOST | 1U << LEDGER_HANDLE | 1U << LEDGER_CUDA;
    if (standin_enabled)
        return vulkan | cuda;
    return path == SB_PATH_GLSL ? vulkan : path == SB_PATH_CUDA ? cuda : 1U << LEDGER_INLINE;
}

static bool names_the_refusal(const sb_error *error)
{
    const bool on_host = strcmp(ledger.refused + 1, "alloc") == 0; // calloc or malloc
    const char *cause = on_host ? "out of memory" : ledger.refused;
    return strstr(error->message, cause) && !strchr(error->message, '\n');
}

// Runs `attempt` with its first call refused, then its second, until none is left to refuse.
static void refuse_each_call(unsigned kinds, bool (*attempt)(sb_error *error))
{
    // Drivers open files and keep them when first used.
    sb_error error;
    assert_ok(attempt(&error), &error);
    const holdings before = harness_holdings();

    long nth = 0;
    for (bool refused = true; refused;) {
        ledger_refuse_call(kinds, ++nth);
        error = (sb_error){0};
        const bool ok = attempt(&error);
        refused = ledger.refused;
        char when[128];
        snprintf(when, sizeof when, "refusing call %ld, %s", nth,
                 refused ? ledger.refused : "none");
        const bool as_expected = refused ? !ok && names_the_refusal(&error) : ok;
        ledger_refuse_call(0, 0);
        if (!as_expected)
            fail_msg("%s: %s", when, ok ? "no error" : error.message);
        harness_expect_holdings(&before, when);
    }
    const long gained = harness_holdings().descriptors - before.descriptors;
    print_message("%ld calls refused in turn; %+ld descriptors\n", nth - 1, gained);
    assert_true(nth > 1);
    assert_true(gained <= 0);
}

static bool draw_some_frames(sb_error *error)
{
    sb_runner runner;
    if (!rig_start_runner(&runner, engine, path, error)) {
        sb_runner_destroy(&runner);
        return false;
    }
    sb_graph *graph = runner.graph;
    sb_graph_set_timing(graph, SB_TIMING_BATCHES, NULL, NULL);
    scene s;
    const bool ok =
        scene_init(&s, graph, &(scene_desc){256, {16, SB_PIXEL_RGBA8, .copies = 2}}, error) &&
        scene_draw(&s, path, 3, error) && scene_draw(&s, SB_PATH_GLSL, 1, error) &&
        scene_finish(&s, error);
    scene_destroy(&s);
    assert_true(sb_runner_destroy(&runner));
    harness_expect_right(&s, path);
    return ok;
}

static void any_call_of_a_frame_may_fail(void **state)
{
    (void)state;
    refuse_each_call(kinds_for_path(), draw_some_frames);
}

static bool start_engine(sb_error *error)
{
    sb_engine *started = sb_engine_create(&(sb_engine_desc){.options.path = (int)path}, error);
    return sb_engine_destroy(started, started, error);
}

// The driver may refuse any part of its experimental extension. That must cost only the one path.
static bool start_inline_beside_glsl(sb_error *error)
{
    sb_engine *started =
        sb_engine_create(&(sb_engine_desc){.options.path = SB_ANY_PATH, .all_paths = true}, error);
    assert_ok(started, error);
    sb_engine_check_inline(started);
    assert_ok(sb_check_known_answer(started->graph, SB_PATH_GLSL, error), error);
    return sb_engine_destroy(started, sb_engine_require_path(started, SB_PATH_INLINE, error),
                             error);
}

static void any_call_of_the_start_may_fail(void **state)
{
    (void)state;
    // A real driver takes most of a second to start, and glsl's run covers the host's calls.
    const bool slow = path == SB_PATH_CUDA && !standin_enabled;
    refuse_each_call(kinds_for_path() & ~(slow ? 1U << LEDGER_HOST : 0),
                     path == SB_PATH_INLINE ? start_inline_beside_glsl : start_engine);
}

int main(int argc, char **argv)
{
    (void)argc;
    engine = harness_start(argv[1], true, &path);
    const struct CMUnitTest frames[] = {cmocka_unit_test(any_call_of_a_frame_may_fail)};
    const struct CMUnitTest start[] = {cmocka_unit_test(any_call_of_the_start_may_fail)};
    int failures = cmocka_run_group_tests(frames, NULL, NULL);
    // Real drivers start sooner while one engine keeps them loaded. The stand-in has one stream.
    if (standin_enabled) {
        failures = rig_stop(engine, failures);
        engine = NULL;
    }
    return rig_stop(engine, failures + cmocka_run_group_tests(start, NULL, NULL));
}
