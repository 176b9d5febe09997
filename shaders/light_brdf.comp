#version 450

#define TABLE_BINDING 0
#include "shaders/light.glsl"

#include "shaders/light_brdf.h"

layout(local_size_x = 8, local_size_y = 8) in;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID);
    if (at.x < parameters.sizes[0] && at.y < parameters.sizes[0])
        integrate_brdf(0, parameters, at.x, at.y);
}
