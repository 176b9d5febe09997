// How one picture holds the six faces of a cube.
#pragma once

#include "image/host_cube.h"

// px, nx, py, ny, pz, nz.
extern const char *const sb_face_names[SB_FACE_COUNT];

typedef enum sb_layout {
    SB_LAYOUT_CROSS,
    SB_LAYOUT_VERTICAL_CROSS,
    SB_LAYOUT_STRIP,
    SB_LAYOUT_3X2,
    // These are only read.
    SB_LAYOUT_COLUMN, // a strip from top to bottom
    SB_LAYOUT_EXR,    // OpenEXR's cube map
} sb_layout;

// Of those that are written, as the command line spells them. Ends with NULL.
extern const char *const sb_layout_names[];

typedef struct sb_grid {
    uint32_t columns, rows;
    struct sb_grid_cell {
        uint32_t column, row;
        bool upside_down; // turned by half a circle
    } faces[SB_FACE_COUNT];
} sb_grid;

const sb_grid *sb_layout_grid(sb_layout layout);

// Describes the picture that holds six such faces; without pixels.
sb_image sb_layout_picture(sb_layout layout, const sb_image *face);

// The size of the faces, or 0 if the picture has another shape.
uint32_t sb_layout_face_size(sb_layout layout, const sb_image *picture);

// Whether the cells between the faces are all one colour, or transparent, and the arms of the cross
// are not. The picture must have the layout's shape.
bool sb_layout_has_empty_corners(sb_layout layout, const sb_image *picture);

// Rearranges a picture in place, into six packed faces.
bool sb_layout_take_apart(sb_layout layout, const sb_image *picture, sb_error *error);

// The reverse, into a picture of SB_LAYOUT_3X2, whose pixels are six packed faces at first.
bool sb_layout_put_together(const sb_image *picture, sb_error *error);
