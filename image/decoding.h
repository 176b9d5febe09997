// What every decoder hands its picture to, and what is then done to it. Private to image/.
#pragma once

#include "image/baseline.h"
#include "image/colour.h"
#include "image/geometry.h"

// A picture as its file stores it.
typedef struct sb_stored {
    sb_image image;       // without pixels
    uint32_t orientation; // as EXIF numbers it, or 0
    sb_blob xmp;
    sb_colour_space colour;
    bool gain_map;       // which would make the picture HDR
    sb_placement canvas; // what the picture was cropped from, if the format itself says
    bool one_eye;        // the file keeps its eyes apart, and this is the one that was asked for
    size_t codec_bytes;  // what the decoder will allocate, if that grows with the picture
} sb_stored;

typedef struct sb_decoding {
    const sb_input_options *options;
    sb_image_notes *notes;
    const sb_image *target; // NULL to read the header alone
    sb_baseline *baseline;  // to be filled in from a JPEG's header, or NULL

    // The rest is not for decoders.
    sb_image picture, panorama;
    uint32_t orientation;
    sb_geometry geometry;
    sb_colour_transform *colour; // NULL for sRGB
    void *scratch;               // for a picture that cannot be decoded where its panorama will be
} sb_decoding;

// A decoder calls this once it has read the header, and before it allocates anything of the
// picture's size. It gives the place for the packed rows, or NULL if only the header was wanted.
bool sb_decoding_start(sb_decoding *decoding, const sb_stored *stored, void **pixels,
                       sb_error *error);

// With a target or a baseline: whether the rows are the panorama already.
bool sb_decoding_is_plain(const sb_decoding *decoding);

// Makes the decoded rows into `panorama`.
bool sb_decoding_finish(sb_decoding *decoding, sb_error *error);

void sb_decoding_destroy(sb_decoding *decoding);

#define SB_CUT_SHORT "the file is cut short"
