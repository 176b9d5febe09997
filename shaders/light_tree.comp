#version 450

#define SOURCE_BINDING 0
#define TREE_BINDING 1
#define TREE_ACCESS coherent
#include "shaders/light.glsl"

layout(local_size_x = 64) in;

void store_cell(sb_bound unused, int index, int part, vec4 value)
{
    cells[2 * index + part] = value;
}

#include "shaders/light_tree.h"

void main()
{
    build_tree(0, parameters, int(gl_WorkGroupID.x), int(gl_LocalInvocationID.x));
}
