#version 450

layout(binding = 0) writeonly uniform image2DArray cube;

void store(int unused, int face, int i, int j, vec4 color)
{
    imageStore(cube, ivec3(i, j, face), color);
}

#include "shaders/planes.glsl"
