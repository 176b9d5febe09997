// What CUDA writes into each frame of test_libplacebo.c.
#pragma once

enum {
    STAMP_CELLS = 32, // along each side
    STAMP_CELL_TEXELS = 16,
    STAMP_TEXELS = STAMP_CELLS * STAMP_CELL_TEXELS
};

// An RGBA8 texel that tells its frame and its cell.
#define STAMP(frame, column, row) ((frame) | (column) << 16 | (row) << 24)
