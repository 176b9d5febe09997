#version 450

#define TREE_BINDING 0
#define TREE_ACCESS readonly
#include "shaders/light.glsl"

layout(local_size_x = SB_FILTER_THREADS) in;
layout(binding = 1) writeonly uniform image2DArray level0;
layout(binding = 2) writeonly uniform image2DArray level1;
layout(binding = 3) writeonly uniform image2DArray level2;
layout(binding = 4) writeonly uniform image2DArray level3;

void store_texel(sb_bound unused, int target, int face, int i, int j, vec4 color)
{
    color = round_for_store(color, parameters.target_flags);
    if (target == 0)
        imageStore(level0, ivec3(i, j, face), color);
    else if (target == 1)
        imageStore(level1, ivec3(i, j, face), color);
    else if (target == 2)
        imageStore(level2, ivec3(i, j, face), color);
    else
        imageStore(level3, ivec3(i, j, face), color);
}

#include "shaders/light_filter.h"

void main()
{
    ivec3 group = ivec3(gl_WorkGroupID);
    filter_levels(0, parameters, group.z, group.y * SB_FILTER_TILES_A_ROW + group.x,
                  int(gl_LocalInvocationID.x));
}
