#include "assets/sky/noise.h"

#include <stdint.h>

enum {
    TILE = 96
};

static float tile[TILE][TILE][TILE];

static uint32_t hash(int x, int y, int z)
{
    uint32_t h = (uint32_t)x * 0x9e3779b1u + (uint32_t)y * 0x7feb352du + (uint32_t)z * 0x846ca68bu;
    h = (h ^ h >> 16) * 0x21f0aaadu;
    h = (h ^ h >> 15) * 0x735a2d97u;
    return h ^ h >> 15;
}

vec random4(int x, int y, int z)
{
    const uint32_t h = hash(x, y, z);
    const vec bytes = {(float)(h & 255), (float)(h >> 8 & 255), (float)(h >> 16 & 255),
                       (float)(h >> 24)};
    return (bytes + 0.5f) / 256;
}

static float fade(float t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// The blend of the four random slopes around (u, v) of the square (i, j) in layer k, w above it.
static float blend_slopes(int i, int j, int k, float u, float v, float w)
{
    const float a = dot(random4(i, j, k) - 0.5f, (vec){u, v, w});
    const float b = dot(random4(i + 1, j, k) - 0.5f, (vec){u - 1, v, w});
    const float c = dot(random4(i, j + 1, k) - 0.5f, (vec){u, v - 1, w});
    const float d = dot(random4(i + 1, j + 1, k) - 0.5f, (vec){u - 1, v - 1, w});
    return 3 * mix(mix(a, b, fade(u)), mix(c, d, fade(u)), fade(v));
}

float noise2(float x, float y)
{
    const float i = floorf(x), j = floorf(y);
    return blend_slopes((int)i, (int)j, 0, x - i, y - j, 0);
}

float noise3(vec p)
{
    const float i = floorf(p[0]), j = floorf(p[1]), k = floorf(p[2]);
    const float u = p[0] - i, v = p[1] - j, w = p[2] - k;
    return mix(blend_slopes((int)i, (int)j, (int)k, u, v, w),
               blend_slopes((int)i, (int)j, (int)k + 1, u, v, w - 1), fade(w));
}

float fractal2(float x, float y, int octaves)
{
    float sum = 0, weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise2(x, y);
        // Turning each octave hides the lattice.
        const float turned = 1.6f * x - 1.2f * y + 3.7f;
        y = 1.2f * x + 1.6f * y + 1.3f;
        x = turned;
        weight /= 2;
    }
    return sum;
}

float fractal3(vec p, int octaves)
{
    float sum = 0, weight = 1;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise3(p);
        p = (vec){p[1], p[2], p[0]} * 2.03f + 1.7f;
        weight /= 2;
    }
    return sum;
}

// One less the distance to the nearest of a random point in each cell; `cells` span the tile.
static float lumps(vec p, int cells)
{
    p *= (float)cells;
    float nearest = 1;
    for (int n = 0; n < 27; n++) {
        const int i = (int)p[0] + n % 3 - 1, j = (int)p[1] + n / 3 % 3 - 1;
        const int k = (int)p[2] + n / 9 - 1;
        const vec offset = (vec){(float)i, (float)j, (float)k} - p +
                           random4((i + cells) % cells, (j + cells) % cells, (k + cells) % cells);
        nearest = SB_MIN(nearest, dot(offset, offset));
    }
    return 1 - sqrtf(nearest);
}

void billows_init(void)
{
    for (int n = 0; n < TILE * TILE * TILE; n++) {
        const int i = n % TILE, j = n / TILE % TILE, k = n / (TILE * TILE);
        const vec p = (vec){(float)i, (float)j, (float)k} / (float)TILE;
        tile[k][j][i] = 0.56f * lumps(p, 5) + 0.29f * lumps(p, 11) + 0.15f * lumps(p, 23);
    }
}

float billows(vec p)
{
    int low[3], high[3];
    float t[3];
    for (int axis = 0; axis < 3; axis++) {
        const float at = (p[axis] - floorf(p[axis])) * TILE;
        t[axis] = at - floorf(at);
        low[axis] = (int)at % TILE;
        high[axis] = (low[axis] + 1) % TILE;
    }
    float layers[2];
    for (int n = 0; n < 2; n++) {
        const int k = n ? high[2] : low[2];
        const float *near = tile[k][low[1]], *far = tile[k][high[1]];
        layers[n] =
            mix(mix(near[low[0]], near[high[0]], t[0]), mix(far[low[0]], far[high[0]], t[0]), t[1]);
    }
    return mix(layers[0], layers[1], t[2]);
}
