// As much of GLSL as the files in shaders/ need to compile as CUDA.
#pragma once

#define SB_FUNCTION static __device__ __forceinline__

// Kernels are compiled without contraction, so all of their arithmetic is this.
#define precise

struct vec2 {
    float x, y;
    vec2() = default;
    __device__ vec2(float x, float y) : x(x), y(y)
    {
    }
};

struct vec3 {
    float x, y, z;
    vec3() = default;
    __device__ vec3(float x, float y, float z) : x(x), y(y), z(z)
    {
    }
};

struct vec4 {
    float x, y, z, w;
    vec4() = default;
    __device__ vec4(float x, float y, float z, float w) : x(x), y(y), z(z), w(w)
    {
    }
    __device__ explicit vec4(float all) : vec4(all, all, all, all)
    {
    }
    __device__ vec4(float4 v) : vec4(v.x, v.y, v.z, v.w)
    {
    }
};

SB_FUNCTION vec3 operator-(vec3 a, vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

SB_FUNCTION vec3 operator*(vec3 a, float b)
{
    return vec3(a.x * b, a.y * b, a.z * b);
}

SB_FUNCTION float dot(vec3 a, vec3 b)
{
    return fmaf(a.x, b.x, fmaf(a.y, b.y, a.z * b.z));
}

SB_FUNCTION vec4 operator+(vec4 a, vec4 b)
{
    return vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

SB_FUNCTION vec4 operator*(vec4 a, float b)
{
    return vec4(a.x * b, a.y * b, a.z * b, a.w * b);
}

SB_FUNCTION float inversesqrt(float x)
{
    return rsqrtf(x);
}

SB_FUNCTION vec4 fma(vec4 a, vec4 b, vec4 c)
{
    return vec4(fmaf(a.x, b.x, c.x), fmaf(a.y, b.y, c.y), fmaf(a.z, b.z, c.z), fmaf(a.w, b.w, c.w));
}

SB_FUNCTION float clamp(float x, float low, float high)
{
    return fminf(fmaxf(x, low), high);
}

SB_FUNCTION int findLSB(int bits)
{
    return __ffs(bits) - 1;
}

// Unlike GLSL's, CUDA's barrier also orders a block's accesses to global memory.
SB_FUNCTION void memoryBarrierBuffer()
{
}

SB_FUNCTION void barrier()
{
    __syncthreads();
}
