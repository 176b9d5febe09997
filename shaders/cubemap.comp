// The glsl path. Its twin is cuda/cubemap.cu.
#version 450

layout(local_size_x_id = 0, local_size_y_id = 1) in;
layout(constant_id = 2) const int shape = 0;
layout(constant_id = 3) const int taps = 0;
layout(constant_id = 4) const int flags = 0;

layout(binding = 0) uniform sampler2D panorama;
layout(binding = 1) writeonly uniform image2DArray cube;

#define SB_FUNCTION
#define sb_images int
#include "shaders/half.glsl"

vec4 fetch(sb_images unused, vec2 uv)
{
    return textureLod(panorama, uv, 0.0);
}

void store(sb_images unused, int face, int i, int j, vec4 color)
{
    imageStore(cube, ivec3(i, j, face), round_for_store(color, flags));
}

#include "shaders/cube_math.h"

#include "shaders/cube_column.h"
#include "shaders/cube_filters.h"

layout(push_constant) uniform constants { sb_cube_parameters parameters; };

void main()
{
    sb_cube_parameters p = parameters;
    p.taps = taps; // as constants, so that the other filters compile away
    p.flags = flags;
    ivec3 at = ivec3(gl_GlobalInvocationID), group = ivec3(gl_WorkGroupID);
    if (shape != SB_SHAPE_GENERAL)
        fill_column(0, p, shape,
                    find_column(at.z, group.x, group.y, int(gl_WorkGroupSize.x),
                                int(gl_WorkGroupSize.y), int(gl_LocalInvocationIndex)));
    else if (at.x < p.size && at.y < p.size)
        fill_general(0, p, at.z, at.x, at.y);
}
