// The HUD's four cards of GPU times.
#include <math.h>

#include "app/view/hud_parts.h"

enum {
    TITLE_HEIGHT = 22
};

typedef struct duration_text {
    char text[24];
} duration_text;

static duration_text duration(double us)
{
    duration_text d;
    if (us < 9999.5)
        snprintf(d.text, sizeof d.text, "%.0f µs", us);
    else
        snprintf(d.text, sizeof d.text, "%.*f ms", us < 99950, us / 1e3);
    return d;
}

static double right_of(sb_box box)
{
    return box.x + box.width;
}

// Returns what is left of the box.
static sb_box draw_title(sb_canvas *c, sb_box box, const char *title, const char *aside)
{
    sb_canvas_text(c, (sb_pen){box.x, box.y + 8, SB_COLOR_SOFT, SB_TEXT_SMALL}, "%s", title);
    sb_canvas_text(
        c, (sb_pen){right_of(box), box.y + 8, SB_COLOR_FAINT, SB_TEXT_SMALL, SB_ALIGN_RIGHT}, "%s",
        aside);
    return (sb_box){box.x, box.y + TITLE_HEIGHT, box.width, box.height - TITLE_HEIGHT};
}

static double frame_cost_us(const sb_path_costs *costs)
{
    return sb_path_costs_mean(costs, costs->frame_us, SB_COST_SAMPLES);
}

// Costs that were measured with another size or view are dimmed.
static void draw_costs(sb_canvas *c, const sb_viewer *v, sb_path path, sb_box row, double full_us)
{
    const sb_path_costs *costs = &v->hud.readings.paths[path];
    const bool current = costs->workload == v->stats.workload;
    const double fill_us = sb_path_costs_mean(costs, costs->fill_us, SB_COST_SAMPLES);
    sb_pen pen = {right_of(row), row.y + 10, current ? SB_COLOR_TEXT : SB_COLOR_FAINT,
                  .align = SB_ALIGN_RIGHT};
    sb_canvas_text(c, pen, "%s", duration(frame_cost_us(costs)).text);
    pen.x -= sb_canvas_measure(c, SB_TEXT_SMALL, "     frame");
    pen.color = current ? SB_COLOR_SOFT : SB_COLOR_FAINT;
    sb_canvas_text(c, pen, "%s", duration(fill_us).text);

    sb_box bar = {row.x, row.y + 17, row.width, 6};
    sb_canvas_box(c, bar, 3, SB_COLOR_TRACK);
    bar.width = row.width * frame_cost_us(costs) / full_us;
    sb_canvas_box(c, bar, 3, sb_with_alpha(sb_path_color(path), current ? 0x90 : 0x38));
    bar.width = row.width * fmin(fill_us, frame_cost_us(costs)) / full_us;
    sb_canvas_box(c, bar, 3, sb_with_alpha(sb_path_color(path), current ? 0xFF : 0x50));
}

// It starts beside the path's name, and goes on below.
static void draw_reason(sb_canvas *c, const char *reason, sb_box row)
{
    const double indent = sb_canvas_measure(c, SB_TEXT_BODY, "inline ") + 4;
    const int bytes = sb_canvas_line_bytes(c, SB_TEXT_SMALL, reason, row.width - indent);
    sb_pen pen = {row.x + indent, row.y + 10, SB_COLOR_FAINT, SB_TEXT_SMALL};
    sb_canvas_text(c, pen, "%.*s", bytes, reason);
    pen.y += 14;
    pen.room = row.width - indent;
    sb_canvas_text(c, pen, "%s", reason + bytes);
}

