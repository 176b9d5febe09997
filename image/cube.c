#include "image/cube.h"

#include <math.h>

#include "base/file.h"
#include "image/texture.h"

const char *const sb_face_names[] = {"px", "nx", "py", "ny", "pz", "nz"};
const char *const sb_layout_names[] = {"cross", "vcross", "strip", "3x2", NULL};

enum {
    PX,
    NX,
    PY,
    NY,
    PZ,
    NZ,
    GAP
};
// clang-format off
static const struct {
    uint32_t columns, rows, faces[12];
} grids[] = {
    [SB_LAYOUT_CROSS] = {4, 3, {GAP, PY, GAP, GAP,
                                NX,  PZ, PX,  NZ,
                                GAP, NY, GAP, GAP}},
    [SB_LAYOUT_VERTICAL_CROSS] = {3, 4, {GAP, PY, GAP,
                                         NX,  PZ, PX,
                                         GAP, NY, GAP,
                                         GAP, NZ, GAP}},
    [SB_LAYOUT_STRIP] = {6, 1, {PX, NX, PY, NY, PZ, NZ}},
    [SB_LAYOUT_3X2] = {3, 2, {PX, NX, PY,
                              NY, PZ, NZ}},
};
// clang-format on

sb_image sb_layout_picture(sb_layout layout, const sb_image *face)
{
    sb_image picture = *face;
    picture.width *= grids[layout].columns;
    picture.height *= grids[layout].rows;
    return picture;
}

static sb_sheet lay_out(const sb_host_cube *cube, sb_layout layout)
{
    sb_sheet sheet = {cube->face, grids[layout].columns, grids[layout].rows};
    for (uint32_t i = 0; i < sheet.columns * sheet.rows; i++) {
        const uint32_t face = grids[layout].faces[i];
        if (face != GAP)
            sheet.cells[i].pixels = sb_host_cube_face(cube, 0, face).pixels;
        // Below ny, nz has to be turned for their shared edge to meet.
        sheet.cells[i].upside_down = layout == SB_LAYOUT_VERTICAL_CROSS && face == NZ;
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
