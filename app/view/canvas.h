// Boxes and text for the HUD pass. Lengths are in points, which the font's scale turns into whole
// pixels, so that edges are crisp on any display.
#pragma once

#include "app/view/font.h"
#include "passes/hud.h"

typedef struct sb_canvas {
    const sb_font *font;
    double width, height;
    sb_hud_shape *shapes;
    uint32_t count, capacity; // shapes past the capacity are dropped
} sb_canvas;

typedef struct sb_box {
    double x, y, width, height;
} sb_box;

// At least a pixel each way. `color` is 0xRRGGBBAA.
void sb_canvas_box(sb_canvas *canvas, sb_box box, double radius, uint32_t color);

typedef enum sb_align {
    SB_ALIGN_LEFT,
    SB_ALIGN_CENTRE,
    SB_ALIGN_RIGHT,
} sb_align;

typedef struct sb_pen {
    double x, y; // y is the baseline
    uint32_t color;
    sb_text_size size;
    sb_align align;
    double room; // longer text is cut short with an ellipsis; 0 is no limit
} sb_pen;

// Returns the width of what it wrote.
double sb_canvas_text(sb_canvas *canvas, sb_pen pen, const char *format, ...) SB_PRINTF(3);

double sb_canvas_measure(const sb_canvas *canvas, sb_text_size size, const char *text);

// How many bytes of `text` go on a line with so much room. It breaks after a space if it can.
int sb_canvas_line_bytes(const sb_canvas *canvas, sb_text_size size, const char *text, double room);

static inline uint32_t sb_with_alpha(uint32_t color, uint32_t alpha)
{
    return (color & ~0xFFU) | alpha;
}
