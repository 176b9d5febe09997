// The summary view of `gaps`.
#include <stdio.h>
#include <string.h>

#include "app/gaps/views.h"

enum {
    BAR_COLUMNS = 20
};

static sb_phrase duration(int64_t duration_ns)
{
    return sb_phrase_duration((double)duration_ns);
}

static sb_phrase share(int64_t part_ns, int64_t whole_ns)
{
    return sb_phrase_share((double)part_ns, (double)whole_ns);
}

// Leaves the line open for a remark.
static void add_figure(sb_page *page, const char *label, int64_t part_ns, int64_t window_ns,
                       sb_style style)
{
    sb_page_add(page, "  %-8s%9s %7s  ", label, duration(part_ns).text,
                share(part_ns, window_ns).text);
    page->style = style;
    for (int x = 0; x < BAR_COLUMNS && page->width >= 80; x++)
        sb_page_add_shade(page, (double)part_ns / (double)window_ns * BAR_COLUMNS - x);
    page->style = SB_STYLE_PLAIN;
    sb_page_add(page, "%s", page->width >= 80 ? " " : "");
}

static void add_usage(sb_page *page, const sb_usage *usage)
{
    const int64_t window_ns = usage->window_ns;
    add_figure(page, "busy", usage->busy_ns, window_ns, SB_STYLE_PLAIN);
    sb_page_end_line(page);
    add_figure(page, "compute", usage->compute_ns, window_ns, SB_STYLE_CUDA);
    sb_page_end_line(page);
    add_figure(page, "copy", usage->copy_ns, window_ns, SB_STYLE_COPY);
    if (usage->copy_ns)
        sb_page_add(page, "%s hidden behind compute",
                    share(usage->copy_hidden_ns, usage->copy_ns).text);
    sb_page_end_line(page);
    add_figure(page, "idle", usage->idle_ns, window_ns, SB_STYLE_IDLE);
    if (usage->idle_ns)
        sb_page_add(page, "longest gap %s", duration(usage->largest_idle_ns).text);
    sb_page_end_line(page);
    if (usage->unknown_ns) {
        add_figure(page, "unknown", usage->unknown_ns, window_ns, SB_STYLE_FAINT);
        sb_page_add_line(page, SB_STYLE_PLAIN, "submitted, but not timed");
    }
    sb_page_add(page, "  %-8s%9s %7s  ", "floor", duration(usage->floor_ns).text,
                share(usage->floor_ns, window_ns).text);
    sb_page_add_wrapped(page, "max(compute, copy), leaving %s%s to gain",
                        usage->unknown_ns ? "at most " : "",
                        duration(window_ns - usage->floor_ns).text);
}

static void add_untimed(sb_page *page, size_t count)
{
    sb_page_end_line(page);
    sb_page_add(page, "  ");
    sb_page_add_wrapped(page, "%zu Vulkan submission%s no GPU time; " SB_UNTIMED_ADVICE ".", count,
                        count == 1 ? " has" : "s have");
}

// What is left for a name, beside columns of figures.
static int name_width(const sb_page *page, int figures_width)
{
    return SB_CLAMP(page->width - figures_width - 2, 12, 36);
}

static void begin_table(sb_page *page, const char *heading, int width)
{
    sb_page_end_line(page);
    page->style = SB_STYLE_HEADING;
    sb_page_add_cell(page, heading, width + 2);
    page->style = SB_STYLE_FAINT;
}

static void begin_row(sb_page *page, const char *name, int width)
{
    sb_page_add(page, "  ");
    sb_page_add_cell(page, name, width);
}

