// KTX2 and DDS: a header, then uncompressed faces. Private to image/.
#pragma once

#include <skybridge/base.h>
#include <stdio.h>

#include "image/host_cube.h"

typedef struct sb_texture {
    const sb_host_cube *cube;
    sb_image stored; // RGBA8 sRGB values, or linear RGBA16F or RGBA32F
    float gain;      // multiplies the cube's light
    FILE *stream;    // the caller looks for failed writes
} sb_texture;

bool sb_ktx2_encode(const sb_texture *texture, sb_error *error);
bool sb_dds_encode(const sb_texture *texture, sb_error *error);

// Whether the file begins as either does.
bool sb_texture_is_recognised(sb_blob file);

// Describes the cube, without its pixels. Anything but one uncompressed cube fails with
// SB_ERROR_UNSUPPORTED.
bool sb_texture_inspect(sb_blob file, sb_host_cube *cube, sb_error *error);

// Fills the levels of a cube that was so described.
bool sb_texture_decode(sb_blob file, const sb_host_cube *cube, sb_error *error);
