// What the lighting kernels share. GLSL and CUDA both compile this and the other light_*.h.
//
// The file that includes one defines SB_FUNCTION, SB_SHARED, SB_UNROLL, sb_bound (the pass's
// resources, or a dummy where they are global), and those of these that it calls:
//     vec4 fetch_texel(sb_bound, int face, int i, int j)
//     void store_texel(sb_bound, int target, int face, int i, int j, vec4)
//     vec4 load_cell(sb_bound, int index, int part)
//     void store_cell(sb_bound, int index, int part, vec4)
#ifndef SB_LIGHT_MATH_H
#define SB_LIGHT_MATH_H

#include "shaders/color.h"
#include "shaders/cube_faces.h"
#include "shaders/light_parameters.h"

// A patch of sky, seen as one lamp. Its two parts in the tree are these, in order.
struct sb_cell {
    // Radiance times the patch's share of the sphere; in w, that share.
    vec4 light;
    // The mean direction, weighted by brightness; in w, the sum of those weights. A sun thus keeps
    // its place however large its cell. The mean falls short of 1 by how widely the light spreads.
    vec4 place;
};

// Every other bit, from the lowest: the column of a Morton index, or the row of half of it.
SB_FUNCTION int even_bits(int bits)
{
    bits &= 0x55555555;
    bits = (bits | (bits >> 1)) & 0x33333333;
    bits = (bits | (bits >> 2)) & 0x0F0F0F0F;
    bits = (bits | (bits >> 4)) & 0x00FF00FF;
    return (bits | (bits >> 8)) & 0x0000FFFF;
}

// From a weighted sum of light, with the weights in w, to an opaque texel.
SB_FUNCTION vec4 mean_texel(sb_light_parameters p, vec4 sum)
{
    vec4 mean = mean_of(sum, sum.w);
    return close_texel(
        vec4(min(mean.x, p.largest), min(mean.y, p.largest), min(mean.z, p.largest), 1.0f),
        p.target_flags);
}

#endif
