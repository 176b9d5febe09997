// Fits a picture into the middle of a window, with black around it. A picture that is enlarged
// shows its pixels as squares. One that is reduced has its light averaged.
#version 450

#define SB_FUNCTION
#include "shaders/color.h"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) writeonly uniform image2D window;
layout(push_constant) uniform constants { ivec2 corner, size; };

const int most_taps = 32; // each way

vec3 mean_light(ivec2 first, ivec2 end)
{
    ivec2 stride = (end - first + most_taps - 1) / most_taps;
    vec4 sum = vec4(0.0);
    for (int y = first.y; y < end.y; y += stride.y)
        for (int x = first.x; x < end.x; x += stride.x)
            sum += open_texel(texelFetch(source, ivec2(x, y), 0), SB_FLAG_DECODE);
    return close_texel(mean_of(sum, sum.w), SB_FLAG_ENCODE).rgb;
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), within = at - corner;
    if (any(greaterThanEqual(at, imageSize(window))))
        return;
    vec3 color = vec3(0.0);
    if (all(greaterThanEqual(within, ivec2(0))) && all(lessThan(within, size))) {
        ivec2 pixels = textureSize(source, 0);
        ivec2 first = within * pixels / size, end = max((within + 1) * pixels / size, first + 1);
        color = end == first + 1 ? texelFetch(source, first, 0).rgb : mean_light(first, end);
    }
    imageStore(window, at, vec4(round(255.0 * color) / 255.0, 1.0));
}
