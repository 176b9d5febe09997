// The upright and tilted fills from video and arrays. Include it after cube_math.h.
//
// A thread takes one texel of each face, and the faces share their angles. These sources are
// blended by hand, so arithmetic is the limit: on a GPU, cube_column.h takes up to a third longer.

// The bottom face counts its rows from the end, so that it shares the top's angles.
SB_FUNCTION vec2 upright_uv(sb_cube_parameters p, int face, int i, int j)
{
    float s = face_coordinate(p, i), t = face_coordinate(p, j);
    return face == 2 || face == 3 ? pole_uv(p, face, s, t) : side_uv(p, face, s, t);
}

// Four arctangents serve six texels. All six fetches are in flight before the first store.
SB_FUNCTION void fill_upright(sb_images images, sb_cube_parameters p, int i, int j)
{
    vec4 px = fetch(images, upright_uv(p, 0, i, j));
    vec4 nx = fetch(images, upright_uv(p, 1, i, j));
    vec4 py = fetch(images, upright_uv(p, 2, i, j));
    vec4 ny = fetch(images, upright_uv(p, 3, i, j));
    vec4 pz = fetch(images, upright_uv(p, 4, i, j));
    vec4 nz = fetch(images, upright_uv(p, 5, i, j));
    store(images, 0, i, j, px);
    store(images, 1, i, j, nx);
    store(images, 2, i, j, py);
    store(images, 3, i, p.size - 1 - j, ny);
    store(images, 4, i, j, pz);
    store(images, 5, i, j, nz);
}

SB_FUNCTION vec2 opposite_uv(vec3 d, vec2 uv)
{
    return vec2(d.x == 0.0f && d.z == 0.0f ? 0.5f : uv.x - 0.5f, 1.0f - uv.y);
}

// Under any rotation, opposite directions still share their angles.
SB_FUNCTION void fill_tilted(sb_images images, sb_cube_parameters p, int i, int j)
{
    float s = face_coordinate(p, i), t = face_coordinate(p, j);
    vec3 x = rotate(p, face_direction(0, s, t));
    vec3 y = rotate(p, face_direction(2, s, t));
    vec3 z = rotate(p, face_direction(4, s, t));
    vec2 x_uv = panorama_uv(x), y_uv = panorama_uv(y), z_uv = panorama_uv(z);

    vec4 px = fetch(images, x_uv);
    vec4 nx = fetch(images, opposite_uv(x, x_uv));
    vec4 py = fetch(images, y_uv);
    vec4 ny = fetch(images, opposite_uv(y, y_uv));
    vec4 pz = fetch(images, z_uv);
    vec4 nz = fetch(images, opposite_uv(z, z_uv));
    int last = p.size - 1;
    store(images, 0, i, j, px);
    store(images, 1, i, last - j, nx);
    store(images, 2, i, j, py);
    store(images, 3, last - i, j, ny);
    store(images, 4, i, j, pz);
    store(images, 5, i, last - j, nz);
}
