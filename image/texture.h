// KTX2 and DDS: a header, then uncompressed faces. Private to image/.
#pragma once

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
