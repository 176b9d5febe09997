#include "assets/sky/relief.h"

#include <string.h>

#include "assets/sky/air.h"
#include "assets/sky/map.h"
#include "assets/sky/noise.h"

enum {
    SIZE = 3072,
    SHADOW_SIZE = 1536
};

static float height_values[SIZE * SIZE], carved_values[SIZE * SIZE];
static float shadow_values[SHADOW_SIZE * SHADOW_SIZE];
static map heights = {SIZE, RELIEF_REACH_KM, height_values};
static map shadow_tops = {SHADOW_SIZE, RELIEF_REACH_KM, shadow_values};

// The composition: the highest peaks stand left of north, and a valley opens towards the sun.
static const struct peak {
    float azimuth_degrees, distance_km, height_km, slope;
} peaks[] = {
    {-11, 7.6f, 2.45f, 0.95f},  {-23, 7.4f, 1.95f, 0.85f}, {-36, 6.6f, 1.85f, 0.85f},
    {1, 10.5f, 2.15f, 0.85f},   {11, 12.5f, 1.9f, 0.8f},   {21, 15.5f, 1.7f, 0.7f},
    {31, 17.0f, 1.15f, 0.6f},   {42, 15.5f, 1.35f, 0.6f},  {49, 10.5f, 1.25f, 0.6f},
    {58, 5.2f, 0.72f, 0.42f},   {73, 9.5f, 1.6f, 0.75f},   {92, 6.8f, 1.7f, 0.8f},
    {112, 8.0f, 1.75f, 0.8f},   {118, 3.2f, 0.42f, 0.36f}, {134, 7.0f, 1.9f, 0.85f},
    {155, 10.0f, 1.9f, 0.8f},   {173, 8.2f, 2.35f, 0.9f},  {-170, 8.5f, 1.9f, 0.85f},
    {-150, 11.5f, 2.0f, 0.75f}, {-128, 7.0f, 2.0f, 0.85f}, {-140, 3.0f, 0.4f, 0.36f},
    {-106, 7.5f, 1.7f, 0.8f},   {-86, 6.5f, 2.05f, 0.9f},  {-68, 7.5f, 1.8f, 0.8f},
    {-52, 6.0f, 1.5f, 0.75f},   {-50, 2.3f, 0.36f, 0.36f},
};

static vec summits[SB_COUNT(peaks)];
static float gully_spacing_km;

// Cones with hollow flanks and wandering outlines, over low hills around the lake.
static float massifs(float x, float z)
{
    const vec bent = {x + 0.42f * fractal2(x / 2.1f + 7, z / 2.1f, 3), 0,
                      z + 0.42f * fractal2(x / 2.1f, z / 2.1f + 19, 3)};
    const float out_km = length(bent);
    float height = -0.03f + 0.05f * ease(0.5f, 2.2f, out_km) +
                   ease(1.5f, 6, out_km) * (0.12f + 0.1f * noise2(x / 1.7f, z / 1.7f));
    for (size_t i = 0; i < SB_COUNT(peaks); i++) {
        const float radius_km = 1.6f * peaks[i].height_km / peaks[i].slope;
        const float up = 1 - length(bent - summits[i]) / radius_km;
        if (up > 0)
            height = SB_MAX(height, peaks[i].height_km * up * (0.62f + 0.38f * up) - 0.03f);
    }
    const float crests = 0.3f - fabsf(noise2(x / 1.9f + 3, z / 1.9f + 5));
    return height + 0.36f * crests * ease(0, 1.2f, height);
}

// Cuts gullies that run downhill: waves across the slope, each fading out around a random point.
// The next, finer set follows the sides of these, and so they branch like streams.
static float carve(float x, float z)
{
    const float height = relief_height_km(x, z);
    if (height < 0)
        return height;
    const vec normal = relief_normal(x, z, 0.12f * gully_spacing_km);
    const float steepness = sqrtf(1 - normal[1] * normal[1] + 1e-6f);
    const vec across = (vec){normal[2], 0, -normal[0]} / (steepness + 0.1f);
    const vec p = (vec){x, 0, z} / gully_spacing_km;
    float sum = 0, total = 1e-6f;
    for (int n = 0; n < 9; n++) {
        const int i = (int)floorf(p[0]) + n % 3 - 1, j = (int)floorf(p[2]) + n / 3 - 1;
        const vec jitter = random4(i, j, 5) * 0.6f + 0.2f;
        const vec offset = p - (vec){(float)i + jitter[0], 0, (float)j + jitter[1]};
        const float nearness = saturate(1 - dot(offset, offset) / 1.44f);
        const float weight = nearness * nearness * nearness;
        const float phase = dot(offset, across) + jitter[2];
        sum += weight * (4 * fabsf(phase - floorf(phase) - 0.5f) - 1);
        total += weight;
    }
    const float depth_km = 0.15f * gully_spacing_km * ease(0, 0.6f, steepness);
    return height +
           depth_km * sum / total * mix(0.3f, 1, ease(0.1f, 0.9f, height)) * ease(0, 0.15f, height);
}

// How high the shadow reaches above a place.
static float shadow_top_km(float x, float z)
{
    const vec sun = raking_direction();
    float top = -1, t = 0.04f;
    while (t < 25 && top < 2.6f - t * sun[1]) {
        const float height = relief_height_km(x + t * sun[0], z + t * sun[2]);
        top = SB_MAX(top, height - t * sun[1]);
        t += 0.02f + 0.05f * t;
    }
    return top;
}

void relief_init(void)
{
    for (size_t i = 0; i < SB_COUNT(peaks); i++)
        summits[i] = direction(peaks[i].azimuth_degrees * DEGREE, 0) * peaks[i].distance_km;
    map_fill(&heights, massifs);
    gully_spacing_km = 1.25f;
    for (int octave = 0; octave < 5; octave++) {
        map_fill(&(map){SIZE, RELIEF_REACH_KM, carved_values}, carve);
        memcpy(height_values, carved_values, sizeof height_values);
        gully_spacing_km /= 2.15f;
    }
    map_fill(&shadow_tops, shadow_top_km);
}

float relief_height_km(float x_km, float z_km)
{
    return map_at(&heights, x_km, z_km);
}

vec relief_normal(float x_km, float z_km, float span_km)
{
    return normalize((vec){
        relief_height_km(x_km - span_km, z_km) - relief_height_km(x_km + span_km, z_km),
        2 * span_km,
        relief_height_km(x_km, z_km - span_km) - relief_height_km(x_km, z_km + span_km),
    });
}

float relief_sunlit(vec p_km, float soft_km)
{
    return ease(-soft_km, soft_km, p_km[1] - map_at(&shadow_tops, p_km[0], p_km[2]));
}