static void draw_path(sb_canvas *c, const sb_viewer *v, sb_path path, sb_box row, double full_us)
{
    const bool usable = v->engine->paths[path].state != SB_PATH_UNAVAILABLE;
    const bool in_use = path == v->shot.path;
    const uint32_t color = usable ? sb_path_color(path) : SB_COLOR_FAINT;
    sb_canvas_box(c, (sb_box){row.x, row.y - 3, 17, 17}, 4, in_use ? color : SB_COLOR_TRACK);
    sb_canvas_text(c,
                   (sb_pen){row.x + 8.5, row.y + 10, in_use ? 0x0C1118FFU : SB_COLOR_SOFT,
                            SB_TEXT_SMALL, SB_ALIGN_CENTRE},
                   "%d", path + 1);
    row.x += 25;
    row.width -= 25;
    sb_canvas_text(c, (sb_pen){row.x, row.y + 10, color}, "%s", sb_path_names[path]);

    if (!usable)
        draw_reason(c, v->engine->paths[path].why_not.message, row);
    else if (v->hud.readings.paths[path].count)
        draw_costs(c, v, path, row, full_us);
    else if (!in_use)
        sb_canvas_text(
            c, (sb_pen){right_of(row), row.y + 10, SB_COLOR_FAINT, SB_TEXT_SMALL, SB_ALIGN_RIGHT},
            "press %d to measure it", path + 1);
}

void sb_hud_draw_paths(sb_canvas *canvas, const sb_viewer *viewer, sb_box box)
{
    box = draw_title(canvas, box, "PATHS", "fill     frame");
    double full_us = 1;
    for (sb_path path = 0; path < SB_PATH_COUNT; path++)
        full_us = fmax(full_us, frame_cost_us(&viewer->hud.readings.paths[path]));
    for (sb_path path = 0; path < SB_PATH_COUNT; path++)
        draw_path(canvas, viewer, path, (sb_box){box.x, box.y + 36.0 * (int)path, box.width},
                  full_us);
}

// The least round number that is no less.
static double round_up(double value)
{
    static const double steps[] = {1, 1.5, 2, 3, 4, 6, 8, 10};
    const double decade = pow(10, floor(log10(value)));
    size_t i = 0;
    while (i + 1 < SB_COUNT(steps) && steps[i] * decade < value)
        i++;
    return steps[i] * decade;
}

void sb_hud_draw_plot(sb_canvas *canvas, const sb_viewer *viewer, sb_box box)
{
    const sb_stats *stats = &viewer->stats;
    const uint32_t count = (uint32_t)SB_MIN(stats->plot_count, SB_PLOT_POINTS);
    double top_us = 1;
    for (uint32_t i = 0; i < count; i++)
        top_us = fmax(top_us, stats->plot[i].frame_us);
    top_us = round_up(top_us * 1.05);
    box = draw_title(canvas, box, "GPU TIME A FRAME", count ? duration(top_us).text : "");
    for (int line = 0; line <= 2; line++)
        sb_canvas_box(canvas, (sb_box){box.x, box.y + line * (box.height - 1) / 2, box.width, 1}, 0,
                      SB_COLOR_TRACK);

    const double step = box.width / SB_PLOT_POINTS;
    for (uint32_t age = 0; age < count; age++) {
        const sb_plot_point *point = &stats->plot[(stats->plot_count - 1 - age) % SB_PLOT_POINTS];
        const double height = box.height * point->frame_us / top_us;
        sb_box bar = {right_of(box) - (age + 1) * step, box.y + box.height - height, step, height};
        sb_canvas_box(canvas, bar, 0, sb_with_alpha(sb_path_color(point->path), 0x48));
        bar.height = fmin(2, height);
        sb_canvas_box(canvas, bar, 0, sb_path_color(point->path));
    }
}

typedef struct lanes {
    sb_box box; // CUDA along its top, and Vulkan along its bottom
    int64_t begin_ns, end_ns;
} lanes;

enum {
    LANE_HEIGHT = 22
};

static double x_at(const lanes *l, int64_t time_ns)
{
    const double share = (double)(time_ns - l->begin_ns) / (double)(l->end_ns - l->begin_ns);
    return l->box.x + l->box.width * SB_CLAMP(share, 0, 1);
}

static double lane_top(const lanes *l, sb_executor executor)
{
    return executor == SB_CUDA ? l->box.y : l->box.y + l->box.height - LANE_HEIGHT;
}

