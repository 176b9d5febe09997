// The HUD's words: what is on show, the views' legends, messages and the list of keys.
#include <math.h>

#include "app/view/hud_parts.h"
#include "passes/cross.h"
#include "passes/difference.h"

enum {
    LINE_HEIGHT = 17,
    STATUS_WIDTH = 305,
    LEGEND_WIDTH = 305,
};

static void draw_status_line(sb_canvas *c, sb_pen *pen, const char *label)
{
    pen->y += LINE_HEIGHT;
    sb_canvas_text(c,
                   (sb_pen){SB_HUD_MARGIN + SB_HUD_PADDING, pen->y, SB_COLOR_FAINT, SB_TEXT_SMALL},
                   "%s", label);
}

static void draw_settings(sb_canvas *c, const sb_viewer *v, sb_pen pen)
{
    const sb_shot *shot = &v->shot;
    draw_status_line(c, &pen, "GPU");
    sb_canvas_text(c, pen, "%s", v->engine->gpu->adapter.properties.deviceName);

    char size[32];
    if (v->panorama.is_cube)
        snprintf(size, sizeof size, " 6×%u²", v->panorama.image.width / 3);
    else
        snprintf(size, sizeof size, " %u×%u", v->panorama.image.width, v->panorama.image.height);
    draw_status_line(c, &pen, "sky");
    sb_pen part = pen;
    part.room -= sb_canvas_measure(c, pen.size, size);
    part.x += sb_canvas_text(c, part, "%s", v->panorama.name);
    sb_canvas_text(c, part, "%s", size);

    draw_status_line(c, &pen, "cube");
    sb_canvas_text(c, pen, "6×%u² %s, ring of %u", v->stage.cube.size,
                   v->stage.cube.format == SB_PIXEL_RGBA8 ? "RGBA8" : "RGBA16F", v->cubes);
    draw_status_line(c, &pen, "light");
    sb_canvas_text(c, pen, "%s%+.1f EV, %s", v->stage.hdr && shot->auto_exposure ? "auto " : "",
                   sb_stage_exposure_stops(&v->stage, shot),
                   v->stage.hdr && shot->curve == SB_TONE_NEUTRAL ? "PBR Neutral" : "no tone map");
    draw_status_line(c, &pen, "rate");
    const double rate = sb_stats_frames_a_second(&v->hud.readings);
    if (rate > 0)
        pen.x += sb_canvas_text(c, pen, "%.*f fps, ", rate < 10, rate);
    sb_canvas_text(c, pen, "%s%s",
                   !v->window ? "headless"
                   : v->vsync ? "vsync on"
                              : "vsync off",
                   v->presenter.relay ? ", relayed" : "");
}

// The status gives way to what a view has to show.
static bool has_room(const sb_canvas *c, const sb_viewer *v, sb_box panel)
{
    const double right = panel.x + panel.width, bottom = panel.y + panel.height;
    const double taken = v->shot.view == SB_VIEW_DIFFERENCE ? LEGEND_WIDTH + SB_HUD_MARGIN : 0;
    const sb_cross_place place = sb_stage_cross_place(&v->stage, &v->shot);
    const double scale = sb_font_scale(c->font);
    for (uint32_t layer = 0; v->shot.view == SB_VIEW_CROSS && layer < 6; layer++) {
        const VkOffset2D corner = sb_cross_face_corner(place, layer);
        if (corner.x / scale < right && corner.y / scale < bottom)
            return false;
    }
    return right + SB_HUD_MARGIN + taken <= c->width && bottom + SB_HUD_MARGIN <= c->height;
}

void sb_hud_draw_status(sb_canvas *canvas, const sb_viewer *viewer)
{
    const sb_box panel = {SB_HUD_MARGIN, SB_HUD_MARGIN, STATUS_WIDTH, 52 + 5 * LINE_HEIGHT};
    if (!has_room(canvas, viewer, panel))
        return;
    const double left = panel.x + SB_HUD_PADDING, right = panel.x + panel.width - SB_HUD_PADDING;
    const double baseline = panel.y + 28;
    sb_canvas_box(canvas, panel, SB_HUD_RADIUS, SB_COLOR_PANEL);
    const double title_width = sb_canvas_text(
        canvas, (sb_pen){left, baseline, SB_COLOR_TEXT, SB_TEXT_LARGE}, "Skybridge ");
    sb_canvas_text(
        canvas,
        (sb_pen){left + title_width, baseline, sb_path_color(viewer->shot.path), SB_TEXT_LARGE},
        "%s", sb_path_names[viewer->shot.path]);
    sb_canvas_text(canvas, (sb_pen){right, baseline, SB_COLOR_FAINT, SB_TEXT_SMALL, SB_ALIGN_RIGHT},
                   "F1 keys");
    const double x = left + sb_canvas_measure(canvas, SB_TEXT_SMALL, "light  ");
    draw_settings(canvas, viewer,
                  (sb_pen){x, baseline + 8, SB_COLOR_SOFT, SB_TEXT_SMALL, .room = right - x});
}

