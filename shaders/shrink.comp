// A smaller copy of a panorama or of six faces, for the area filter: linear light, weighed by alpha
// and by solid angle. Summing pixels in their own grid needs no arctangent, and reads each once.
#version 450

#define SB_FUNCTION
#include "shaders/color.h"
#include "shaders/half.glsl"

layout(local_size_x = 32, local_size_y = 8) in;
layout(constant_id = 0) const int flags = 0;
layout(constant_id = 1) const bool halves_by_sampler = false;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) writeonly uniform image2D shrunk;
layout(push_constant) uniform constants { ivec2 from, to; };

const bool from_cube = (flags & SB_FLAG_FROM_CUBE) != 0;

// The area filter blends between rows. Near a pole their solid angles differ so much that a sun
// keeps its light only if it is shared between the rows as that blend will give it back.
const bool shares_rows = (flags & SB_FLAG_HDR) != 0 && !from_cube;

// How much of new row `row` lies above an edge between old rows, once that is moved down by `shift`.
float share_above(int edge, float shift, int row, bool tent)
{
    float y = (float(2 * edge * to.y - (2 * row + 1) * from.y) + 2.0 * shift * float(to.y)) /
              float(2 * from.y);
    if (!tent)
        return clamp(y, -0.5, 0.5);
    if (row == (y < 0.0 ? 0 : to.y - 1)) // past the first and last centres, nothing is blended
        return y;
    y = clamp(y, -1.0, 1.0);
    return y - 0.5 * y * abs(y);
}

float solid_angle(int x, int y)
{
    if (!from_cube) { // to within 0.2%, and in proportion near the poles, unlike GLSL's sine
        float v = (float(y) + 0.5) / float(from.y), arch = 4.0 * v * (1.0 - v);
        return arch * (0.7854 + 0.2146 * arch);
    }
    vec2 st = fract((vec2(x, y) + 0.5) / float(from.y / 2)) * 2.0 - 1.0;
    float nearness = inversesqrt(1.0 + dot(st, st));
    return nearness * nearness * nearness;
}

// Near a pole a pixel is a sliver, in which the area filter's taps could miss a sun. There, light is
// also spread over this many new pixels on each side: to a pixel's height beside the pole, and
// to a fifth of it further off.
int spread(int row)
{
    if (!shares_rows)
        return 0;
    float rows_from_pole = float(min(row, to.y - 1 - row)) + 0.5;
    float slivers = float(to.x) / (6.2831853 * rows_from_pole * min(rows_from_pole, 5.0));
    // Within lavapipe's limit on loops.
    float affordable = 16384.0 * float(to.x * to.y) / (float(from.x) * float(from.y));
    return int(0.5 * min(slivers, affordable));
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x >= to.x || at.y >= to.y)
        return;
    if (halves_by_sampler) {
        vec4 mean = textureLod(source, (vec2(at) + 0.5) / vec2(to), 0.0);
        imageStore(shrunk, at, round_for_store(mean, flags));
        return;
    }

    // In units of 1 / (from * to) of the picture, the edges of both grids are whole numbers.
    ivec2 low = at * from, high = low + from;
    int sideways = spread(at.y) * from.x;
    low.x -= sideways;
    high.x += sideways;
    bool tent = shares_rows && to.y < from.y;
    int reach = tent ? from.y / 2 : 0;
    ivec2 first = ivec2(floor((vec2(low.x, max(low.y - reach, 0)) + 0.5) / vec2(to)));
    int bottom = min(high.y + reach, from.y * to.y);
    vec4 sum = vec4(0.0);
    precise float total_weight = 0.0;
    for (int y = first.y; y * to.y < bottom; y++) {
        // A row is wider on the side away from its pole, so the middle of its light lies that way.
        float shift = tent ? (1.0 / (float(y) + 0.5) - 1.0 / (float(from.y - y) - 0.5)) / 12.0 : 0.0;
        float height = share_above(y + 1, shift, at.y, tent) - share_above(y, shift, at.y, tent);
        for (int x = first.x; x * to.x < high.x; x++) {
            int width = max(min(high.x, (x + 1) * to.x) - max(low.x, x * to.x), 0);
            float weight = float(width) * height * solid_angle(x, y);
            int column = !shares_rows ? x : x < 0 ? x + from.x : x >= from.x ? x - from.x : x;
            sum += open_texel(texelFetch(source, ivec2(column, y), 0), flags) * weight;
            total_weight += weight;
        }
    }
    imageStore(shrunk, at, round_for_store(mean_of(sum, total_weight), flags));
}
