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

// Under yaw alone, where the top or bottom face reads. For the bottom, 3, pass -t.
SB_FUNCTION vec2 pole_uv(sb_cube_parameters p, int face, float s, float t)
{
    float radius = sqrt(fma(s, s, t * t));
    // Within the choice below, nvcc would work this out again for cube_six.h's second pole.
    float u = 0.5f + p.yaw_turns + atan2_turns(s, t);
    float v = 2.0f * atan2_turns(radius, 1.0f);
    return vec2(radius > 0.0f ? u : 0.5f, face == 2 ? v : 1.0f - v);
}

// The four sides lie a quarter turn apart in u.
SB_FUNCTION vec2 side_uv(sb_cube_parameters p, int face, float s, float t)
{
    float u = 0.5f + p.yaw_turns + atan_unit_turns(s);
    float v = fma(2.0f, atan_unit_turns(t * inversesqrt(fma(s, s, 1.0f))), 0.5f);
    return vec2(face == 0 ? u + 0.25f : face == 1 ? u - 0.25f : face == 4 ? u : u - 0.5f, v);
}
