// The sky in dim grey, with a colour wherever two cubes differ.
#version 450

#define SB_FUNCTION
#include "shaders/color.h"
#include "shaders/difference.glsl"
#include "shaders/difference_colors.h"

layout(binding = 0) uniform samplerCube first;
layout(binding = 1) uniform samplerCube second;
layout(binding = 2) writeonly uniform image2D scene;
layout(push_constant) uniform constants { vec4 right, up, forward; };

const uint colors[] = {SB_DIFFERENCE_COLORS};

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(scene))))
        return;
    vec2 screen = (vec2(at) + 0.5) / vec2(imageSize(scene)) * 2.0 - 1.0;
    vec3 ray = forward.xyz + screen.x * right.xyz - screen.y * up.xyz;
    vec4 texel = textureLod(first, ray, 0.0);
    int codes = codes_apart(texel, textureLod(second, ray, 0.0));

    float grey = halves ? sqrt(texel.g / (texel.g + 1.0)) : texel.g;
    vec4 color = codes == 0 ? vec4(vec3(0.4 * grey), 1.0)
                            : unpackUnorm4x8(colors[min(findMSB(codes), colors.length() - 1)]).wzyx;
    imageStore(scene, at, open_texel(color, SB_FLAG_DECODE));
}
