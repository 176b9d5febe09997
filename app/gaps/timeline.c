// The timeline view of `gaps`.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "app/gaps/views.h"
#include "profile/timeline.h"

enum {
    LABEL_COLUMNS = 17,
    SHARE_COLUMNS = 7,
    FEWEST_NAME_COLUMNS = 6, // of a name that has to be cut
    TICK_COLUMNS = 14        // at least, between the ruler's marks
};

// Marks at round times on the capture's clock.
static void add_ruler(sb_page *page, const sb_timeline *timeline)
{
    const double column_ns =
        (double)sb_period_ns(timeline->window) / (double)timeline->column_count;
    const double least_ns = fmax(column_ns * TICK_COLUMNS, 1), decade = floor(log10(least_ns));
    const double leading = least_ns / pow(10, decade);
    const int64_t step_ns = llround(pow(10, decade) * (leading <= 2 ? 2 : leading <= 5 ? 5 : 10));
    const int decimals = SB_MAX(6 - (int)decade - (leading > 5), 0);

    page->style = SB_STYLE_FAINT;
    sb_page_add_cell(page, "ms", LABEL_COLUMNS + 1);
    for (int64_t tick_ns = timeline->window.begin_ns / step_ns * step_ns;
         tick_ns < timeline->window.end_ns; tick_ns += step_ns) {
        const int column = LABEL_COLUMNS + 1 +
                           (int)floor((double)(tick_ns - timeline->window.begin_ns) / column_ns);
        char label[48];
        const int length = snprintf(label, sizeof label, "|%.*f", decimals, (double)tick_ns / 1e6);
        if (column >= page->column && column + length <= page->width)
            sb_page_add(page, "%*s%s", column - page->column, "", label);
    }
    sb_page_end_line(page);
}

static void begin_lane(sb_page *page, const char *label, sb_style style)
{
    sb_page_add_cell(page, label, LABEL_COLUMNS);
    sb_page_add(page, " ");
    page->style = style;
}

static void end_lane(sb_page *page, const sb_timeline *timeline, int64_t covered_ns)
{
    sb_page_add_line(
        page, SB_STYLE_FAINT, "%*s", SHARE_COLUMNS,
        sb_phrase_share((double)covered_ns, (double)sb_period_ns(timeline->window)).text);
}

static double share_of_column(const sb_timeline *timeline, size_t x, int64_t part_ns)
{
    return (double)part_ns / (double)SB_MAX(sb_period_ns(sb_timeline_column(timeline, x)), 1);
}

// Writes the name of the event that fills the columns from `x` on, if it fills enough of them, and
// returns how many that took.
static size_t add_name(sb_page *page, const sb_capture *capture, const sb_timeline *timeline,
                       const sb_timeline_row *row, size_t x)
{
    const sb_event *event = row->cells[x].event;
    size_t length = 0;
    while (event && x + length < timeline->column_count && row->cells[x + length].event == event &&
           share_of_column(timeline, x + length, row->cells[x + length].covered_ns) > 0.5)
        length++;
    if (length <= 2)
        return 0;
    const char *name = sb_capture_text(capture, event->name);
    // The last column stays a bar, so that the event's end can be seen.
    const size_t width = SB_MIN(strlen(name), length - 2);
    if (width < SB_MIN(strlen(name), FEWEST_NAME_COLUMNS))
        return 0;
    sb_page_add(page, "|");
    sb_page_add_cell(page, name, (int)width);
    return width + 1;
}

