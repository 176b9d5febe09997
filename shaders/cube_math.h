// From a panorama to a cube: the mathematics that cubemap.comp and cubemap.cu both compile.
//
// The file that includes this defines SB_FUNCTION, and
//     sb_images                                   the two images, or a dummy where they are global
//     vec4 fetch(sb_images, vec2 uv)              samples the panorama, wrapping in u
//     void store(sb_images, int face, int i, int j, vec4)
//
// The panorama's centre lies on +Z, with +X to the right of it.

#include "shaders/atan.h"
#include "shaders/cube_faces.h"
#include "shaders/cube_parameters.h"

// From -1 to 1 across a face. The middle texel of an odd face gets exactly 0.
SB_FUNCTION float face_coordinate(sb_cube_parameters p, int i)
{
    return float(2 * i + 1 - p.size) * p.inverse_size;
}

SB_FUNCTION vec3 rotate(sb_cube_parameters p, vec3 d)
{
    return vec3(fma(p.rotation[0], d.x, fma(p.rotation[1], d.y, p.rotation[2] * d.z)),
                fma(p.rotation[3], d.x, fma(p.rotation[4], d.y, p.rotation[5] * d.z)),
                fma(p.rotation[6], d.x, fma(p.rotation[7], d.y, p.rotation[8] * d.z)));
}

// At a pole, where longitude means nothing, u is 1/2.
SB_FUNCTION vec2 panorama_uv(vec3 d)
{
    float level = sqrt(fma(d.x, d.x, d.z * d.z));
    return vec2(0.5f + atan2_turns(d.x, d.z), fma(-2.0f, atan2_turns(d.y, level), 0.5f));
}

SB_FUNCTION vec2 pole_uv(sb_cube_parameters p, int face, float s, float t)
{
    float radius = sqrt(fma(s, s, t * t));
    // Within the choice below, nvcc would work this out again for the second face.
    float u = 0.5f + p.yaw_turns + atan2_turns(s, t);
    float v = 2.0f * atan2_turns(radius, 1.0f);
    return vec2(radius > 0.0f ? u : 0.5f, face == 2 ? v : 1.0f - v);
}

SB_FUNCTION vec2 side_uv(sb_cube_parameters p, int face, float s, float t)
{
    float u = 0.5f + p.yaw_turns + atan_unit_turns(s);
    float v = fma(2.0f, atan_unit_turns(t * inversesqrt(fma(s, s, 1.0f))), 0.5f);
    return vec2(face == 0 ? u + 0.25f : face == 1 ? u - 0.25f : face == 4 ? u : u - 0.5f, v);
}

// Under yaw alone, where texel (i, j) of a face reads. The four sides share their angles, a quarter
// turn apart in u, and the poles mirror each other in v: four arctangents serve six texels. For
// that, the bottom face counts its rows from the end.
SB_FUNCTION vec2 upright_uv(sb_cube_parameters p, int face, int i, int j)
{
    float s = face_coordinate(p, i), t = face_coordinate(p, j);
    return face == 2 || face == 3 ? pole_uv(p, face, s, t) : side_uv(p, face, s, t);
}

// One texel of each face, for video and arrays; textures have cube_column.h. All six fetches are in
// flight before the first store.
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

// One texel of each face, under any rotation. Opposite directions still share their angles.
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
