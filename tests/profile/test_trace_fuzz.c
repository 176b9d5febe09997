// Seeded fuzzing of the trace reader and of all that follows it. Run it under the sanitizers.
#include <string.h>

#include "profile/readers.h"
#include "profile/timeline.h"
#include "profile/usage.h"
#include "tests/test.h"

enum {
    ROUNDS = 20000,
    ROOM = 2048
};

static const char clean[] =
    "{\"other\":[1,{\"a\":null},true],\"traceEvents\":[\n"
    "{\"ph\":\"M\",\"name\":\"thread_name\",\"tid\":7,\"args\":{\"name\":\"m\\u00e9\\n\"}},\n"
    "{\"ph\":\"X\",\"cat\":\"range\",\"tid\":7,\"name\":\"frame\",\"ts\":0,\"dur\":900},\n"
    "{\"ph\":\"X\",\"cat\":\"range\",\"tid\":7,\"name\":\"skybox\",\"ts\":1,\"dur\":2},\n"
    "{\"ph\":\"X\",\"cat\":\"call\",\"tid\":7,\"name\":\"vkQueueSubmit2\",\"ts\":4,\"dur\":9},\n"
    "{\"ph\":\"X\",\"cat\":\"call\",\"tid\":7,\"name\":\"vkWaitSemaphores\",\"ts\":14,\"dur\":99},"
    "\n"
    "{\"ph\":\"X\",\"cat\":\"cuda,copy\",\"name\":\"upload\",\"ts\":5,\"dur\":20},\n"
    "{\"ph\":\"X\",\"cat\":\"cuda\",\"name\":\"\\ud83d\\ude00\",\"ts\":20.125,\"dur\":8e1},\n"
    "{\"ph\":\"X\",\"cat\":\"vulkan\",\"name\":\"skybox\",\"ts\":260,\"dur\":160.5},\n"
    "{\"ph\":\"s\",\"cat\":\"handoff\",\"id\":1,\"ts\":100}\n]}\n";

// Mostly near a digit, since a trace that still parses goes furthest.
static size_t mutate(char *text, size_t size, uint64_t *seed)
{
    static const char *const pieces[] = {
        "",  "0", "9", "00000", "e13", "e-9", "e999", "-",       ".",    "\"",   "\\",
        "[", "{", "]", "}",     ",",   ":",   "\\u",  "\\ud800", "null", "\xff", "500000000000000"};
    const char *piece = pieces[test_random_below(seed, SB_COUNT(pieces))];
    size_t at = test_random_below(seed, (uint32_t)size + 1);
    if (test_random_below(seed, 3))
        while (at < size && (text[at] < '0' || text[at] > '9'))
            at++;
    const size_t wanted = test_random_below(seed, 50) ? test_random_below(seed, 2) : size;
    const size_t removed = SB_MIN(wanted, size - at), added = strlen(piece);
    memmove(text + at + added, text + at + removed, size - at - removed);
    for (size_t i = 0; i < added; i++)
        text[at + i] = piece[i];
    return size + added - removed;
}

static void check_time_adds_up(const sb_capture *capture)
{
    sb_error error;
    const sb_capture_gpu *gpu = capture->gpus.items;
    sb_summary summary;
    sb_timeline timeline;
    assert_ok(sb_summarise(capture, gpu, capture->work_period, false, &summary, &error), &error);
    assert_ok(sb_timeline_make(capture, gpu, capture->work_period, 50, &timeline, &error), &error);

    const sb_usage usage = summary.whole.usage;
    int64_t explained_ns = 0;
    for (size_t i = 0; i < summary.gaps->pattern_count; i++)
        explained_ns += summary.gaps->patterns[i].all.total_ns;
    assert_int_equal(usage.busy_ns + usage.idle_ns, usage.window_ns);
    assert_int_equal(explained_ns + usage.compute_ns, usage.window_ns);
    for (size_t i = 0; i < timeline.rows.count; i++)
        assert_in_range(timeline.rows.items[i].covered_ns, 1, usage.window_ns);

    sb_timeline_free(&timeline);
    sb_summary_free(&summary);
}

static bool try_to_read(const char *text, size_t size)
{
    sb_error error = {0};
    char *exact = sb_allocate(size, 1, &error); // so that reading past the end is caught
    sb_capture *capture = sb_allocate(1, sizeof *capture, &error);
    assert_ok(exact && capture, &error);
    memcpy(exact, text, size);
    const bool ok = sb_read_trace(capture, (sb_blob){exact, size}, &error) &&
                    sb_capture_finish(capture, &error);
    if (ok)
        check_time_adds_up(capture);
    else
        assert_true(error.status == SB_ERROR_BAD_DATA || error.status == SB_ERROR_UNSUPPORTED);
    sb_capture_destroy(capture);
    free(exact);
    return ok;
}

static void no_trace_that_is_cut_short_is_accepted(void **state)
{
    (void)state;
    const size_t whole = strlen(clean) - 1;
    for (size_t size = 0; size <= whole; size++)
        assert_int_equal(try_to_read(clean, size), size == whole);
}

static void mutants_are_refused_or_add_up(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char text[ROOM];
        size_t size = strlen(clean);
        memcpy(text, clean, sizeof clean);
        for (uint32_t left = 1 + test_random_below(&seed, 4); left > 0; left--)
            size = mutate(text, size, &seed);
        accepted += try_to_read(text, size);
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_trace_that_is_cut_short_is_accepted),
        cmocka_unit_test(mutants_are_refused_or_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