void sb_hud_draw_face_labels(sb_canvas *canvas, const sb_viewer *viewer)
{
    static const char *const labels[] = {"+X px", "-X nx", "+Y py", "-Y ny", "+Z pz", "-Z nz"};
    const sb_cross_place place = sb_stage_cross_place(&viewer->stage, &viewer->shot);
    const double scale = sb_font_scale(canvas->font), size = place.face_size / scale;
    const double label_width = sb_canvas_measure(canvas, SB_TEXT_SMALL, labels[0]) + 12;
    for (uint32_t layer = 0; layer < SB_COUNT(labels); layer++) {
        const VkOffset2D corner = sb_cross_face_corner(place, layer);
        const double x = corner.x / scale, y = corner.y / scale;
        for (int side = 0; side < 2; side++) {
            sb_canvas_box(canvas, (sb_box){x, y + side * size, size, 0}, 0, 0xFFFFFF38U);
            sb_canvas_box(canvas, (sb_box){x + side * size, y, 0, size}, 0, 0xFFFFFF38U);
        }
        if (size < label_width + 12)
            continue;
        sb_canvas_box(canvas, (sb_box){x + 6, y + 6, label_width, 19}, 4, SB_COLOR_PANEL);
        sb_canvas_text(canvas, (sb_pen){x + 12, y + 20, SB_COLOR_TEXT, SB_TEXT_SMALL}, "%s",
                       labels[layer]);
    }
}

void sb_hud_draw_difference(sb_canvas *canvas, const sb_viewer *viewer)
{
    static const uint32_t colors[] = {SB_DIFFERENCE_COLORS};
    static const char *const steps[SB_COUNT(colors)] = {"1", "2–3", "4–7", "8 or more"};
    const sb_shot *shot = &viewer->shot;
    const sb_box panel = {canvas->width - SB_HUD_MARGIN - LEGEND_WIDTH, SB_HUD_MARGIN, LEGEND_WIDTH,
                          94};
    if (panel.x < 0)
        return;
    sb_canvas_box(canvas, panel, SB_HUD_RADIUS, SB_COLOR_PANEL);

    const double left = panel.x + SB_HUD_PADDING;
    sb_pen pen = {left, panel.y + 28, sb_path_color(shot->path), SB_TEXT_LARGE};
    pen.x += sb_canvas_text(canvas, pen, "%s", sb_path_names[shot->path]);
    pen.color = SB_COLOR_TEXT;
    pen.x += sb_canvas_text(canvas, pen, " against ");
    pen.color = sb_path_color(shot->other_path);
    sb_canvas_text(canvas, pen, "%s",
                   shot->other_path == shot->path ? "itself" : sb_path_names[shot->other_path]);

    const int codes = viewer->stage.difference_codes;
    if (codes >= 0)
        sb_canvas_text(canvas, (sb_pen){left, panel.y + 53, SB_COLOR_TEXT}, "maximum: %d %s code%s",
                       codes, viewer->stage.cube.format == SB_PIXEL_RGBA8 ? "8-bit" : "half-float",
                       codes == 1 ? "" : "s");
    pen = (sb_pen){left, panel.y + 78, SB_COLOR_SOFT, SB_TEXT_SMALL};
    for (size_t i = 0; i < SB_COUNT(colors); i++) {
        sb_canvas_box(canvas, (sb_box){pen.x, pen.y - 9, 10, 10}, 2, colors[i]);
        pen.x += 16;
        pen.x += sb_canvas_text(canvas, pen, "%s", steps[i]) + 18;
    }
}

