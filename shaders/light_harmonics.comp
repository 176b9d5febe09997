#version 450

#define TREE_BINDING 0
#define TREE_ACCESS readonly
#define TABLE_BINDING 1
#include "shaders/light.glsl"

#include "shaders/light_harmonics.h"

layout(local_size_x = SB_HARMONIC_COUNT) in;

void main()
{
    project_harmonic(0, parameters, int(gl_LocalInvocationID.x));
}
