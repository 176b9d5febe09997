// Vectors and colours with arithmetic operators, as in a shader. This is an extension of gcc and
// clang. The fourth lane is padding. x is east, y up and z north.
#pragma once

#include <math.h>

#include "base/macros.h"

typedef float vec __attribute__((vector_size(4 * sizeof(float))));

#define PI ((float)SB_PI)
#define DEGREE (PI / 180)

static inline float dot(vec a, vec b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float length(vec a)
{
    return sqrtf(dot(a, a));
}

static inline vec normalize(vec a)
{
    return a / length(a);
}

static inline vec vec_exp(vec a)
{
    return (vec){expf(a[0]), expf(a[1]), expf(a[2])};
}

static inline vec vec_mix(vec a, vec b, float t)
{
    return a + (b - a) * t;
}

static inline float mix(float a, float b, float t)
{
    return a + (b - a) * t;
}

static inline float saturate(float x)
{
    return SB_CLAMP(x, 0.0f, 1.0f);
}

// Eases from 0 at `from` to 1 at `to`, whichever is greater.
static inline float ease(float from, float to, float x)
{
    const float t = saturate((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline float smooth_max(float a, float b, float radius)
{
    const float overlap = saturate(1 - fabsf(a - b) / radius);
    return SB_MAX(a, b) + overlap * overlap * radius / 4;
}

// Azimuth runs from north towards east. Both angles are in radians.
static inline vec direction(float azimuth, float elevation)
{
    return (vec){sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation)};
}

static inline vec reflect(vec ray, vec normal)
{
    return ray - 2 * dot(ray, normal) * normal;
}