static void draw_bubble(sb_canvas *c, const char *text, uint32_t color, double floor)
{
    const double room = fmin(c->width - 2 * (SB_HUD_MARGIN + SB_HUD_PADDING), 880);
    int lines = 0;
    for (const char *rest = text; *rest && lines < 4; lines++)
        rest += sb_canvas_line_bytes(c, SB_TEXT_BODY, rest, room);
    const double width = fmin(sb_canvas_measure(c, SB_TEXT_BODY, text), room) + 2 * SB_HUD_PADDING;
    const double height = lines * LINE_HEIGHT + 16;
    const sb_box panel = {(c->width - width) / 2, floor - SB_HUD_MARGIN - height, width, height};
    sb_canvas_box(c, panel, SB_HUD_RADIUS, SB_COLOR_PANEL);
    for (int line = 0; line < lines; line++) {
        const int bytes = sb_canvas_line_bytes(c, SB_TEXT_BODY, text, room);
        sb_canvas_text(c,
                       (sb_pen){panel.x + SB_HUD_PADDING, panel.y + 21 + line * LINE_HEIGHT, color},
                       "%.*s", bytes, text);
        text += bytes;
    }
}

void sb_hud_draw_message(sb_canvas *canvas, const sb_viewer *viewer, double floor)
{
    const char *loading = sb_viewer_loading(viewer);
    char text[320];
    if (loading) {
        snprintf(text, sizeof text, "loading %.300s…", loading);
        draw_bubble(canvas, text, SB_COLOR_TEXT, floor);
    } else if (viewer->seconds < viewer->message.until_seconds) {
        draw_bubble(canvas, viewer->message.text,
                    viewer->message.is_warning ? SB_COLOR_ALERT : SB_COLOR_TEXT, floor);
    }
}

// Two columns, which a narrow window has one above the other. An entry with no keys is a heading.
static const struct {
    const char *keys, *effect;
} help[] = {
    {NULL, "THE CUBE"},
    {"Tab", "next path"},
    {"1 2 3", "cuda, glsl, inline"},
    {"C", "cubes in the ring"},
    {"[ ]", "face size"},
    {"Space", "spin the panorama"},
    {"PgUp PgDn", "step through the folder"},
    {"drop", "open a file or a folder"},
    {"", ""},
    {NULL, "VIEWS"},
    {"B M", "mirror ball, materials"},
    {"X", "cross"},
    {"D", "difference of two paths"},
    {"R", "reset"},
    {"", ""},
    {NULL, "VIDEO"},
    {"K O", "pause, loop"},
    {", .", "step a frame"},
    {"J L 0", "5 s back, 5 s on, start"},
    {"", ""},
    {NULL, "THE CAMERA"},
    {"drag ←↑↓→", "look around"},
    {"scroll", "zoom"},
    {"- =", "darker, brighter"},
    {"E", "automatic exposure"},
    {"T", "tone map"},
    {"", ""},
    {NULL, "THE WINDOW"},
    {"V", "vsync"},
    {"F F11", "full screen"},
    {"S", "save a screenshot"},
    {"H", "HUD"},
    {"F1", "these keys"},
    {"Esc", "quit"},
};

void sb_hud_draw_help(sb_canvas *canvas)
{
    const size_t second_column = 20;
    const double padding = 24;
    const double keys_width = sb_canvas_measure(canvas, SB_TEXT_BODY, "PgUp PgDn  ");
    const double column_width = 3.6 * keys_width;
    const double wide = column_width + 2.7 * keys_width + 2 * padding;
    const bool stacked = wide > canvas->width;
    const size_t rows = stacked ? SB_COUNT(help) : second_column - 1;
    const double fitting_height = floor((canvas->height - 2 * padding) / (double)rows);
    const double row_height = fmin(fmax(fitting_height, 14), 21);
    sb_box panel = {.width = stacked ? column_width + padding : wide,
                    .height = (double)rows * row_height + 2 * padding - 8};
    panel.x = fmax((canvas->width - panel.width) / 2, 0);
    panel.y = fmax((canvas->height - panel.height) / 2, 0);
    sb_canvas_box(canvas, panel, SB_HUD_RADIUS, sb_with_alpha(SB_COLOR_PANEL, 0xF0));
    const sb_pen top = {panel.x + padding, panel.y + padding + 10, SB_COLOR_ALERT};
    sb_pen pen = top;
    for (size_t i = 0; i < SB_COUNT(help); i++, pen.y += row_height) {
        if (i == second_column && !stacked)
            pen = (sb_pen){top.x + column_width, top.y, SB_COLOR_ALERT};
        const char *keys = help[i].keys;
        const sb_pen heading = {pen.x, pen.y, SB_COLOR_FAINT, SB_TEXT_SMALL};
        const sb_pen effect = {pen.x + keys_width, pen.y, SB_COLOR_TEXT};
        sb_canvas_text(canvas, pen, "%s", keys ? keys : "");
        sb_canvas_text(canvas, keys ? effect : heading, "%s", help[i].effect);
    }
}
