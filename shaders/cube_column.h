// The upright and tilted fills from a texture, for GLSL and CUDA. Include it after cube_math.h.
//
// A thread takes texels from one column of one face. That needs more arctangents than cube_six.h,
// but the memory is the limit, and it is quicker when the GPU works through one face at a time.

// Texel (i, j) and those below it, `gap` apart, so that threads side by side read side by side.
struct sb_column {
    int face, i, j, gap;
};

struct sb_column_colors {
    vec4 rows[SB_COLUMN_TEXELS];
};

// A group's threads run down strips four texels wide, since a warp's stores are quickest as 4×8.
// The group's width is a multiple of 4, and its height a power of two.
SB_FUNCTION sb_column find_column(int face, int group_x, int group_y, int width, int height,
                                  int thread)
{
    int strip = thread >> 2 >> findLSB(height), row = (thread >> 2) & (height - 1);
    sb_column column = {face, group_x * width + 4 * strip + (thread & 3),
                        SB_COLUMN_TEXELS * group_y * height + row, height};
    return column;
}

SB_FUNCTION sb_column_colors fetch_column(sb_images images, sb_cube_parameters p, int shape,
                                          sb_column c)
{
    float s = face_coordinate(p, c.i), t[SB_COLUMN_TEXELS];
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        t[k] = face_coordinate(p, c.j + k * c.gap);

    vec2 uvs[SB_COLUMN_TEXELS];
    if (shape == SB_SHAPE_TILTED) { // rotation is linear, so two serve the whole column
        vec3 middle = rotate(p, face_direction(c.face, s, 0.0f));
        vec3 down = rotate(p, face_direction(c.face, s, 1.0f) - face_direction(c.face, s, 0.0f));
        for (int k = 0; k < SB_COLUMN_TEXELS; k++)
            uvs[k] = panorama_uv(vec3(fma(down.x, t[k], middle.x), fma(down.y, t[k], middle.y),
                                      fma(down.z, t[k], middle.z)));
    } else if (c.face == 2 || c.face == 3) {
        for (int k = 0; k < SB_COLUMN_TEXELS; k++)
            uvs[k] = pole_uv(p, c.face, s, c.face == 2 ? t[k] : -t[k]);
    } else {
        for (int k = 0; k < SB_COLUMN_TEXELS; k++)
            uvs[k] = side_uv(p, c.face, s, t[k]);
    }

    sb_column_colors colors; // fetched after the branches, since lavapipe runs them all
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        colors.rows[k] = fetch(images, uvs[k]);
    return colors;
}

SB_FUNCTION void fill_column(sb_images images, sb_cube_parameters p, int shape, sb_column c)
{
    if (c.i >= p.size || c.j >= p.size)
        return;
    sb_column_colors colors = fetch_column(images, p, shape, c);
    for (int k = 0; k < SB_COLUMN_TEXELS; k++)
        if (c.j + k * c.gap < p.size)
            store(images, c.face, c.i, c.j + k * c.gap, colors.rows[k]);
}
