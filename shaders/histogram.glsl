// What the histogram's variants share: which pixels a thread reads, and the bin of each.

#include "shaders/histogram_bins.h"

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) buffer histogram { uint bins[SB_HISTOGRAM_BINS]; };
layout(push_constant) uniform constants { int pixel_step; };

const int across = SB_HISTOGRAM_TILE / 16;
const int pixels_a_thread = across * across;
const uint outside = SB_HISTOGRAM_BINS;

uint bin_of_pixel(int index)
{
    ivec2 at = ivec2(gl_WorkGroupID.xy) * SB_HISTOGRAM_TILE + ivec2(gl_LocalInvocationID.xy) +
               16 * ivec2(index % across, index / across);
    at *= pixel_step;
    // With no branch around the fetch, all of a thread's fetches can be in flight at once.
    ivec2 inside = min(at, textureSize(scene, 0) - 1);
    vec4 light = texelFetch(scene, inside, 0);

    // Rec. 709's weights, in 256ths. Their products with halves are exact, so every device and the
    // host find the same bin.
    precise float luminance = (light.r * 54.0 + light.g * 183.0 + light.b * 19.0) * (1.0 / 256.0);
    int bin = (floatBitsToInt(luminance) >> SB_HISTOGRAM_SHIFT) - SB_HISTOGRAM_FIRST;
    bin = light.a > 0.0 ? clamp(bin, 0, SB_HISTOGRAM_BINS - 1) : 0;
    return at == inside ? uint(bin) : outside;
}