static uint32_t pass_color(const sb_stats *stats, const sb_frame_timing *frame, uint32_t index)
{
    return frame->passes[index].executor == SB_CUDA ? sb_path_color(SB_PATH_CUDA)
           : index == 0                             ? sb_path_color(stats->last_timed.path)
                                                    : SB_COLOR_SOFT;
}

static void draw_frame(sb_canvas *c, const lanes *l, const sb_stats *stats,
                       const sb_frame_timing *frame, bool chosen)
{
    for (uint32_t i = 0; i < frame->pass_count; i++) {
        const sb_timed_pass *pass = &frame->passes[i];
        if (pass->end_ns <= l->begin_ns || pass->begin_ns >= l->end_ns)
            continue;
        const double x = x_at(l, pass->begin_ns);
        const sb_box block = {x, lane_top(l, pass->executor), x_at(l, pass->end_ns) - x - 1,
                              LANE_HEIGHT};
        sb_canvas_box(c, block, 2,
                      sb_with_alpha(pass_color(stats, frame, i), chosen ? 0xFF : 0x40));
        if (chosen && sb_canvas_measure(c, SB_TEXT_SMALL, pass->name) + 4 <= block.width)
            sb_canvas_text(c,
                           (sb_pen){x + block.width / 2, block.y + 15, 0x0C1118FFU, SB_TEXT_SMALL,
                                    SB_ALIGN_CENTRE},
                           "%s", pass->name);
    }
}

// From the end of the pass that signalled, across, to the start of the one that waited.
static void draw_handoff(sb_canvas *c, const lanes *l, const sb_timed_pass *signal,
                         const sb_timed_pass *wait)
{
    const double middle = l->box.y + l->box.height / 2, reach = l->box.height / 2 - LANE_HEIGHT;
    const double from = x_at(l, signal->end_ns) - 1, to = fmax(x_at(l, wait->begin_ns), from);
    const bool down = wait->executor == SB_VULKAN;
    sb_canvas_box(c, (sb_box){from, middle - (down ? reach : 0), 1, reach}, 0, SB_COLOR_ALERT);
    sb_canvas_box(c, (sb_box){from, middle, to - from + 1, 1}, 0, SB_COLOR_ALERT);
    sb_canvas_box(c, (sb_box){to, middle - (down ? 0 : reach), 1, reach}, 0, SB_COLOR_ALERT);
    sb_canvas_box(c, (sb_box){to - 2, middle + (down ? reach : -reach) - 2.5, 5, 5}, 2.5,
                  SB_COLOR_ALERT);
}

static void draw_handoffs(sb_canvas *c, const lanes *l, const sb_stats *stats,
                          const sb_frame_timing *frame, sb_pen legend)
{
    // By executor. The legend has room for one figure each way, and materials hands over twice.
    int64_t waits_ns[2] = {0};
    bool waited[2] = {0};
    for (const sb_timed_pass *p = frame->passes; p < frame->passes + frame->pass_count; p++) {
        const sb_timed_pass *signal = sb_stats_find_signal(stats, p);
        if (!signal || signal->end_ns < l->begin_ns)
            continue;
        draw_handoff(c, l, signal, p);
        waits_ns[p->executor] += p->begin_ns - signal->end_ns;
        waited[p->executor] = true;
    }
    bool any = false;
    for (int to = SB_CUDA; to >= SB_VULKAN; to--) {
        if (waited[to])
            legend.x += sb_canvas_text(c, legend, "%s%s %s", any ? " · " : "",
                                       to == SB_CUDA ? "to CUDA" : "to Vulkan",
                                       duration((double)waits_ns[to] / 1e3).text);
        any = any || waited[to];
    }
    legend.color = SB_COLOR_FAINT;
    if (!any)
        sb_canvas_text(c, legend, "one queue, no hand-offs");
}

// The frame, and the signal that let it start if that came shortly before.
static void span_frame(lanes *l, const sb_stats *stats, const sb_frame_timing *frame)
{
    l->begin_ns = frame->passes[0].begin_ns;
    l->end_ns = SB_MAX(frame->passes[frame->pass_count - 1].end_ns, l->begin_ns + 1);
    const int64_t length_ns = l->end_ns - l->begin_ns;
    const sb_timed_pass *signal = sb_stats_find_signal(stats, &frame->passes[0]);
    if (signal && signal->end_ns > l->begin_ns - length_ns)
        l->begin_ns = SB_MIN(signal->end_ns, l->begin_ns) - length_ns / 16;
}

