// skybridge gaps: its options, and the choice of window.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli.h"
#include "app/commands.h"
#include "app/console.h"
#include "app/gaps/views.h"
#include "base/process.h"

#define NO_TIME INT64_MIN

enum {
    PIPED_COLUMNS = 100,
    FEWEST_COLUMNS = 40,
    MOST_COLUMNS = 2000
};

typedef struct settings {
    int view;
    const char *range, *gpu;
    int64_t from_ns, to_ns;
    uint32_t top, width;
    bool json;
} settings;

static bool parse_time(const char *text, void *target, sb_error *error)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    int64_t *time_ns = target;
    *time_ns = 0;
    for (size_t i = 0; i < SB_COUNT(units); i++) {
        char digits[64];
        const size_t length = strlen(text), unit_length = strlen(units[i].name);
        if (length <= unit_length || length >= sizeof digits ||
            strcmp(text + length - unit_length, units[i].name) != 0)
            continue;
        snprintf(digits, sizeof digits, "%.*s", (int)(length - unit_length), text);
        const double limit = (double)SB_TIME_LIMIT_NS / units[i].ns * 0.999;
        double number;
        if (!sb_parse_number(digits, -limit, limit, &number, error))
            break;
        *time_ns = llround(number * units[i].ns);
        return true;
    }
    return strcmp(text, "0") == 0 ||
           sb_fail(error, SB_ERROR_USAGE, "'%s' is not a time such as 1.5s, 20ms, 300us or 50ns",
                   text);
}

static bool fail_with_ranges(const sb_capture *capture, const char *typed, sb_error *error)
{
    const char *names[64 + 1] = {0};
    char list[400] = "";
    size_t count = 0;
    for (size_t i = 0; i < capture->ranges.count && count + 1 < SB_COUNT(names); i++) {
        const char *name = sb_capture_text(capture, capture->ranges.items[i].name);
        size_t seen = 0;
        while (seen < count && names[seen] != name)
            seen++;
        if (seen < count)
            continue;
        names[count++] = name;
        if (count <= 7)
            snprintf(list + strlen(list), sizeof list - strlen(list),
                     count < 7 ? "%s'%s'" : "%sand more", count > 1 ? ", " : "",
                     sb_phrase_name(name).text);
    }
    const char *meant = sb_suggest(typed, names);
    if (meant)
        return sb_fail(error, SB_ERROR_USAGE, "no range is called '%s'; did you mean '%s'?", typed,
                       meant);
    return sb_fail(error, SB_ERROR_USAGE, "no range is called '%s'; the capture has %s", typed,
                   count ? list : "none");
}

static bool choose_window(sb_gaps_scope *scope, const settings *asked, sb_error *error)
{
    sb_period bounds = scope->capture->work_period;
    if (asked->range) {
        const sb_event *range = sb_capture_find_range(scope->capture, asked->range);
        if (!range)
            return fail_with_ranges(scope->capture, asked->range, error);
        bounds = range->period;
    }
    scope->is_whole = !asked->range && asked->from_ns == NO_TIME && asked->to_ns == NO_TIME;
    scope->window = (sb_period){asked->from_ns == NO_TIME ? bounds.begin_ns : asked->from_ns,
                                asked->to_ns == NO_TIME ? bounds.end_ns : asked->to_ns};
    if (asked->range)
        scope->window = sb_period_clip(scope->window, bounds);
    return sb_period_ns(scope->window) > 0 ||
           sb_fail(error, SB_ERROR_USAGE, "the window is empty: %s runs from %s to %s",
                   asked->range ? "the range" : "the GPU's work",
                   sb_phrase_instant(bounds.begin_ns).text, sb_phrase_instant(bounds.end_ns).text);
}

static bool choose_gpu(sb_gaps_scope *scope, const char *wanted, sb_error *error)
{
    uint32_t id;
    const bool is_index = sb_parse_count(wanted, 0, UINT32_MAX, &id, error);
    for (size_t i = 0; i < scope->gpu_count; i++) {
        const sb_capture_gpu *gpu = &scope->gpus[i];
        if (is_index ? gpu->id == id
                     : strstr(sb_capture_text(scope->capture, gpu->name), wanted) != NULL) {
            scope->gpus = gpu;
            scope->gpu_count = 1;
            return true;
        }
    }
    return sb_fail(error, SB_ERROR_USAGE, "the capture has no work on a GPU '%s'", wanted);
}

