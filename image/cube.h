// Lays out and writes cube maps.
#pragma once

#include "image/host_cube.h"
#include "image/write.h"

// px, nx, py, ny, pz, nz.
extern const char *const sb_face_names[SB_FACE_COUNT];

typedef enum sb_layout {
    SB_LAYOUT_CROSS,
    SB_LAYOUT_VERTICAL_CROSS,
    SB_LAYOUT_STRIP,
    SB_LAYOUT_3X2,
} sb_layout;

// As the command line spells them. Ends with NULL.
extern const char *const sb_layout_names[];

// The size of the picture that holds faces like `face` in this layout.
sb_image sb_layout_picture(sb_layout layout, const sb_image *face);

// KTX2 and DDS get every level; sRGB values of more than 8 bits are made linear halves there.
// Other formats get level 0 in `layout`. `options` may be NULL.
bool sb_host_cube_write(const char *path, const sb_host_cube *cube, sb_layout layout,
                        const sb_write_options *options, sb_error *error);
