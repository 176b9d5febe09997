#include "image/sheet.h"

#include <string.h>

#include "base/process.h"
#include "image/pixel.h"

bool sb_encoding_row(const sb_encoding *encoding, uint32_t y, void *row, sb_error *error)
{
    const sb_sheet *sheet = encoding->sheet;
    const sb_image *tile = &sheet->tile;
    const size_t pixel_bytes = sb_pixel_bytes(encoding->image.format);
    for (uint32_t column = 0; column < sheet->columns; column++) {
        const struct sb_sheet_cell *cell =
            &sheet->cells[y / tile->height * sheet->columns + column];
        char *target = (char *)row + (size_t)column * tile->width * pixel_bytes;
        if (!cell->pixels) {
            memset(target, 0, tile->width * pixel_bytes);
            continue;
        }
        const size_t line =
            cell->upside_down ? tile->height - 1 - y % tile->height : y % tile->height;
        const char *source =
            (const char *)cell->pixels + line * tile->width * sb_pixel_bytes(tile->format);
        sb_pixels_expose(tile, source, tile->width, encoding->gain, &encoding->image, target);
        if (cell->upside_down)
            sb_pixels_reverse(target, tile->width, pixel_bytes);
    }
    return sb_check_interrupt(error);
}
