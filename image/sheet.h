// What an encoder is given: a picture that it pulls one row at a time, so that a cross is never
// assembled in memory.
#pragma once

#include <stdio.h>

#include "image/image.h"

// A picture made of equal tiles, which stay where they are in memory.
typedef struct sb_sheet {
    sb_image tile; // describes each; without pixels
    uint32_t columns, rows;
    struct sb_sheet_cell {
        const void *pixels; // NULL leaves the cell transparent black
        bool upside_down;   // turned by half a circle
    } cells[12];            // row by row
} sb_sheet;

typedef struct sb_encoding {
    sb_image image;   // as the file is to store it; without pixels
    float gain;       // multiplies the sheet's light
    uint32_t quality; // JPEG's
    uint32_t thread_count;
    FILE *stream; // the caller looks for failed writes
    const sb_sheet *sheet;
} sb_encoding;

// Fills `row` with RGBA pixels. Any thread may call it. Fails only after Ctrl-C.
bool sb_encoding_row(const sb_encoding *encoding, uint32_t y, void *row, sb_error *error);
