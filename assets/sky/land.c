#include "assets/sky/land.h"

#include "assets/sky/air.h"
#include "assets/sky/noise.h"
#include "assets/sky/relief.h"

#define NEAREST_KM 0.5f
#define TREE_SPACING_KM 0.011f

typedef struct ground {
    float height_km; // with the tree, if one stands here
    float tree;      // 0 off a tree, and up to 1 at its tip
    vec tree_normal;
    float tree_tint;
} ground;

static float forest_cover(float x, float z, float height_km)
{
    const float line_km = 0.5f + 0.22f * fractal2(x * 1.7f, z * 1.7f, 4);
    return ease(line_km + 0.1f, line_km - 0.15f, height_km) * ease(0, 0.002f, height_km);
}

static float crags_km(float x, float z, float height_km)
{
    return 0.011f * ease(0.4f, 1, height_km) * fractal2(x * 14, z * 14, 3);
}

// A conifer is a cone in its own cell of a grid, which is bent so that no rows show.
static ground ground_at(float x, float z)
{
    const float height_km = relief_height_km(x, z);
    ground here = {.height_km = height_km};
    if (height_km > 0.4f)
        here.height_km += crags_km(x, z, height_km);
    if (height_km <= 0 || height_km > 0.85f)
        return here;
    const float u = x / TREE_SPACING_KM + 1.3f * noise2(x * 17, z * 17);
    const float v = z / TREE_SPACING_KM + 1.3f * noise2(x * 17 + 40, z * 17);
    const vec chance = random4((int)floorf(u), (int)floorf(v), 9);
    const vec offset = {u - floorf(u) - mix(0.38f, 0.62f, chance[0]), 0,
                        v - floorf(v) - mix(0.38f, 0.62f, chance[1])};
    const float up = 1 - length(offset) / 0.38f;
    if (up > 0 && chance[2] < 0.85f * forest_cover(x, z, height_km)) {
        here.height_km += up * mix(0.01f, 0.024f, chance[3]);
        here.tree = up;
        here.tree_normal = normalize(offset + (vec){0, 0.1f, 0});
        here.tree_tint = random4((int)floorf(u), (int)floorf(v), 10)[0];
    }
    return here;
}

void land_walk(land_profile *profile, float azimuth)
{
    const vec heading = direction(azimuth, 0);
    const float growth = logf(RELIEF_REACH_KM / NEAREST_KM) / PROFILE_STEPS;
    float skyline = -1;
    for (int i = 0; i < PROFILE_STEPS; i++) {
        const float t = NEAREST_KM * expf(growth * (float)i);
        skyline = fmaxf(skyline, ground_at(heading[0] * t, heading[2] * t).height_km / t);
        profile->distance_km[i] = t;
        profile->skyline[i] = skyline;
    }
}

// What a matte white surface returns. `openness` is the share of the sky that it sees.
static vec lighting(vec p, vec normal, float openness)
{
    const vec sun = raking_direction();
    const vec sky = {0.29f, 0.39f, 0.6f}, sunward_sky = {0.34f, 0.22f, 0.12f};
    const vec warmth = {1.2f, 0.85f, 0.66f};
    const float facing = dot(normal, sun);
    const float direct = saturate(facing) * relief_sunlit(p + normal * 0.012f, 0.025f);
    return sunlight(p) * warmth * direct / PI +
           openness *
               (sky * (0.6f + 0.4f * normal[1]) + sunward_sky * saturate(0.4f + 0.6f * facing));
}

static vec tree_radiance(vec p, const ground *here)
{
    const vec spruce = {0.075f, 0.11f, 0.065f}, larch = {0.2f, 0.17f, 0.06f};
    const float larches = 0.7f * here->tree_tint + 0.5f * noise2(p[0] * 4, p[2] * 4);
    const vec albedo = vec_mix(spruce, larch, ease(0.45f, 1, larches));
    return albedo * (0.8f + 0.4f * here->tree_tint) *
           lighting(p, here->tree_normal, 0.45f + 0.75f * here->tree);
}

static vec slope_radiance(vec p)
{
    const float x = p[0], z = p[2], span_km = 0.004f;
    const vec broad = relief_normal(x, z, 0.05f);
    vec normal = relief_normal(x, z, 0.012f);
    const float crag_km = crags_km(x, z, p[1]);
    normal = normalize(normal / normal[1] + (vec){crag_km - crags_km(x + span_km, z, p[1]), 0,
                                                  crag_km - crags_km(x, z + span_km, p[1])} /
                                                span_km);
    const float around_km = (relief_height_km(x - 0.09f, z) + relief_height_km(x + 0.09f, z) +
                             relief_height_km(x, z - 0.09f) + relief_height_km(x, z + 0.09f)) /
                            4;
    const float hollow = SB_CLAMP((around_km - relief_height_km(x, z)) / 0.035f, -1.0f, 1.0f);
    const float patchy = fractal2(x * 3, z * 3, 5);
    const float strata = fractal2(p[1] * 14 + x * 6 + 1.5f * patchy, z * 4, 3);

    vec albedo =
        vec_mix((vec){0.13f, 0.12f, 0.12f}, (vec){0.27f, 0.23f, 0.2f}, ease(-1, 1, strata));
    const float level = mix(normal[1], broad[1], 0.35f);
    const float meadow = ease(0.95f, 0.6f, p[1] + 0.2f * patchy) * ease(0.6f, 0.8f, level);
    albedo = vec_mix(albedo, (vec){0.19f, 0.17f, 0.06f}, meadow);
    albedo = vec_mix(albedo, (vec){0.04f, 0.06f, 0.03f}, forest_cover(x, z, p[1]));
    // Snow lies high up, on ledges and in gullies.
    const float snow = level + 0.2f * hollow + 0.06f * patchy - 0.6f * ease(1.45f, 0.35f, p[1]);
    albedo = vec_mix(albedo, (vec){0.86f, 0.88f, 0.92f}, ease(0.5f, 0.57f, snow));
    return albedo * lighting(p, normal, 0.85f - 0.25f * hollow);
}

bool land_radiance(const land_profile *profile, vec ray, vec *light)
{
    const float flat = hypotf(ray[0], ray[2]), rise = ray[1] / flat;
    int over = 0, under = PROFILE_STEPS - 1;
    if (rise > profile->skyline[under])
        return false;
    while (under - over > 1) {
        const int middle = (over + under) / 2;
        *(profile->skyline[middle] < rise ? &over : &under) = middle;
    }
    const float distance_km = profile->distance_km[under] / flat;
    const vec p = ray * distance_km;
    const ground here = ground_at(p[0], p[2]);
    *light = through(air_between(ray, 0, distance_km),
                     here.tree > 0 ? tree_radiance(p, &here) : slope_radiance(p));
    return true;
}
