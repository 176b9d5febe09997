#include "image/cube.h"

#include <math.h>

#include "base/file.h"
#include "image/texture.h"

static sb_sheet lay_out(const sb_host_cube *cube, sb_layout layout)
{
    const sb_grid *grid = sb_layout_grid(layout);
    sb_sheet sheet = {cube->face, grid->columns, grid->rows};
    for (uint32_t face = 0; face < SB_FACE_COUNT; face++) {
        const struct sb_grid_cell cell = grid->faces[face];
        sheet.cells[cell.row * grid->columns + cell.column] =
            (struct sb_sheet_cell){sb_host_cube_face(cube, 0, face).pixels, cell.upside_down};
    }
    return sheet;
}

bool sb_host_cube_write(const char *path, const sb_host_cube *cube, sb_layout layout,
                        const sb_write_options *options, sb_error *error)
{
    sb_file_format format;
    if (!sb_file_format_from_path(path, &format, error))
        return false;
    if (!sb_file_format_is_texture(format)) {
        const sb_sheet sheet = lay_out(cube, layout);
        return sb_sheet_write(path, &sheet, options, error);
    }
    sb_output output;
    if (!sb_output_open(&output, path, error))
        return false;
    const sb_write_options how = options ? *options : (sb_write_options){0};
    const sb_texture texture = {cube, sb_stored_kind(format, &cube->face, how.format),
                                exp2f(how.exposure_stops), output.stream};
    if (format == SB_FILE_KTX2 ? sb_ktx2_encode(&texture, error) : sb_dds_encode(&texture, error))
        return sb_output_commit(&output, error);
    sb_output_discard(&output);
    return false;
}
