// A page of styled text, on which the views of `gaps` are laid out for a pipe or for a screen.
// All text is made printable on its way in, so no name from a capture can control the terminal.
#pragma once

#include <stdint.h>

#include "profile/array.h"

typedef enum sb_style {
    SB_STYLE_PLAIN,
    SB_STYLE_HEADING,
    SB_STYLE_FAINT,
    SB_STYLE_GRAPHICS,
    SB_STYLE_CUDA,
    SB_STYLE_COPY,
    SB_STYLE_IDLE,
    SB_STYLE_COUNT
} sb_style;

typedef struct sb_glyph {
    char bytes[5]; // one character, or "\n"
    uint8_t width; // in columns
    uint8_t style;
} sb_glyph;

typedef struct sb_page {
    int width;
    bool has_blocks; // the terminal takes UTF-8, so bars can be drawn in block elements
    sb_style style;  // of what is added next; a new line resets it
    int column;
    SB_ARRAY(sb_glyph) glyphs;
    sb_error error; // adding cannot fail, so look here at the end
} sb_page;

// A '\n' in `format` would be made printable too: end lines with sb_page_end_line.
void sb_page_add(sb_page *page, const char *format, ...) SB_PRINTF(2);
void sb_page_add_line(sb_page *page, sb_style style, const char *format, ...) SB_PRINTF(3);
void sb_page_end_line(sb_page *page);

// Adds text in exactly `width` columns: padded, or cut short with "..".
void sb_page_add_cell(sb_page *page, const char *text, int width);

// Adds text from the present column on, breaking lines between words, and ends the line.
void sb_page_add_wrapped(sb_page *page, const char *format, ...) SB_PRINTF(2);

// Adds one column, as dark as `share` (0 to 1) is large. Only 0 is blank.
void sb_page_add_shade(sb_page *page, double share);

void sb_page_print(const sb_page *page);
void sb_page_free(sb_page *page);

// Short strings by value, to be used within one printf.
typedef struct sb_phrase {
    char text[64];
} sb_phrase;

sb_phrase sb_phrase_duration(double duration_ns); // three significant digits: "13.8 ms"
sb_phrase sb_phrase_instant(int64_t time_ns);     // as --from takes it: "1052.314ms"
sb_phrase sb_phrase_share(double part, double whole);
sb_phrase sb_phrase_name(const char *name); // cut short if it is long
