// What reading a picture found, beside its pixels.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

// How the camera was held: pitched up, and rolled clockwise as its holder sees it.
typedef struct sb_tilt {
    double pitch_degrees, roll_degrees;
    double heading_degrees; // turned to the right; only video's is followed
} sb_tilt;

typedef struct sb_image_notes {
    char warnings[8][256]; // for the user; they do not name the file
    uint32_t warning_count;
    float largest_value; // of any colour channel; 1 for 8-bit and 16-bit files
    sb_tilt tilt;        // for the caller to undo; zero unless the options asked for the pose
    bool is_exr_cube;

    // For image/source.c.
    size_t working_bytes;
    uint32_t shape_warning; // which warning, from 1, says that a picture's shape is unexplained
} sb_image_notes;

void sb_image_notes_add(sb_image_notes *notes, const char *format, ...) SB_PRINTF(2);
