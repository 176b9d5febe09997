// What the HUD's files share: its colours, and its parts.
#pragma once

#include "app/view/viewer.h"

#define SB_COLOR_PANEL 0x0C1118DCU
#define SB_COLOR_TEXT 0xF2F5F9FFU
#define SB_COLOR_SOFT 0xB4BFCEFFU
#define SB_COLOR_FAINT 0x8490A2FFU
#define SB_COLOR_TRACK 0xFFFFFF14U
#define SB_COLOR_ALERT 0xFFB454FFU // warnings and hand-offs

enum {
    SB_HUD_MARGIN = 12, // around a panel
    SB_HUD_PADDING = 14,
    SB_HUD_RADIUS = 8,
};

static inline uint32_t sb_path_color(sb_path path)
{
    return path == SB_PATH_CUDA ? 0x94DC4CFFU : path == SB_PATH_GLSL ? 0x5CB3FFFFU : 0xD49BFFFFU;
}

// hud_cards.c: each fills the inside of a card.
void sb_hud_draw_paths(sb_canvas *canvas, const sb_viewer *viewer, sb_box box);
void sb_hud_draw_plot(sb_canvas *canvas, const sb_viewer *viewer, sb_box box);
void sb_hud_draw_timeline(sb_canvas *canvas, const sb_viewer *viewer, sb_box box);
void sb_hud_draw_passes(sb_canvas *canvas, const sb_viewer *viewer, sb_box box);

// hud_notes.c. `floor` is the lowest y that a part may reach.
void sb_hud_draw_status(sb_canvas *canvas, const sb_viewer *viewer);
void sb_hud_draw_face_labels(sb_canvas *canvas, const sb_viewer *viewer);
void sb_hud_draw_difference(sb_canvas *canvas, const sb_viewer *viewer);
void sb_hud_draw_message(sb_canvas *canvas, const sb_viewer *viewer, double floor);
void sb_hud_draw_help(sb_canvas *canvas);

// hud_video.c: a video's position bar. Returns the floor that it leaves.
double sb_hud_draw_position(sb_canvas *canvas, sb_viewer *viewer, double floor);
