// The upright fill of a cube image, for GLSL and CUDA. Include it after cube_math.h.
//
// A thread takes texels from one column of one face. That needs more arctangents than fill_upright,
// but the memory is the limit, and it is quicker when the GPU works through one face at a time.

struct sb_column {
    vec4 colors[SB_COLUMN_TEXELS];
};

// Row j and those that follow, `gap` apart, so that neighbouring threads read neighbouring texels.
SB_FUNCTION sb_column fetch_column(sb_images images, sb_cube_parameters p, int face, int i, int j,
                                   int gap)
{
    float s = face_coordinate(p, i);
    vec2 uvs[SB_COLUMN_TEXELS];
    if (face == 2 || face == 3)
        for (int k = 0; k < SB_COLUMN_TEXELS; k++)
            uvs[k] = pole_uv(p, face, s, face_coordinate(p, j + k * gap));
    else
        for (int k = 0; k < SB_COLUMN_TEXELS; k++)
            uvs[k] = side_uv(p, face, s, face_coordinate(p, j + k * gap));

    sb_column column; // fetched after the branches, since lavapipe runs both
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        column.colors[k] = fetch(images, uvs[k]);
    return column;
}

SB_FUNCTION void fill_column(sb_images images, sb_cube_parameters p, int face, int i, int j,
                             int gap)
{
    sb_column column = fetch_column(images, p, face, i, j, gap);
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        if (j + k * gap < p.size)
            store(images, face, i, upright_row(p, face, j + k * gap), column.colors[k]);
}
