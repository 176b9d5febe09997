#version 450

layout(binding = 0) uniform sampler2D picture;

vec3 load(ivec2 texel, int face)
{
    return texelFetch(picture, texel, 0).rgb;
}

#include "shaders/yuv.glsl"
