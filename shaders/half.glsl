// Vulkan lets a store round a half float either way, and drivers round down, which darkens a chain
// of mips. So shaders round to the nearest half first, as CUDA's conversion does.

#include "shaders/cube_parameters.h"

// For values from 0 to 65504.
vec4 round_for_store(vec4 value, int flags)
{
    if ((flags & SB_FLAG_HALVES) == 0)
        return value;
    uvec4 bits = floatBitsToUint(value);
    vec4 normal = uintBitsToFloat((bits + 0xFFFu + (bits >> 13 & 1u)) & ~0x1FFFu);
    vec4 subnormal = roundEven(value * exp2(24.0)) * exp2(-24.0);
    return mix(normal, subnormal, lessThan(value, vec4(exp2(-14.0))));
}
