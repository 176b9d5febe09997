// `gaps --json`.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/console.h"
#include "app/gaps/views.h"
#include "base/file.h"
#include "base/text.h"

// Written out in full: cJSON would round a large one, or give it an exponent.
static void add_integer(cJSON *object, const char *key, int64_t value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    cJSON_AddRawToObject(object, key, digits);
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    if (cJSON_AddItemToArray(array, object))
        return object;
    cJSON_Delete(object);
    return NULL;
}

static void add_text_or_null(cJSON *object, const char *key, const char *text)
{
    if (text)
        sb_json_add_text(object, key, text);
    else
        cJSON_AddNullToObject(object, key);
}

static void add_name(cJSON *object, const char *key, const sb_capture *capture,
                     const sb_event *event)
{
    add_text_or_null(object, key, event ? sb_capture_text(capture, event->name) : NULL);
}

static void add_usage(cJSON *object, const sb_usage *usage)
{
    add_integer(object, "window_ns", usage->window_ns);
    add_integer(object, "compute_ns", usage->compute_ns);
    add_integer(object, "copy_ns", usage->copy_ns);
    add_integer(object, "copy_hidden_ns", usage->copy_hidden_ns);
    add_integer(object, "idle_ns", usage->idle_ns);
    add_integer(object, "largest_idle_ns", usage->largest_idle_ns);
    add_integer(object, "unknown_ns", usage->unknown_ns);
    add_integer(object, "busy_ns", usage->busy_ns);
    add_integer(object, "floor_ns", usage->floor_ns);
    add_integer(object, "over_floor_ns", usage->window_ns - usage->floor_ns);
}

static void add_tallies(cJSON *array, const sb_capture *capture, const sb_tallies *tallies,
                        size_t most)
{
    for (size_t i = 0; i < SB_MIN(tallies->count, most); i++) {
        const sb_tally *tally = &tallies->items[i];
        const sb_lane *lane = sb_lane_of(capture, tally->first);
        cJSON *object = append_object(array);
        add_name(object, "name", capture, tally->first);
        add_integer(object, "count", (int64_t)tally->count);
        cJSON_AddNumberToObject(object, "total_ns", tally->total_ns);
        if (lane->kind != SB_LANE_THREAD) {
            cJSON_AddStringToObject(object, "api", sb_gaps_apis[lane->api].key);
            cJSON_AddBoolToObject(object, "is_copy", lane->kind == SB_LANE_COPY);
        }
        if (tally->waves > 0)
            cJSON_AddNumberToObject(object, "waves", tally->waves);
    }
}

static void add_report(cJSON *object, const sb_capture *capture, const sb_report *report,
                       size_t most)
{
    add_usage(object, &report->usage);
    add_integer(object, "call_count", (int64_t)report->call_count);
    add_tallies(cJSON_AddArrayToObject(object, "work"), capture, &report->work, most);
    add_tallies(cJSON_AddArrayToObject(object, "calls"), capture, &report->calls, most);
}

static void add_summary(cJSON *object, const sb_gaps_scope *scope, const sb_summary *summary)
{
    add_report(object, scope->capture, &summary->whole, SIZE_MAX);
    cJSON *ranges = cJSON_AddArrayToObject(object, "ranges");
    for (size_t i = 0; i < summary->range_count; i++) {
        cJSON *range = append_object(ranges);
        add_name(range, "name", scope->capture, summary->ranges[i].first);
        add_integer(range, "count", (int64_t)summary->ranges[i].count);
        add_report(range, scope->capture, &summary->ranges[i].report, scope->top);
    }
    add_integer(object, "ranges_left_out", (int64_t)summary->ranges_left_out);
}

