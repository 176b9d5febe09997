// Makes decoded pixels safe to filter. Private to image/.
#pragma once

#include "image/image.h"
#include "image/notes.h"

// Replaces and counts NaN, infinite and negative values, finds the largest value, and marks the
// image opaque if it is.
void sb_image_clean(sb_image *image, sb_image_notes *notes);
