#version 450

layout(binding = 0) uniform sampler2DArray cube;

vec3 load(ivec2 texel, int face)
{
    return texelFetch(cube, ivec3(texel, face), 0).rgb;
}

#include "shaders/yuv.glsl"
