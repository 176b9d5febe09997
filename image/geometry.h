// Decides which of a picture's pixels are used, and where on the sphere they go, from the file's
// tags and the user's options. Private to image/.
#pragma once

#include "image/input.h"
#include "image/notes.h"
#include "image/place.h"

// What the file says.
typedef struct sb_geometry_clues {
    uint32_t width, height; // once upright
    sb_blob xmp;
    sb_placement canvas; // zeroed if the picture is all of it
    bool one_eye;        // there is no other in the picture
    bool is_video;       // which cannot be a cube or a cylinder
} sb_geometry_clues;

typedef struct sb_geometry {
    sb_region used;
    sb_placement placement; // of that region
} sb_geometry;

// The half of a stereo pair that the options ask for, or else the whole picture.
sb_region sb_geometry_choose_eye(const sb_geometry_clues *clues, const sb_input_options *options);

// Places geometry->used. The notes get the tilt, and a warning of anything doubtful.
bool sb_geometry_place(sb_geometry *geometry, const sb_geometry_clues *clues,
                       const sb_input_options *options, sb_image_notes *notes, sb_error *error);

bool sb_geometry_covers_sphere(const sb_geometry *geometry);