static void add_title(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu)
{
    const char *name = sb_capture_text(scope->capture, gpu->name);
    page->style = SB_STYLE_HEADING;
    sb_page_add_wrapped(page, "GPU %u%s%s%s%s%s: %s, from %s to %s", gpu->id, *name ? ", " : "",
                        sb_phrase_name(name).text, scope->range ? ", range \"" : "",
                        scope->range ? sb_phrase_name(scope->range).text : "",
                        scope->range ? "\"" : "",
                        sb_phrase_duration((double)sb_period_ns(scope->window)).text,
                        sb_phrase_instant(scope->window.begin_ns).text,
                        sb_phrase_instant(scope->window.end_ns).text);
    sb_page_end_line(page);
}

bool sb_gaps_lay_out(sb_page *page, const sb_gaps_scope *scope, sb_gaps_view view, sb_error *error)
{
    static bool (*const add_view[])(sb_page *, const sb_gaps_scope *, const sb_capture_gpu *,
                                    sb_error *) = {
        [SB_GAPS_SUMMARY] = sb_gaps_add_summary,
        [SB_GAPS_TIMELINE] = sb_gaps_add_timeline,
        [SB_GAPS_LIST] = sb_gaps_add_list,
    };
    for (size_t i = 0; i < scope->gpu_count; i++) {
        if (i > 0)
            sb_page_end_line(page);
        add_title(page, scope, &scope->gpus[i]);
        if (!add_view[view](page, scope, &scope->gpus[i], error))
            return false;
    }
    if (page->error.status != SB_OK)
        *error = page->error;
    return page->error.status == SB_OK;
}

static bool show(const sb_gaps_scope *scope, const settings *asked, sb_error *error)
{
    if (asked->json)
        return sb_gaps_print_json(scope, error);

    const bool has_blocks = sb_terminal_use_utf8();
    const int columns = sb_terminal_columns(stdout);
    if (asked->view == SB_GAPS_TIMELINE && columns && sb_terminal_columns(stdin) && !asked->width)
        return sb_gaps_explore(scope, has_blocks, error);

    const int width = asked->width ? (int)asked->width : columns ? columns : PIPED_COLUMNS;
    sb_page page = {.width = SB_MAX(width, FEWEST_COLUMNS), .has_blocks = has_blocks};
    const bool ok = sb_gaps_lay_out(&page, scope, (sb_gaps_view)asked->view, error);
    if (ok)
        sb_page_print(&page);
    sb_page_free(&page);
    return ok;
}

static bool run(const char *path, const settings *asked, sb_error *error)
{
    sb_capture *capture = sb_capture_read(path, error);
    if (!capture)
        return false;
    sb_gaps_scope scope = {.path = path,
                           .capture = capture,
                           .gpus = capture->gpus.items,
                           .gpu_count = capture->gpus.count,
                           .range = asked->range,
                           .top = asked->top};
    const bool ok = choose_window(&scope, asked, error) &&
                    (!asked->gpu || choose_gpu(&scope, asked->gpu, error)) &&
                    show(&scope, asked, error);
    sb_capture_destroy(capture);
    return ok;
}

int sb_command_gaps(int argc, char **argv)
{
    static const char *const views[] = {"summary", "timeline", "gaps", NULL};
    settings asked = {.from_ns = NO_TIME, .to_ns = NO_TIME, .top = 5};
    const sb_option options[] = {
        {"view", .help = "what to show (summary)", .choice = &asked.view, .choices = views},
        {"range", .value = "NAME", .help = "only the first range of that name",
         .text = &asked.range},
        {"from", .value = "TIME", .help = "begin here on the capture's clock: 1.5s, 20ms, 300us",
         .parse = parse_time, .target = &asked.from_ns},
        {"to", .value = "TIME", .help = "end here", .parse = parse_time, .target = &asked.to_ns},
        {"gpu", .value = "INDEX|NAME", .help = "only this GPU", .text = &asked.gpu},
        {"top", .value = "N", .help = "rows in each ranking (5)", .count = &asked.top, .min = 1,
         .max = SB_RANKED_GAPS},
        {"width", .value = "COLUMNS", .help = "print plain text this wide, even on a terminal",
         .count = &asked.width, .min = FEWEST_COLUMNS, .max = MOST_COLUMNS},
        {"json", .help = "print the summary and the gaps as JSON", .flag = &asked.json},
        {0},
    };
    const sb_cli cli = {
        .usage = "gaps CAPTURE [OPTIONS]",
        .about = "Says where the GPU sat idle, and why. CAPTURE is a trace from --trace, any\n"
                 "program's Nsight Systems SQLite export, or a .nsys-rep if nsys is installed.",
        .options = options,
        .min_operands = 1,
        .max_operands = 1,
    };
    sb_operands operands;
    if (!sb_cli_parse(&cli, argc, argv, &operands))
        return operands.exit_status;
    sb_error error;
    return run(operands.words[0], &asked, &error) ? SB_EXIT_DONE : sb_say_error(&error);
}
