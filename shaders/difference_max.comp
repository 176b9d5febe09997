// The largest difference between two cubes, over every texel.
#version 450

#include "shaders/difference.glsl"

layout(binding = 0) uniform sampler2DArray first;
layout(binding = 1) uniform sampler2DArray second;
layout(binding = 2) buffer result { int largest; };

shared int largest_here;

void main()
{
    if (gl_LocalInvocationIndex == 0)
        largest_here = 0;
    barrier();

    ivec2 at = min(ivec2(gl_GlobalInvocationID.xy), textureSize(first, 0).xy - 1);
    int codes = 0;
    for (int layer = 0; layer < 6; layer++)
        codes = max(codes, codes_apart(texelFetch(first, ivec3(at, layer), 0),
                                       texelFetch(second, ivec3(at, layer), 0)));
    if (codes > 0)
        atomicMax(largest_here, codes);
    barrier();

    if (gl_LocalInvocationIndex == 0 && largest_here > 0)
        atomicMax(largest, largest_here);
}
