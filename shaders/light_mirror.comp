#version 450

#define SOURCE_BINDING 0
#include "shaders/light.glsl"

#include "shaders/light_gather.h"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) writeonly uniform image2DArray level;

void main()
{
    ivec3 at = ivec3(gl_GlobalInvocationID);
    int size = parameters.sizes[0];
    if (at.x >= size || at.y >= size)
        return;
    vec4 color = mean_texel(parameters, gather(0, parameters, size, at.z, at.x, at.y).light);
    imageStore(level, at, round_for_store(color, parameters.target_flags));
}