static void add_patterns(sb_page *page, const sb_gaps *gaps, int64_t window_ns)
{
    const int width = name_width(page, 42);
    if (gaps->pattern_count == 0)
        return;
    begin_table(page, "Time without compute", width);
    sb_page_add_line(page, SB_STYLE_FAINT, "%8s%9s%9s%8s", "gaps", "total", "mean", "share");
    for (size_t i = 0; i < gaps->pattern_count; i++) {
        const sb_gap_total all = gaps->patterns[i].all;
        begin_row(page, sb_gaps_patterns[gaps->patterns[i].pattern].name, width);
        sb_page_add_line(
            page, SB_STYLE_PLAIN, " %7zu%9s%9s%8s", all.count, duration(all.total_ns).text,
            duration(all.total_ns / (int64_t)all.count).text, share(all.total_ns, window_ns).text);
    }
}

static void add_tallies(sb_page *page, const sb_gaps_scope *scope, const char *heading,
                        const sb_tallies *tallies)
{
    const int width = name_width(page, 42);
    const size_t shown = SB_MIN(tallies->count, scope->top);
    bool has_waves = false;
    for (size_t i = 0; i < shown; i++)
        has_waves |= tallies->items[i].waves > 0;
    if (shown == 0)
        return;
    begin_table(page, heading, width);
    sb_page_add_line(page, SB_STYLE_FAINT, "%8s%9s%9s%8s%8s", "count", "total", "mean", "share",
                     has_waves ? "waves" : "");
    for (const sb_tally *tally = tallies->items; tally < tallies->items + shown; tally++) {
        const sb_lane *lane = sb_lane_of(scope->capture, tally->first);
        char name[256];
        snprintf(name, sizeof name, "%s%s%s",
                 lane->kind == SB_LANE_THREAD ? "" : sb_gaps_apis[lane->api].prefix,
                 sb_capture_text(scope->capture, tally->first->name),
                 tally->is_remainder ? ", unlabelled" : "");
        begin_row(page, name, width);
        sb_page_add(page, " %7zu%9s%9s%8s", tally->count, sb_phrase_duration(tally->total_ns).text,
                    sb_phrase_duration(tally->total_ns / (double)tally->count).text,
                    sb_phrase_share(tally->total_ns, (double)sb_period_ns(scope->window)).text);
        if (tally->waves > 0)
            sb_page_add(page, " %7.*f", tally->waves < 100 ? 2 : 0, tally->waves);
        sb_page_end_line(page);
    }
    if (tallies->count > shown)
        sb_page_add_line(page, SB_STYLE_FAINT, "  and %zu more (--top)", tallies->count - shown);
}

// The columns of the table of ranges. Those that would hold only zeros are left out, and then
// those on the right that the page has no room for.
enum {
    COUNT,
    TIME,
    BUSY,
    COMPUTE,
    COPY,
    HIDDEN,
    IDLE,
    UNKNOWN,
    OVER_FLOOR,
    CALLS,
    TOP_WORK,
    COLUMN_COUNT
};

static const struct {
    const char *heading;
    int width;
} columns[COLUMN_COUNT] = {{"count", 6},       {"time", 8},   {"busy", 7},     {"compute", 8},
                           {"copy", 7},        {"hidden", 7}, {"idle", 7},     {"unknown", 8},
                           {"over floor", 11}, {"calls", 7},  {"top work", 14}};

static void describe_range(const sb_capture *capture, const sb_range_report *range,
                           sb_phrase cells[COLUMN_COUNT])
{
    const sb_report *report = &range->report;
    const sb_usage *usage = &report->usage;
    snprintf(cells[COUNT].text, sizeof cells->text, "%zu", range->count);
    cells[TIME] = duration(usage->window_ns);
    cells[BUSY] = share(usage->busy_ns, usage->window_ns);
    cells[COMPUTE] = share(usage->compute_ns, usage->window_ns);
    cells[COPY] = share(usage->copy_ns, usage->window_ns);
    cells[HIDDEN] = share(usage->copy_hidden_ns, usage->copy_ns);
    cells[IDLE] = share(usage->idle_ns, usage->window_ns);
    cells[UNKNOWN] = share(usage->unknown_ns, usage->window_ns);
    snprintf(cells[OVER_FLOOR].text, sizeof cells->text, "%s%.20s", usage->unknown_ns ? "<" : "",
             duration(usage->window_ns - usage->floor_ns).text);
    snprintf(cells[CALLS].text, sizeof cells->text, "%zu", report->call_count);
    cells[TOP_WORK] = sb_phrase_name(
        report->work.count ? sb_capture_text(capture, report->work.items->first->name) : "-");
}

