// From linear light to sRGB values. The file that includes this defines ADAPTED_STOPS.

#define SB_FUNCTION
#include "shaders/color.h"

layout(local_size_x = 16, local_size_y = 8) in;
layout(constant_id = 0) const bool compresses = true;
layout(constant_id = 1) const bool dithers = true;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba8) writeonly uniform image2D picture;
layout(push_constant) uniform constants { float stops; };

// Khronos PBR Neutral: colours keep their hue, and only those near white are compressed.
vec3 neutral(vec3 light)
{
    const float reflectance = 0.04, knee = 0.8 - reflectance, desaturation = 0.15;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 2.0 * reflectance ? least - least * least / (4.0 * reflectance) : reflectance;
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= knee)
        return light;
    float compressed = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    float colorfulness = 1.0 / (desaturation * (peak - compressed) + 1.0);
    return mix(vec3(compressed), light * (compressed / peak), colorfulness);
}

// From -1/2 to 1/2, and evenly spread over any few neighbours: Roberts's R2 sequence, in 32-bit
// fixed point. It does not change with time, so a still view is still.
float dither(uvec2 at)
{
    return float((at.x * 3242174889u + at.y * 2447445414u) >> 8) / 16777216.0 - 0.5;
}

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture))))
        return;
    vec3 light = texelFetch(scene, at, 0).rgb * exp2(stops + ADAPTED_STOPS);
    light = clamp(compresses ? neutral(light) : light, 0.0, 1.0);
    vec3 codes = 255.0 * vec3(linear_to_srgb(light.r), linear_to_srgb(light.g),
                              linear_to_srgb(light.b));
    // Vulkan lets a store round either way, so round here.
    codes = round(codes + (dithers ? dither(uvec2(at)) : 0.0));
    imageStore(picture, at, vec4(codes / 255.0, 1.0));
}
