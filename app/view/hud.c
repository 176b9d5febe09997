// The HUD's upkeep, and where its parts go.
#include "app/view/hud.h"

#include <stdlib.h>

#include "app/view/hud_parts.h"
#include "base/clock.h"

enum {
    CARD_MIN_WIDTH = 296,
    CARD_HEIGHT = 148
};

static const int64_t refresh_ns = 250 * SB_MILLISECOND;

// The first are the last to be left out of a small window.
static void (*const cards[])(sb_canvas *canvas, const sb_viewer *viewer, sb_box box) = {
    sb_hud_draw_paths, sb_hud_draw_plot, sb_hud_draw_timeline, sb_hud_draw_passes};

void sb_hud_destroy(sb_hud *hud)
{
    sb_font_destroy(hud->font);
    hud->font = NULL;
}

bool sb_hud_prepare(sb_viewer *viewer, sb_error *error)
{
    const double scale = viewer->options->scale > 0 ? viewer->options->scale
                         : viewer->window ? SB_CLAMP(sb_window_scale(viewer->window), 0.5, 4)
                                          : 1;
    if (viewer->stage.atlas && sb_font_scale(viewer->hud.font) == scale)
        return true;
    sb_hud_destroy(&viewer->hud);
    sb_image atlas;
    viewer->hud.font = sb_font_create(scale, &atlas, error);
    const bool ok = viewer->hud.font && sb_stage_set_atlas(&viewer->stage, &atlas, error);
    free(atlas.pixels);
    return ok;
}

static sb_canvas blank_canvas(const sb_viewer *v)
{
    const VkExtent3D size = sb_resource_extent(v->stage.picture, 0);
    const double scale = sb_font_scale(v->hud.font);
    return (sb_canvas){v->hud.font, size.width / scale, size.height / scale};
}

// The cards stand along the bottom: in one row, or in two, and in at most half the height.
typedef struct dock {
    uint32_t columns, rows;
    double top;
} dock;

static dock plan_dock(const sb_viewer *v, const sb_canvas *canvas)
{
    const double pitch = CARD_HEIGHT + SB_HUD_MARGIN;
    const uint32_t fitting = (uint32_t)(canvas->width / (CARD_MIN_WIDTH + SB_HUD_MARGIN));
    dock d = {.columns = SB_MIN(fitting, SB_COUNT(cards))};
    const uint32_t room = (uint32_t)(canvas->height / 2 / pitch);
    if (d.columns == 3 && room > 1)
        d.columns = 2;
    if (v->shows_hud && d.columns)
        d.rows = SB_MIN(d.columns == SB_COUNT(cards) ? 1 : 2, room);
    d.top = canvas->height - d.rows * pitch;
    return d;
}

uint32_t sb_hud_covered_rows(const sb_viewer *viewer)
{
    const sb_canvas canvas = blank_canvas(viewer);
    return (uint32_t)((canvas.height - plan_dock(viewer, &canvas).top) *
                      sb_font_scale(canvas.font));
}

static void draw_dock(sb_canvas *canvas, const sb_viewer *v, dock d)
{
    for (uint32_t i = 0; i < d.columns * d.rows; i++) {
        const uint32_t column = i % d.columns, row = i / d.columns;
        const double pitch = (canvas->width - SB_HUD_MARGIN) / d.columns;
        const sb_box card = {SB_HUD_MARGIN + column * pitch,
                             d.top + row * (CARD_HEIGHT + SB_HUD_MARGIN), pitch - SB_HUD_MARGIN,
                             CARD_HEIGHT};
        sb_canvas_box(canvas, card, SB_HUD_RADIUS, SB_COLOR_PANEL);
        cards[i](canvas, v,
                 (sb_box){card.x + SB_HUD_PADDING, card.y + SB_HUD_PADDING,
                          card.width - 2 * SB_HUD_PADDING, card.height - 2 * SB_HUD_PADDING});
    }
}

static void refresh(sb_hud *hud, const sb_viewer *v)
{
    const int64_t now_ns = v->clock_ns;
    if (!v->window || now_ns - hud->readings_ns >= refresh_ns) {
        hud->readings = v->stats;
        hud->readings_ns = now_ns;
    }
}

void sb_hud_declare(sb_viewer *viewer)
{
    refresh(&viewer->hud, viewer);
    sb_canvas canvas = blank_canvas(viewer);
    canvas.shapes = sb_resource_mapped(viewer->stage.shapes, sb_graph_frame(viewer->stage.graph));
    canvas.capacity = SB_MAX_HUD_SHAPES;

    if (viewer->shot.view == SB_VIEW_CROSS)
        sb_hud_draw_face_labels(&canvas, viewer);
    const dock d = plan_dock(viewer, &canvas);
    draw_dock(&canvas, viewer, d);
    const double floor = sb_hud_draw_position(&canvas, viewer, d.top);
    if (viewer->shows_hud)
        sb_hud_draw_status(&canvas, viewer);
    if (viewer->shot.view == SB_VIEW_DIFFERENCE)
        sb_hud_draw_difference(&canvas, viewer);
    if (viewer->shows_help)
        sb_hud_draw_help(&canvas);
    if (viewer->shows_hud || (viewer->window && viewer->message.is_warning))
        sb_hud_draw_message(&canvas, viewer, floor);
    if (canvas.count)
        sb_stage_declare_hud(&viewer->stage, canvas.count);
}