// Returns the width left for names.
static int choose_columns(const sb_page *page, const sb_capture *capture, const sb_summary *summary,
                          bool shown[COLUMN_COUNT])
{
    int longest_name = 12;
    for (int c = 0; c < COLUMN_COUNT; c++)
        shown[c] = c == TIME || c == BUSY || c == IDLE || c >= OVER_FLOOR;
    for (size_t i = 0; i < summary->range_count; i++) {
        const sb_range_report *range = &summary->ranges[i];
        const size_t length = strlen(sb_capture_text(capture, range->first->name));
        longest_name = SB_MAX(longest_name, (int)SB_MIN(length + range->first->depth, 28));
        shown[COUNT] |= range->count > 1;
        shown[COMPUTE] = shown[HIDDEN] = shown[COPY] |= range->report.usage.copy_ns > 0;
        shown[UNKNOWN] |= range->report.usage.unknown_ns > 0;
    }
    int used = 2;
    bool fits = true;
    for (int c = 0; c < COLUMN_COUNT; c++) {
        const int name = c <= UNKNOWN ? 12 : longest_name;
        fits = fits && (!shown[c] || used + columns[c].width + name <= page->width);
        shown[c] = shown[c] && fits;
        used += shown[c] ? columns[c].width : 0;
    }
    return SB_MIN(longest_name, page->width - used);
}

static void add_cells(sb_page *page, const sb_phrase *cells, const bool shown[COLUMN_COUNT])
{
    for (int c = 0; c < TOP_WORK; c++)
        if (shown[c])
            sb_page_add(page, " %*s", columns[c].width - 1, cells[c].text);
    if (shown[TOP_WORK]) {
        sb_page_add(page, "  ");
        sb_page_add_cell(page, cells[TOP_WORK].text, page->width - page->column);
    }
    sb_page_end_line(page);
}

static void add_ranges(sb_page *page, const sb_capture *capture, const sb_summary *summary)
{
    bool shown[COLUMN_COUNT];
    sb_phrase cells[COLUMN_COUNT];
    const int width = choose_columns(page, capture, summary, shown);
    begin_table(page, "Host ranges", width);
    for (int c = 0; c < COLUMN_COUNT; c++)
        cells[c] = sb_phrase_name(columns[c].heading);
    add_cells(page, cells, shown);
    for (size_t i = 0; i < summary->range_count; i++) {
        const sb_event *first = summary->ranges[i].first;
        sb_page_add(page, "%*s", first->depth, "");
        begin_row(page, sb_capture_text(capture, first->name), width - first->depth);
        describe_range(capture, &summary->ranges[i], cells);
        add_cells(page, cells, shown);
    }
    if (summary->ranges_left_out)
        sb_page_add_line(page, SB_STYLE_FAINT, "  and %zu shorter (--range)",
                         summary->ranges_left_out);
}

bool sb_gaps_add_summary(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                         sb_error *error)
{
    sb_summary summary;
    const bool ok =
        sb_summarise(scope->capture, gpu, scope->window, !scope->is_whole, &summary, error);
    if (ok) {
        char calls[48];
        snprintf(calls, sizeof calls, "API calls (%zu)", summary.whole.call_count);
        add_usage(page, &summary.whole.usage);
        if (summary.whole.usage.unknown_ns && scope->capture->untimed_submissions)
            add_untimed(page, scope->capture->untimed_submissions);
        add_patterns(page, summary.gaps, summary.whole.usage.window_ns);
        add_tallies(page, scope, "Kernels, passes and copies", &summary.whole.work);
        add_tallies(page, scope, calls, &summary.whole.calls);
        if (summary.range_count)
            add_ranges(page, scope->capture, &summary);
    }
    sb_summary_free(&summary);
    return ok;
}
