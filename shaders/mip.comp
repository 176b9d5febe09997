// One mip of a cube from the mip above it: linear light, weighted by solid angle. A blit would
// weigh a face's corners five times too much.
#version 450

#define SB_FUNCTION
#include "shaders/atan.h"
#include "shaders/color.h"
#include "shaders/half.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int flags = 0;

layout(binding = 0) uniform sampler2DArray source;
layout(binding = 1) writeonly uniform image2DArray target;

// Of a triangle on the plane z = 1, up to a constant factor (Van Oosterom and Strackee, 1983).
// Unlike the usual difference of four arctangents, it keeps its precision for tiny triangles.
float solid_angle(vec3 a, vec3 b, vec3 c, float twice_area)
{
    float la = length(a), lb = length(b), lc = length(c);
    return atan2_turns(twice_area, la * lb * lc + dot(a, b) * lc + dot(a, c) * lb + dot(b, c) * la);
}

float rectangle_solid_angle(vec2 low, vec2 extent, bool small)
{
    if (small) { // the value at its middle serves
        float nearness = inversesqrt(1.0 + dot(low + 0.5 * extent, low + 0.5 * extent));
        return extent.x * extent.y * nearness * nearness * nearness;
    }
    vec3 a = vec3(low, 1.0), c = vec3(low + extent, 1.0);
    return solid_angle(a, vec3(c.x, a.y, 1.0), c, extent.x * extent.y) +
           solid_angle(a, vec3(a.x, c.y, 1.0), c, extent.x * extent.y);
}

void main()
{
    int from = textureSize(source, 0).x, to = imageSize(target).x;
    ivec3 at = ivec3(gl_GlobalInvocationID);
    if (at.x >= to || at.y >= to)
        return;

    // In units of 1 / (from * to) of a face, the edges of both grids are whole numbers. From an
    // odd size, a texel covers parts of three each way.
    ivec2 low = at.xy * from, high = low + from;
    float unit = 2.0 / float(from * to);
    vec4 sum = vec4(0.0);
    precise float total_weight = 0.0;
    for (int y = low.y / to; y * to < high.y; y++) {
        for (int x = low.x / to; x * to < high.x; x++) {
            ivec2 begin = max(low, ivec2(x, y) * to), end = min(high, ivec2(x + 1, y + 1) * to);
            float weight = rectangle_solid_angle(vec2(begin) * unit - 1.0, vec2(end - begin) * unit,
                                                 from >= 64);
            sum += open_texel(texelFetch(source, ivec3(x, y, at.z), 0), flags) * weight;
            total_weight += weight;
        }
    }
    imageStore(target, at, round_for_store(close_texel(mean_of(sum, total_weight), flags), flags));
}
