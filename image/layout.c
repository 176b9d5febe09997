#include "image/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/pixel.h"

const char *const sb_face_names[] = {"px", "nx", "py", "ny", "pz", "nz"};
const char *const sb_layout_names[] = {"cross", "vcross", "strip", "3x2", NULL};

const sb_grid *sb_layout_grid(sb_layout layout)
{
    static const sb_grid grids[] = {
        [SB_LAYOUT_CROSS] = {4, 3, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}},
        // Below ny, nz has to be turned for their shared edge to meet.
        [SB_LAYOUT_VERTICAL_CROSS] = {3, 4, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3, true}}},
        [SB_LAYOUT_STRIP] = {6, 1, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}},
        [SB_LAYOUT_3X2] = {3, 2, {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}}},
        [SB_LAYOUT_COLUMN] = {1, 6, {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}},
        // OpenEXR's +X is to the left of a panorama's centre, and ours is to the right.
        [SB_LAYOUT_EXR] = {1, 6, {{0, 1}, {0, 0}, {0, 2, true}, {0, 3, true}, {0, 4}, {0, 5}}},
    };
    return &grids[layout];
}

sb_image sb_layout_picture(sb_layout layout, const sb_image *face)
{
    const sb_grid *grid = sb_layout_grid(layout);
    return (sb_image){grid->columns * face->width, grid->rows * face->height, face->format,
                      face->alpha, face->linear};
}

uint32_t sb_layout_face_size(sb_layout layout, const sb_image *picture)
{
    const sb_grid *grid = sb_layout_grid(layout);
    const uint32_t size = picture->width / grid->columns;
    return picture->width == size * grid->columns && picture->height == size * grid->rows ? size
                                                                                          : 0;
}

static char *row_of_cell(const sb_image *picture, uint32_t size, struct sb_grid_cell cell,
                         uint32_t y)
{
    return (char *)sb_image_row(picture, cell.row * size + y) +
           (size_t)cell.column * size * sb_pixel_bytes(picture->format);
}

// As it is stored, but times its alpha.
static void load_pixel(const sb_image *picture, const char *row, uint32_t x, float (*value)[4])
{
    const sb_image stored = {.format = picture->format, .alpha = picture->alpha, .linear = true};
    sb_pixels_load(&stored, row + x * sb_pixel_bytes(picture->format), 1, value);
}

// A lossy codec leaves a few codes of noise, and smears a face up to one block into its neighbours.
static bool is_filled_with(const sb_image *picture, uint32_t size, struct sb_grid_cell cell,
                           const float filling[4])
{
    const uint32_t margin = SB_MIN(size / 4, 16), step = SB_DIVIDE_UP(size, 256);
    for (uint32_t y = margin; y < size - margin; y += step) {
        const char *row = row_of_cell(picture, size, cell, y);
        for (uint32_t x = margin; x < size - margin; x += step) {
            float value[1][4];
            load_pixel(picture, row, x, value);
            for (int c = 0; c < 4; c++)
                if (fabsf(value[0][c] - filling[c]) > (picture->linear ? filling[c] / 64 : 0.025F))
                    return false;
        }
    }
    return true;
}

static bool holds_face(const sb_grid *grid, struct sb_grid_cell cell)
{
    for (size_t face = 0; face < SB_FACE_COUNT; face++)
        if (grid->faces[face].column == cell.column && grid->faces[face].row == cell.row)
            return true;
    return false;
}

bool sb_layout_has_empty_corners(sb_layout layout, const sb_image *picture)
{
    const sb_grid *grid = sb_layout_grid(layout);
    const uint32_t size = sb_layout_face_size(layout, picture);
    float filling[1][4];
    load_pixel(picture, picture->pixels, 0, filling);
    // With nothing above or below its middle row, it may be a panorama between bars.
    bool has_arms = false;
    for (uint32_t i = 0; i < grid->columns * grid->rows; i++) {
        const struct sb_grid_cell cell = {i % grid->columns, i / grid->columns};
        if (cell.row == 1 || is_filled_with(picture, size, cell, filling[0]))
            continue;
        if (!holds_face(grid, cell))
            return false;
        has_arms = true;
    }
    return has_arms;
}

static bool rearrange(sb_layout layout, const sb_image *picture, bool apart, sb_error *error)
{
    const sb_grid *grid = sb_layout_grid(layout);
    const uint32_t size = sb_layout_face_size(layout, picture);
    const size_t pixel_bytes = sb_pixel_bytes(picture->format), row_bytes = size * pixel_bytes;
    const size_t cube_bytes = row_bytes * size * SB_FACE_COUNT;
    char *faces = sb_allocate_large(cube_bytes, error);
    if (!faces)
        return false;
    if (!apart)
        memcpy(faces, picture->pixels, cube_bytes);
    for (uint32_t row = 0; row < SB_FACE_COUNT * size; row++) {
        const struct sb_grid_cell cell = grid->faces[row / size];
        const uint32_t y = cell.upside_down ? size - 1 - row % size : row % size;
        char *packed = faces + row * row_bytes, *laid_out = row_of_cell(picture, size, cell, y);
        char *target = memcpy(apart ? packed : laid_out, apart ? laid_out : packed, row_bytes);
        if (cell.upside_down)
            sb_pixels_reverse(target, size, pixel_bytes);
    }
    if (apart)
        memcpy(picture->pixels, faces, cube_bytes);
    free(faces);
    return true;
}

bool sb_layout_take_apart(sb_layout layout, const sb_image *picture, sb_error *error)
{
    return rearrange(layout, picture, true, error);
}

bool sb_layout_put_together(const sb_image *picture, sb_error *error)
{
    return rearrange(SB_LAYOUT_3X2, picture, false, error);
}
