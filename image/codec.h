// What the file formats have in common. Private to image/.
#pragma once

#include <stdio.h>

#include "base/blob.h"
#include "image/image.h"

// A picture as its file stores it.
typedef struct sb_stored {
    sb_image image;       // without pixels
    uint32_t orientation; // as EXIF numbers it, or 0
    sb_blob xmp;
} sb_stored;

typedef struct sb_decoding sb_decoding;

// A decoder calls this once it has read the header, and before it allocates anything of the
// picture's size. It gives the place for the packed rows, or NULL if only the header was wanted.
bool sb_decoding_start(sb_decoding *decoding, const sb_stored *stored, void **pixels,
                       sb_error *error);

bool sb_jpeg_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_png_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_tiff_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_radiance_decode(sb_blob file, sb_decoding *decoding, sb_error *error);
bool sb_exr_decode(sb_blob file, sb_decoding *decoding, sb_error *error);

#define SB_CUT_SHORT "the file is cut short"

// Encoders pull rows one at a time, so that a cross is never assembled in memory.
typedef struct sb_encoding {
    sb_image image;   // as the file is to store it; without pixels
    uint32_t quality; // JPEG's
    uint32_t thread_count;
    FILE *stream; // the caller looks for failed writes
    const struct sb_sheet *sheet;
} sb_encoding;

// Fills `row` with RGBA pixels. Any thread may call it. Fails only after Ctrl-C.
bool sb_encoding_row(const sb_encoding *encoding, uint32_t y, void *row, sb_error *error);

bool sb_jpeg_encode(const sb_encoding *encoding, sb_error *error);
bool sb_png_encode(const sb_encoding *encoding, sb_error *error);
bool sb_radiance_encode(const sb_encoding *encoding, sb_error *error);
bool sb_exr_encode(const sb_encoding *encoding, sb_error *error);
