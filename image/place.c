#include "image/place.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/process.h"
#include "image/pixel.h"

sb_placement sb_cylinder_placement(uint32_t full_width, uint32_t left, double horizon)
{
    return (sb_placement){full_width, SB_DIVIDE_UP(full_width, 2), left,
                          .radius = full_width / (2 * SB_PI), .horizon = horizon};
}

bool sb_orientation_is_sideways(uint32_t orientation)
{
    return orientation >= 5 && orientation <= 8;
}

bool sb_image_turn_upright(sb_image *image, uint32_t orientation, sb_error *error)
{
    if (orientation < 2 || orientation > 8)
        return true;
    sb_image stored = *image;
    stored.pixels = sb_allocate(sb_image_bytes(image), 1, error);
    if (!stored.pixels)
        return false;
    memcpy(stored.pixels, image->pixels, sb_image_bytes(image));

    const bool sideways = sb_orientation_is_sideways(orientation);
    const bool columns_reversed = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool rows_reversed =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    if (sideways) {
        image->width = stored.height;
        image->height = stored.width;
    }
    const size_t pixel_bytes = sb_pixel_bytes(image->format);
    for (uint32_t row = 0; row < stored.height; row++) {
        const char *source = sb_image_row(&stored, row);
        const uint32_t j = rows_reversed ? stored.height - 1 - row : row;
        for (uint32_t column = 0; column < stored.width; column++) {
            const uint32_t i = columns_reversed ? stored.width - 1 - column : column;
            char *target = sb_image_row(image, sideways ? i : j);
            memcpy(target + (sideways ? j : i) * pixel_bytes, source + column * pixel_bytes,
                   pixel_bytes);
        }
    }
    free(stored.pixels);
    return true;
}

void sb_image_crop(sb_image *image, sb_region region)
{
    if (region.width == image->width && region.height == image->height)
        return;
    const sb_image whole = *image;
    const size_t pixel_bytes = sb_pixel_bytes(image->format);
    image->width = region.width;
    image->height = region.height;
    for (uint32_t y = 0; y < region.height; y++)
        memmove(sb_image_row(image, y),
                (char *)sb_image_row(&whole, region.top + y) + region.left * pixel_bytes,
                region.width * pixel_bytes);
}

static void reverse(char *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const char first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

void sb_image_place(sb_image *picture, const sb_placement *placement)
{
    const sb_image part = *picture;
    picture->width = placement->full_width;
    picture->height = placement->full_height;
    const size_t pixel_bytes = sb_pixel_bytes(part.format);
    const size_t part_bytes = part.width * pixel_bytes;
    const size_t row_bytes = picture->width * pixel_bytes;
    const size_t left_bytes = placement->left * pixel_bytes;
    const size_t start = SB_MIN(left_bytes, row_bytes - part_bytes);
    const size_t overhang = left_bytes - start;

    // From the bottom up, so that no row lands on one that has yet to move.
    for (uint32_t y = picture->height; y-- > 0;) {
        char *row = sb_image_row(picture, y);
        if (y < placement->top || y >= placement->top + part.height) {
            memset(row, 0, row_bytes);
            continue;
        }
        memmove(row + start, sb_image_row(&part, y - placement->top), part_bytes);
        memset(row, 0, start);
        memset(row + start + part_bytes, 0, row_bytes - start - part_bytes);
        if (overhang) { // three reversals rotate the row
            reverse(row, row_bytes);
            reverse(row, overhang);
            reverse(row + overhang, row_bytes - overhang);
        }
    }
}

// Where the upper edge of the panorama's row `y` meets the cylinder.
static double cylinder_row(const sb_placement *placement, uint32_t y)
{
    const double latitude = SB_PI * (0.5 - (double)y / placement->full_height);
    return placement->horizon - placement->radius * tan(latitude);
}

// Columns are longitudes already. Away from the horizon a row of the sphere covers several of the
// cylinder's, and takes the mean of their light.
bool sb_image_place_cylinder(const sb_image *picture, const sb_placement *placement,
                             const sb_image *panorama, sb_error *error)
{
    sb_image band = *panorama;
    const uint32_t width = band.width = picture->width;
    float(*light)[4] = sb_allocate((size_t)2 * width, sizeof *light, error);
    if (!light)
        return false;
    float(*sum)[4] = light + width;
    bool ok = true;
    for (uint32_t y = 0; y < band.height && (ok = sb_check_interrupt(error)); y++) {
        const double upper = cylinder_row(placement, y), lower = cylinder_row(placement, y + 1);
        if (lower <= 0 || upper >= picture->height) {
            memset(sb_image_row(&band, y), 0, width * sb_pixel_bytes(band.format));
            continue;
        }
        memset(sum, 0, width * sizeof *sum);
        for (uint32_t row = (uint32_t)fmax(upper, 0); row < lower && row < picture->height; row++) {
            const float weight =
                (float)((fmin(row + 1, lower) - fmax(row, upper)) / (lower - upper));
            sb_pixels_load(picture, sb_image_row(picture, row), width, light);
            for (uint32_t x = 0; x < width; x++)
                for (int c = 0; c < 4; c++)
                    sum[x][c] += weight * light[x][c];
        }
        sb_pixels_store(&band, sum, width, sb_image_row(&band, y));
    }
    free(light);
    if (ok && width < panorama->width)
        sb_image_place(&band, placement);
    return ok;
}
