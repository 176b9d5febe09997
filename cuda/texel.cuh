// A surface write stores bytes and converts nothing, so a kernel packs its own texels. Its x
// coordinate is in bytes too, and a write out of bounds kills the context.
#pragma once

#include <cuda_fp16.h>

#include "cuda/glsl.cuh"

struct rgba8 {
    // Adding 2^23 leaves the rounded integer in the low bits, which is cheaper than a conversion.
    // The colour must lie within 0 to 1.
    SB_FUNCTION unsigned code(float c)
    {
        return __float_as_uint(fmaf(c, 255.0f, 8388608.0f));
    }

    SB_FUNCTION unsigned pack(vec4 c)
    {
        return __byte_perm(__byte_perm(code(c.x), code(c.y), 0x40),
                           __byte_perm(code(c.z), code(c.w), 0x40), 0x5410);
    }
};

struct rgba16f {
    SB_FUNCTION unsigned pair(float low, float high)
    {
        const __half2 halves = __floats2half2_rn(low, high);
        return reinterpret_cast<const unsigned &>(halves);
    }

    SB_FUNCTION uint2 pack(vec4 c)
    {
        return make_uint2(pair(c.x, c.y), pair(c.z, c.w));
    }
};

struct rgba32f {
    SB_FUNCTION float4 pack(vec4 c)
    {
        return make_float4(c.x, c.y, c.z, c.w);
    }
};
