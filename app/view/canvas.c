#include "app/view/canvas.h"

#include <math.h>
#include <stdarg.h>

#include "base/text.h"

enum {
    ELLIPSIS = 0x2026
};

static void add(sb_canvas *canvas, sb_hud_shape shape)
{
    if (canvas->count < canvas->capacity)
        canvas->shapes[canvas->count++] = shape;
}

static float to_pixels(const sb_canvas *canvas, double points)
{
    return (float)round(points * sb_font_scale(canvas->font));
}

void sb_canvas_box(sb_canvas *canvas, sb_box box, double radius, uint32_t color)
{
    const float x = to_pixels(canvas, box.x), y = to_pixels(canvas, box.y);
    const float width = fmaxf(to_pixels(canvas, box.x + box.width) - x, 1);
    const float height = fmaxf(to_pixels(canvas, box.y + box.height) - y, 1);
    const float corner = fminf(to_pixels(canvas, radius), fminf(width, height) / 2);
    add(canvas, (sb_hud_shape){x, y, width, height, corner, color, .atlas_x = -1});
}

static int32_t count_characters(const char *text)
{
    int32_t count = 0;
    for (; *text; count++)
        sb_text_next(&text);
    return count;
}

double sb_canvas_measure(const sb_canvas *canvas, sb_text_size size, const char *text)
{
    return count_characters(text) * sb_font_advance(canvas->font, size) /
           sb_font_scale(canvas->font);
}

int sb_canvas_line_bytes(const sb_canvas *canvas, sb_text_size size, const char *text, double room)
{
    const int characters = (int)fmax(room / sb_canvas_measure(canvas, size, " "), 1);
    const char *end = text, *after_space = NULL;
    for (int i = 0; *end && i < characters; i++)
        if (sb_text_next(&end) == ' ')
            after_space = end;
    if (*end == ' ')
        after_space = end + 1;
    return (int)((*end && after_space ? after_space : end) - text);
}

double sb_canvas_text(sb_canvas *canvas, sb_pen pen, const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    const int32_t advance = sb_font_advance(canvas->font, pen.size);
    const int32_t length = count_characters(line);
    const int32_t fitting = (int32_t)to_pixels(canvas, pen.room) / advance;
    const int32_t shown = pen.room != 0 ? SB_CLAMP(fitting, 0, length) : length;
    const int32_t left = (int32_t)to_pixels(canvas, pen.x) - shown * advance * (int)pen.align / 2;
    const char *next = line;
    for (int32_t i = 0; i < shown; i++) {
        const uint32_t character =
            i + 1 == shown && shown < length ? ELLIPSIS : sb_text_next(&next);
        const sb_glyph g = sb_font_glyph(canvas->font, pen.size, character);
        if (character != ' ')
            add(canvas, (sb_hud_shape){(float)(left + i * advance + g.left),
                                       to_pixels(canvas, pen.y) + (float)g.top, (float)g.width,
                                       (float)g.height, 0, pen.color, g.atlas_x, g.atlas_y});
    }
    return shown * advance / sb_font_scale(canvas->font);
}
