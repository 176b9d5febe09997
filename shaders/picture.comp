// A panorama or a flat view, on the glsl path. Its twin is cuda/picture.cu.
#version 450

layout(local_size_x = 16, local_size_y = 16) in;
layout(constant_id = 0) const int taps = 0;
layout(constant_id = 1) const int flags = 0;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) writeonly uniform image2D picture;

#define SB_FUNCTION
#define sb_images int
#include "shaders/half.glsl"

vec4 fetch(sb_images unused, vec2 uv)
{
    return textureLod(source, uv, 0.0);
}

void store(sb_images unused, int face, int i, int j, vec4 color)
{
    imageStore(picture, ivec2(i, j), round_for_store(color, flags));
}

#include "shaders/cube_math.h"

#include "shaders/cube_filters.h"

layout(push_constant) uniform constants { sb_cube_parameters parameters; };

void main()
{
    sb_cube_parameters p = parameters;
    p.taps = taps; // as constants, so that the other filters compile away
    p.flags = flags;
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x < p.size && at.y < p.height)
        fill_general(0, p, 4, at.x, at.y);
}
