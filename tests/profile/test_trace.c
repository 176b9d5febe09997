// The trace as another program reads it: here, cJSON.
#include <cjson/cJSON.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/thread.h"
#include "profile/trace.h"
#include "tests/test.h"

static const char path[] = "test_trace.json";

static sb_trace *create(void)
{
    sb_error error;
    sb_trace *trace = sb_trace_create(path, &error);
    assert_ok(trace, &error);
    return trace;
}

static cJSON *write_and_parse(sb_trace *trace)
{
    sb_error error;
    sb_blob file;
    assert_ok(sb_trace_write(trace, &error), &error);
    sb_trace_destroy(trace);
    assert_ok(sb_file_map(path, &file, &error), &error);
    cJSON *json = cJSON_ParseWithLength(file.data, file.size);
    assert_non_null(json);
    sb_file_unmap(&file);
    unlink(path);
    return json;
}

static const cJSON *find(const cJSON *json, const char *key, const char *value)
{
    const cJSON *events = cJSON_GetObjectItem(json, "traceEvents");
    for (const cJSON *event = events->child; event; event = event->next) {
        const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(event, key));
        if (text && strcmp(text, value) == 0)
            return event;
    }
    fail_msg("no event has the %s %s", key, value);
    return NULL;
}

static double number(const cJSON *event, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(event, key));
}

static int64_t begin_ns(const cJSON *event)
{
    return llround(number(event, "ts") * 1000);
}

static int64_t end_ns(const cJSON *event)
{
    return begin_ns(event) + llround(number(event, "dur") * 1000);
}

static void ranges_nest_and_open_ones_end_with_the_trace(void **state)
{
    (void)state;
    sb_trace *trace = create();
    sb_range_end(trace);
    sb_range_begin(trace, "left open");
    sb_range_begin(trace, "frame");
    sb_trace_add_call(trace, "vkQueueSubmit2", sb_clock_ns());
    sb_range_end(trace);
    cJSON *json = write_and_parse(trace);
    const cJSON *outer = find(json, "name", "left open"), *frame = find(json, "name", "frame");
    const cJSON *call = find(json, "cat", "call");
    assert_in_range(begin_ns(frame), begin_ns(outer), begin_ns(call));
    assert_in_range(end_ns(frame), end_ns(call), end_ns(outer));
    cJSON_Delete(json);
}

static void gpu_times_lose_their_offset_and_drift(void **state)
{
    (void)state;
    const int64_t gpu_ns = INT64_C(1790000000) * SB_SECOND; // NVIDIA counts from 1970
    sb_trace *trace = create();
    const int64_t host_ns = sb_clock_ns();
    sb_trace_add_call(trace, "cuLaunchKernel", host_ns);
    sb_trace_match_clocks(trace, gpu_ns, host_ns);
    sb_trace_match_clocks(trace, gpu_ns + 1000000, host_ns + 1001000);
    sb_trace_add_pass(trace, &(sb_trace_pass){"cubemap", SB_LANE_CUDA, .begin_ns = gpu_ns + 1000,
                                              .end_ns = gpu_ns + 5000});
    sb_trace_add_pass(trace, &(sb_trace_pass){"skybox", SB_LANE_VULKAN, .begin_ns = gpu_ns + 8000,
                                              .end_ns = gpu_ns + 9000});
    sb_trace_add_handoff(trace, &(sb_trace_handoff){SB_LANE_CUDA, 1, gpu_ns + 5000, gpu_ns + 8000});
    cJSON *json = write_and_parse(trace);

    const int64_t zero_ns = begin_ns(find(json, "cat", "call"));
    const cJSON *fill = find(json, "name", "cubemap"), *skybox = find(json, "name", "skybox");
    assert_int_equal(begin_ns(fill) - zero_ns, 1001);
    assert_int_equal(end_ns(fill) - zero_ns, 5005);
    assert_int_equal(begin_ns(skybox) - zero_ns, 8008);

    const cJSON *tail = find(json, "ph", "s"), *head = find(json, "ph", "f");
    assert_true(number(tail, "id") == number(head, "id"));
    assert_true(number(tail, "tid") == number(fill, "tid"));
    assert_true(number(head, "tid") == number(skybox, "tid"));
    assert_in_range(begin_ns(tail), begin_ns(fill), end_ns(fill) - 1);
    assert_in_range(begin_ns(head), begin_ns(skybox), end_ns(skybox) - 1);
    cJSON_Delete(json);
}

static void names_stay_text(void **state)
{
    (void)state;
    sb_trace *trace = create();
    sb_range_begin(trace, "\"a\\b\"\n\x1b é \xff");
    sb_range_end(trace);
    cJSON *json = write_and_parse(trace);
    assert_non_null(find(json, "name", "\"a\\b\"\n\x1b é \uFFFD"));
    cJSON_Delete(json);
}

static void record_a_range(void *trace, size_t index)
{
    char name[32];
    snprintf(name, sizeof name, "job %zu", index % 100);
    sb_range_begin(trace, name);
    sb_range_end(trace);
}

static void threads_lose_no_event(void **state)
{
    (void)state;
    sb_trace *trace = create();
    sb_parallel_for(10000, 4, record_a_range, trace);
    cJSON *json = write_and_parse(trace);
    size_t count = 0;
    for (const cJSON *event = find(json, "cat", "range"); event; event = event->next)
        count += number(event, "dur") >= 0;
    assert_int_equal(count, 10000);
    cJSON_Delete(json);
}

static void no_file_is_left_without_a_write(void **state)
{
    (void)state;
    sb_error error;
    sb_trace_destroy(create());
    record_a_range(NULL, 0);
    assert_true(sb_trace_write(NULL, &error));
    assert_false(sb_path_exists(path));
    assert_null(sb_trace_create("no such folder/trace.json", &error));
    assert_int_equal(error.status, SB_ERROR_IO);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_nest_and_open_ones_end_with_the_trace),
        cmocka_unit_test(gpu_times_lose_their_offset_and_drift),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(threads_lose_no_event),
        cmocka_unit_test(no_file_is_left_without_a_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
