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

// Of all six faces of these levels.
static inline size_t sb_host_cube_bytes(const sb_image *face, uint32_t level_count)
{
    size_t texels = 0;
    for (uint32_t level = 0; level < level_count; level++)
        texels += (size_t)(face->width >> level) * (face->width >> level);
    return SB_FACE_COUNT * texels * sb_pixel_bytes(face->format);
}

// A cube whose levels follow each other in memory, largest first.
static inline sb_host_cube sb_host_cube_packed(const sb_image *face, uint32_t level_count,
                                               const void *memory)
{
    sb_host_cube cube = {*face, level_count};
    for (uint32_t level = 0; level < level_count; level++)
        cube.levels[level] = (const char *)memory + sb_host_cube_bytes(face, level);
    return cube;
}
