// A cube map in host memory. Faces are in Vulkan's order and orientation.
#pragma once

#include "image/image.h"

enum {
    SB_FACE_COUNT = 6,
    SB_MAX_LEVEL_COUNT = 15, // of the largest face
};

typedef struct sb_host_cube {
    sb_image face; // describes a face of level 0; without pixels
    uint32_t level_count;
    const void *levels[SB_MAX_LEVEL_COUNT]; // each is six packed faces
    bool is_flat; // a level is one square picture: a 2D texture, for KTX2 and DDS alone
} sb_host_cube;

// One face of one level. Its pixels are the cube's.
static inline sb_image sb_host_cube_face(const sb_host_cube *cube, uint32_t level, uint32_t face)
{
    sb_image image = cube->face;
    image.width = image.height = SB_MAX(cube->face.width >> level, 1);
    image.pixels = (char *)cube->levels[level] + face * sb_image_bytes(&image);
    return image;
}
