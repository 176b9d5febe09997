// What the viewer draws over its picture.
#pragma once

#include "app/view/canvas.h"
#include "app/view/stats.h"

struct sb_viewer;

// Zeroed, it is ready.
typedef struct sb_hud {
    sb_font *font;
    sb_stats readings; // a copy, which changes slowly enough to be read
    int64_t readings_ns;
    sb_box position_bar; // what a click must hit, in window widths; empty if it is not on show
} sb_hud;

void sb_hud_destroy(sb_hud *hud);

// Before a frame begins: gives the stage a font at the display's scale, unless it has one.
bool sb_hud_prepare(struct sb_viewer *viewer, sb_error *error);

// How many rows at the bottom of the picture it hides.
uint32_t sb_hud_covered_rows(const struct sb_viewer *viewer);

// Adds the pass, if there is anything to show.
void sb_hud_declare(struct sb_viewer *viewer);