static void add_row(sb_page *page, const sb_capture *capture, const sb_timeline *timeline,
                    const sb_timeline_row *row)
{
    const sb_lane *lane = &capture->lanes.items[row->lane];
    const char *name = sb_capture_text(capture, lane->name);
    if (lane->kind != SB_LANE_THREAD)
        begin_lane(page, name,
                   lane->kind == SB_LANE_COPY ? SB_STYLE_COPY
                   : lane->api != SB_API_CUDA ? SB_STYLE_GRAPHICS
                                              : SB_STYLE_CUDA);
    else if (row->depth == SB_RANGE_DEPTHS)
        begin_lane(page, "  calls", SB_STYLE_PLAIN);
    else
        begin_lane(page, "  ranges", SB_STYLE_FAINT);

    const sb_event *named = NULL;
    for (size_t x = 0; x < timeline->column_count;) {
        const sb_timeline_cell *cell = &row->cells[x];
        const size_t taken = cell->event == named ? 0 : add_name(page, capture, timeline, row, x);
        if (taken)
            named = cell->event;
        else
            sb_page_add_shade(page, share_of_column(timeline, x, cell->covered_ns));
        x += SB_MAX(taken, 1);
    }
    end_lane(page, timeline, row->covered_ns);
}

static void add_gap_lanes(sb_page *page, const sb_capture_gpu *gpu, const sb_timeline *timeline)
{
    const sb_usage whole = sb_measure_usage(gpu, &timeline->window, 1);
    for (int is_unknown = 0; is_unknown <= (whole.unknown_ns > 0); is_unknown++) {
        begin_lane(page, is_unknown ? "unknown" : "idle",
                   is_unknown ? SB_STYLE_FAINT : SB_STYLE_IDLE);
        for (size_t x = 0; x < timeline->column_count; x++) {
            const sb_period column = sb_timeline_column(timeline, x);
            const sb_usage usage = sb_measure_usage(gpu, &column, 1);
            sb_page_add_shade(
                page, share_of_column(timeline, x, is_unknown ? usage.unknown_ns : usage.idle_ns));
        }
        end_lane(page, timeline, is_unknown ? whole.unknown_ns : whole.idle_ns);
    }
}

static void add_legend(sb_page *page, const sb_timeline *timeline)
{
    page->style = SB_STYLE_FAINT;
    sb_page_add(
        page, "A column is %s; ",
        sb_phrase_duration((double)sb_period_ns(timeline->window) / (double)timeline->column_count)
            .text);
    for (int level = 1; level <= 4; level++)
        sb_page_add_shade(page, level / 4.0);
    sb_page_add(page, " is how full.");
    if (timeline->rows_left_out)
        sb_page_add(page, " %zu more lanes.", timeline->rows_left_out);
    sb_page_end_line(page);
}

static void add_lanes(sb_page *page, const sb_capture *capture, const sb_capture_gpu *gpu,
                      const sb_timeline *timeline)
{
    const sb_timeline_row *rows = timeline->rows.items;
    size_t i = 0;
    for (; i < timeline->rows.count && capture->lanes.items[rows[i].lane].kind != SB_LANE_THREAD;
         i++)
        add_row(page, capture, timeline, &rows[i]);
    add_gap_lanes(page, gpu, timeline);
    sb_page_end_line(page);
    for (; i < timeline->rows.count; i++) {
        const char *thread = sb_capture_text(capture, capture->lanes.items[rows[i].lane].name);
        if (i == 0 || rows[i].lane != rows[i - 1].lane)
            sb_page_add_line(page, SB_STYLE_PLAIN, "%s", sb_phrase_name(thread).text);
        add_row(page, capture, timeline, &rows[i]);
    }
}

bool sb_gaps_add_timeline(sb_page *page, const sb_gaps_scope *scope, const sb_capture_gpu *gpu,
                          sb_error *error)
{
    // No column is shorter than the clock's tick.
    const int64_t columns =
        SB_MIN(page->width - LABEL_COLUMNS - 1 - SHARE_COLUMNS, sb_period_ns(scope->window));
    sb_timeline timeline;
    const bool ok =
        sb_timeline_make(scope->capture, gpu, scope->window, (size_t)columns, &timeline, error);
    if (ok) {
        add_ruler(page, &timeline);
        add_lanes(page, scope->capture, gpu, &timeline);
        add_legend(page, &timeline);
    }
    sb_timeline_free(&timeline);
    return ok;
}
