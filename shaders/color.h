// sRGB and alpha, for GLSL and CUDA. The file that includes this defines SB_FUNCTION.

#include "shaders/cube_parameters.h"

// Both curves are arranged so that 1 gives exactly 1.
SB_FUNCTION float srgb_to_linear(float c)
{
    return c <= 0.04045f ? c * (1.0f / 12.92f) : pow(fma(c - 1.0f, 1.0f / 1.055f, 1.0f), 2.4f);
}

SB_FUNCTION float linear_to_srgb(float c)
{
    return c <= 0.0031308f ? c * 12.92f : fma(pow(c, 1.0f / 2.4f) - 1.0f, 1.055f, 1.0f);
}

// A GPU divides by multiplying with a reciprocal, which can make x / x miss 1. One step of
// Newton's method repairs that, so that white stays exactly white.
SB_FUNCTION float quotient(float dividend, float divisor)
{
    precise float guess = dividend / divisor;
    precise float better = guess + fma(-guess, divisor, dividend) / divisor;
    return better;
}

// Sum the weight in a `precise` variable. A driver may otherwise fuse each term's last product into
// that sum but not into the colours', and the two round differently.
SB_FUNCTION vec4 mean_of(vec4 sum, float weight)
{
    return vec4(quotient(sum.x, weight), quotient(sum.y, weight), quotient(sum.z, weight),
                quotient(sum.w, weight));
}

// A stored value, made fit for averaging.
SB_FUNCTION vec4 open_texel(vec4 c, int flags)
{
    if ((flags & SB_FLAG_DECODE) != 0)
        c = vec4(srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z), c.w);
    if ((flags & SB_FLAG_WEIGH_ALPHA) != 0)
        c = vec4(c.x * c.w, c.y * c.w, c.z * c.w, c.w);
    return c;
}

// An average, made fit for storing.
SB_FUNCTION vec4 close_texel(vec4 c, int flags)
{
    if ((flags & SB_FLAG_WEIGH_ALPHA) != 0) {
        float scale = c.w > 0.0f ? 1.0f / c.w : 0.0f;
        c = vec4(c.x * scale, c.y * scale, c.z * scale, c.w);
    }
    if ((flags & SB_FLAG_ENCODE) != 0)
        c = vec4(linear_to_srgb(c.x), linear_to_srgb(c.y), linear_to_srgb(c.z), c.w);
    return c;
}
