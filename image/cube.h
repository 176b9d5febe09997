// Lays out and writes cube maps. Faces are in Vulkan's order and orientation.
#pragma once

#include "image/write.h"

enum {
    SB_FACE_COUNT = 6,
    SB_MAX_LEVEL_COUNT = 15, // of the largest face
};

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

typedef struct sb_host_cube {
    sb_image face; // describes a face of level 0; without pixels
    uint32_t level_count;
    const void *levels[SB_MAX_LEVEL_COUNT]; // each is six packed faces
} sb_host_cube;

// One face of one level. Its pixels are the cube's.
sb_image sb_host_cube_face(const sb_host_cube *cube, uint32_t level, uint32_t face);

// KTX2 and DDS get every level; sRGB values of more than 8 bits are made linear halves there.
// Other formats get level 0 in `layout`. `options` may be NULL.
bool sb_host_cube_write(const char *path, const sb_host_cube *cube, sb_layout layout,
                        const sb_write_options *options, sb_error *error);
