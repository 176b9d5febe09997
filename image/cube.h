// Lays out and writes cube maps.
#pragma once

#include "image/layout.h"
#include "image/write.h"

// KTX2 and DDS get every level; sRGB values of more than 8 bits are made linear halves there.
// Other formats get level 0 in `layout`. `options` may be NULL.
bool sb_host_cube_write(const char *path, const sb_host_cube *cube, sb_layout layout,
                        const sb_write_options *options, sb_error *error);