static void add_gap(cJSON *object, const sb_capture *capture, const sb_gap *gap)
{
    add_integer(object, "begin_ns", gap->period.begin_ns);
    add_integer(object, "duration_ns", sb_period_ns(gap->period));
    cJSON_AddStringToObject(object, "pattern", sb_gaps_patterns[gap->pattern].key);
    add_name(object, "before", capture, gap->before);
    add_name(object, "after", capture, gap->after_label ? gap->after_label : gap->after);
    add_name(object, "copy", capture, gap->copy);
    add_name(object, "host_call", capture, gap->call);
    add_name(object, "host_range", capture, gap->range);
}

static void add_gaps(cJSON *object, const sb_gaps_scope *scope, const sb_gaps *gaps)
{
    static const char *const keys[SB_GAP_STATES] = {
        [SB_STATE_IDLE] = "idle", [SB_STATE_UNKNOWN] = "unknown", [SB_STATE_COPY] = "copy_only"};
    cJSON *patterns = cJSON_AddArrayToObject(object, "patterns");
    for (size_t i = 0; i < gaps->pattern_count; i++) {
        const sb_pattern_report *report = &gaps->patterns[i];
        cJSON *pattern = append_object(patterns);
        cJSON_AddStringToObject(pattern, "pattern", sb_gaps_patterns[report->pattern].key);
        add_integer(pattern, "count", (int64_t)report->all.count);
        add_integer(pattern, "total_ns", report->all.total_ns);
        cJSON_AddStringToObject(pattern, "remedy", sb_gaps_patterns[report->pattern].remedy);
    }
    cJSON *rankings = cJSON_AddObjectToObject(object, "gaps");
    for (size_t state = 0; state < SB_GAP_STATES; state++) {
        cJSON *ranking = cJSON_AddArrayToObject(rankings, keys[state]);
        for (size_t i = 0; i < SB_MIN(gaps->by_state[state].count, scope->top); i++)
            add_gap(append_object(ranking), scope->capture, &gaps->by_state[state].gaps[i]);
    }
}

static bool add_gpu(cJSON *object, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                    sb_error *error)
{
    add_integer(object, "gpu", gpu->id);
    sb_json_add_text(object, "gpu_name", sb_capture_text(scope->capture, gpu->name));
    sb_summary summary;
    const bool ok =
        sb_summarise(scope->capture, gpu, scope->window, !scope->is_whole, &summary, error);
    if (ok) {
        add_summary(object, scope, &summary);
        add_gaps(object, scope, summary.gaps);
    }
    sb_summary_free(&summary);
    return ok;
}

// cJSON escapes only the controls below a space, and a terminal obeys others too. They can occur
// only inside strings.
static void print_escaped(const char *text)
{
    while (*text) {
        const char *start = text;
        const uint32_t code = sb_text_next(&text);
        char character[5] = {0};
        memcpy(character, start, (size_t)(text - start));
        sb_text_make_printable(character);
        if (code >= 0x7F && character[0] == '?')
            printf("\\u%04x", code);
        else
            fwrite(start, 1, (size_t)(text - start), stdout);
    }
    putchar('\n');
}

bool sb_gaps_print_json(const sb_gaps_scope *scope, sb_error *error)
{
    cJSON *json = cJSON_CreateObject();
    sb_json_add_text(json, "file", sb_path_name(scope->path));
    add_text_or_null(json, "range", scope->range);
    add_integer(json, "from_ns", scope->window.begin_ns);
    add_integer(json, "to_ns", scope->window.end_ns);
    bool ok = add_gpu(json, scope, &scope->gpus[0], error);
    cJSON *others = cJSON_AddArrayToObject(json, "other_gpus");
    for (size_t i = 1; ok && i < scope->gpu_count; i++)
        ok = add_gpu(append_object(others), scope, &scope->gpus[i], error);

    char *text = ok ? cJSON_Print(json) : NULL;
    if (text)
        print_escaped(text);
    else if (ok)
        ok = sb_fail(error, SB_ERROR_OUT_OF_MEMORY, "out of memory: cannot print the JSON");
    free(text);
    cJSON_Delete(json);
    return ok;
}
