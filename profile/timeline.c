#include "profile/timeline.h"

#include <stdlib.h>

enum {
    MOST_GPU_ROWS = 64,
    MOST_HOST_ROWS = 32,
    LEFT_OUT = MOST_GPU_ROWS + MOST_HOST_ROWS // in place of a row's index
};

// Exact, and without overflow.
static int64_t column_begin_ns(const sb_timeline *timeline, size_t column)
{
    const int64_t length_ns = sb_period_ns(timeline->window),
                  count = (int64_t)timeline->column_count;
    return timeline->window.begin_ns + length_ns / count * (int64_t)column +
           length_ns % count * (int64_t)column / count;
}

sb_period sb_timeline_column(const sb_timeline *timeline, size_t column)
{
    return (sb_period){column_begin_ns(timeline, column), column_begin_ns(timeline, column + 1)};
}

static void draw_event(const sb_timeline *timeline, sb_timeline_row *row, const sb_event *event,
                       size_t first_column)
{
    const sb_period fresh = {SB_MAX(event->period.begin_ns, row->covered_until_ns),
                             event->period.end_ns};
    row->covered_until_ns = SB_MAX(row->covered_until_ns, event->period.end_ns);
    for (size_t x = first_column; x < timeline->column_count; x++) {
        const sb_period column = sb_timeline_column(timeline, x);
        if (column.begin_ns >= event->period.end_ns)
            break;
        sb_timeline_cell *cell = &row->cells[x];
        const int64_t fresh_ns = sb_period_ns(sb_period_clip(fresh, column));
        cell->covered_ns += fresh_ns;
        row->covered_ns += fresh_ns;
        if (!cell->event || sb_period_ns(sb_period_clip(event->period, column)) >
                                sb_period_ns(sb_period_clip(cell->event->period, column)))
            cell->event = event;
    }
}

static bool add_row(sb_timeline *timeline, uint32_t lane, uint32_t depth, sb_error *error)
{
    const sb_timeline_row row = {
        .lane = lane,
        .depth = depth,
        .cells = sb_allocate(timeline->column_count, sizeof(sb_timeline_cell), error),
        .covered_until_ns = timeline->window.begin_ns,
    };
    if (row.cells && sb_array_add(&timeline->rows, row, error))
        return true;
    free(row.cells);
    return false;
}

static bool draw_events(sb_timeline *timeline, const sb_events *events, bool are_ranges,
                        size_t most_rows, sb_error *error)
{
    sb_map rows = {0};
    const size_t row_limit = timeline->rows.count + most_rows;
    size_t column = 0;
    bool ok = true;
    for (size_t i = 0, end = sb_events_from(events, timeline->window.end_ns); ok && i < end; i++) {
        const sb_event *event = &events->items[i];
        if (!sb_period_ns(sb_period_clip(event->period, timeline->window)) ||
            event->depth == SB_RANGE_DEPTHS)
            continue;
        const uint32_t depth = are_ranges ? event->depth : SB_RANGE_DEPTHS;
        const uint64_t key = (uint64_t)event->lane << 8 | depth;
        uint32_t row = sb_map_get(&rows, key);
        if (row == SB_NONE) {
            row = timeline->rows.count < row_limit ? (uint32_t)timeline->rows.count : LEFT_OUT;
            timeline->rows_left_out += row == LEFT_OUT;
            ok = sb_map_set(&rows, key, row, error) &&
                 (row == LEFT_OUT || add_row(timeline, event->lane, depth, error));
        }
        while (column_begin_ns(timeline, column + 1) <= event->period.begin_ns)
            column++;
        if (ok && row != LEFT_OUT)
            draw_event(timeline, &timeline->rows.items[row], event, column);
    }
    sb_map_free(&rows);
    return ok;
}

static int compare_rows(const void *left, const void *right)
{
    const sb_timeline_row *a = left, *b = right;
    if (a->lane != b->lane)
        return a->lane < b->lane ? -1 : 1;
    return (a->depth > b->depth) - (a->depth < b->depth);
}

static void sort_rows_from(sb_timeline *timeline, size_t first)
{
    if (timeline->rows.count > first)
        qsort(timeline->rows.items + first, timeline->rows.count - first, sizeof(sb_timeline_row),
              compare_rows);
}

bool sb_timeline_make(const sb_capture *capture, const sb_capture_gpu *gpu, sb_period window,
                      size_t column_count, sb_timeline *timeline, sb_error *error)
{
    *timeline = (sb_timeline){.window = window, .column_count = column_count};
    if (!draw_events(timeline, &gpu->work, false, MOST_GPU_ROWS, error))
        return false;
    const size_t gpu_rows = timeline->rows.count;
    sort_rows_from(timeline, 0);
    if (!draw_events(timeline, &capture->calls, false, MOST_HOST_ROWS / 2, error) ||
        !draw_events(timeline, &capture->ranges, true, MOST_HOST_ROWS / 2, error))
        return false;
    sort_rows_from(timeline, gpu_rows);
    return true;
}

void sb_timeline_free(sb_timeline *timeline)
{
    for (size_t i = 0; i < timeline->rows.count; i++)
        free(timeline->rows.items[i].cells);
    free(timeline->rows.items);
    *timeline = (sb_timeline){0};
}
