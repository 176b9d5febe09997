// The HUD's monospaced font, rasterised for one display scale so that a texel is a pixel.
#pragma once

#include "image/image.h"

typedef enum sb_text_size {
    SB_TEXT_BODY,
    SB_TEXT_SMALL,
    SB_TEXT_LARGE,
    SB_TEXT_SIZE_COUNT,
} sb_text_size;

// In pixels.
typedef struct sb_glyph {
    int32_t atlas_x, atlas_y, width, height;
    int32_t left, top; // from the pen, which is on the baseline
} sb_glyph;

typedef struct sb_font sb_font;

// Also makes the atlas, which has coverage in every channel. Release its pixels with free.
sb_font *sb_font_create(double scale, sb_image *atlas, sb_error *error);
void sb_font_destroy(sb_font *font); // accepts NULL

double sb_font_scale(const sb_font *font);
int32_t sb_font_advance(const sb_font *font, sb_text_size size);

// It has Latin, Greek, Cyrillic, punctuation and arrows. Any other character is a question mark.
sb_glyph sb_font_glyph(const sb_font *font, sb_text_size size, uint32_t character);