void sb_hud_draw_timeline(sb_canvas *canvas, const sb_viewer *viewer, sb_box box)
{
    // Not the newest frame: with a ring, later fills run before it is done, and should show.
    const sb_stats *stats = &viewer->hud.readings;
    const sb_frame_timing *frame = sb_stats_recent(stats, stats->timed_frames > 3 ? 2 : 0);
    const double label_width = sb_canvas_measure(canvas, SB_TEXT_SMALL, "Vulkan ");
    lanes l = {{box.x + label_width, box.y + TITLE_HEIGHT, box.width - label_width, 72}};
    if (frame)
        span_frame(&l, stats, frame);
    draw_title(canvas, box, "ONE FRAME",
               frame ? duration((double)(l.end_ns - l.begin_ns) / 1e3).text : "");
    for (sb_executor lane = SB_VULKAN; lane <= SB_CUDA; lane++) {
        const double top = lane_top(&l, lane);
        sb_canvas_box(canvas, (sb_box){l.box.x, top, l.box.width, LANE_HEIGHT}, 2, SB_COLOR_TRACK);
        sb_canvas_text(canvas, (sb_pen){box.x, top + 15, SB_COLOR_SOFT, SB_TEXT_SMALL}, "%s",
                       lane == SB_CUDA ? "CUDA" : "Vulkan");
    }
    if (!frame)
        return;
    for (uint32_t age = 0; sb_stats_recent(stats, age); age++)
        draw_frame(canvas, &l, stats, sb_stats_recent(stats, age),
                   sb_stats_recent(stats, age) == frame);
    draw_handoffs(canvas, &l, stats, frame,
                  (sb_pen){box.x, box.y + box.height - 2, SB_COLOR_ALERT, SB_TEXT_SMALL});
}

void sb_hud_draw_passes(sb_canvas *canvas, const sb_viewer *viewer, sb_box box)
{
    const sb_stats *stats = &viewer->hud.readings;
    const sb_frame_timing *frame = sb_stats_recent(stats, 0);
    const sb_pass_costs *listed[10];
    uint32_t colors[SB_COUNT(listed)], count = 0;
    double longest_us = 1;
    for (uint32_t i = 0; frame && i < frame->pass_count && count < SB_COUNT(listed); i++) {
        const sb_pass_costs *costs = sb_stats_find_pass(stats, &frame->passes[i]);
        if (!costs || (count && costs == listed[count - 1]))
            continue; // the mips make one line
        longest_us = fmax(longest_us, costs->recent_us);
        colors[count] = pass_color(stats, frame, i);
        listed[count++] = costs;
    }

    const bool in_ms = longest_us >= 9999.5;
    box = draw_title(canvas, box, "PASSES", in_ms ? "ms" : "µs");
    const uint32_t rows = SB_COUNT(listed) / 2;
    const double gap = 14, width = (box.width - gap) / 2;
    for (uint32_t i = 0; i < count; i++) {
        const double x = i < rows ? box.x : box.x + width + gap, y = box.y + 21.0 * (i % rows) + 8;
        const double us = listed[i]->recent_us;
        const double number_width = sb_canvas_text(
            canvas, (sb_pen){x + width, y, SB_COLOR_TEXT, SB_TEXT_SMALL, SB_ALIGN_RIGHT}, "%.*f",
            in_ms, in_ms ? us / 1e3 : us);
        sb_canvas_text(canvas,
                       (sb_pen){x, y, colors[i], SB_TEXT_SMALL, .room = width - number_width - 4},
                       "%s", listed[i]->name);
        sb_canvas_box(canvas, (sb_box){x, y + 4, width, 2}, 0, SB_COLOR_TRACK);
        sb_canvas_box(canvas, (sb_box){x, y + 4, width * us / longest_us, 2}, 0, colors[i]);
    }
}
