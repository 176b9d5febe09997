#version 450

layout(binding = 0) writeonly uniform image2D panorama;

void store(int unused, int face, int i, int j, vec4 color)
{
    imageStore(panorama, ivec2(i, j), color);
}

#include "shaders/planes.glsl"
