// What an EXIF block says of how to show its picture. Private to image/.
#pragma once

#include <skybridge/base.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct sb_exif {
    uint32_t orientation; // 0 if it has none
    bool adobe_rgb;       // cameras say so here, and embed no profile
} sb_exif;

// The block may have JPEG's prefix or not, and may be empty.
sb_exif sb_exif_read(sb_blob exif);
