#include "image/place.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

#include "image/pixel.h"

uint32_t sb_exif_orientation(sb_blob exif)
{
    // libexif wants the prefix that JPEG gives the block, and reads no more than JPEG can hold.
    unsigned char block[UINT16_MAX] = "Exif\0";
    const size_t prefix_bytes = 6;
    const size_t size = SB_MIN(exif.size, sizeof block - prefix_bytes);
    if (size == 0)
        return 0;
    memcpy(block + prefix_bytes, exif.data, size);
    ExifData *data = exif_data_new_from_data(block, (unsigned)(prefix_bytes + size));
    if (!data)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const uint32_t orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                     ? exif_get_short(entry->data, exif_data_get_byte_order(data))
                                     : 0;
    exif_data_unref(data);
    return orientation;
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
