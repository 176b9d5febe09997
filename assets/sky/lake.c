#include "assets/sky/lake.h"

#include <stdbool.h>
#include <stddef.h>

#include "assets/sky/air.h"
#include "assets/sky/noise.h"

#define DIAL_RADIUS_M 2.6f
#define DIAL_TOP_M 0.16f
#define WATER_INDEX 1.333f

static const vec eye = {0, 1.75f, 0};

static const struct boulder {
    float azimuth_degrees, distance_m, radius_m;
} boulders[] = {
    {-38, 6.6f, 1.15f}, {-29, 5.6f, 0.55f},  {-23, 5.5f, 0.22f}, {-46, 5.4f, 0.5f},
    {-33, 8.3f, 0.6f},  {41, 5.6f, 0.62f},   {35, 5.1f, 0.27f},  {48, 6.6f, 0.9f},
    {78, 5.0f, 0.45f},  {104, 8.5f, 1.0f},   {112, 6.8f, 0.4f},  {151, 5.2f, 0.55f},
    {160, 5.6f, 0.27f}, {-155, 7.5f, 0.95f}, {-146, 6.0f, 0.4f}, {-112, 4.6f, 0.35f},
    {-74, 9.0f, 0.8f},  {-66, 7.6f, 0.33f},
};

static lake_inputs given;
static vec centres[SB_COUNT(boulders)];
static vec sky_towards[3][2]; // what a matte white face returns, by its axis and its sign

static vec distant_light(vec ray)
{
    const int width = given.width, rows = width / 4;
    const float u = (atan2f(ray[0], ray[2]) / (2 * PI) + 1.5f) * (float)width - 0.5f;
    const float down = acosf(saturate(fabsf(ray[1]))) / PI * 2 * (float)rows - 0.5f;
    const float v = SB_CLAMP(down, 0.0f, (float)rows - 1.001f);
    const vec *top = given.upper_half + (size_t)v * (size_t)width, *bottom = top + width;
    const int left = (int)u % width, right = (left + 1) % width;
    const float s = u - floorf(u);
    return vec_mix(vec_mix(top[left], top[right], s), vec_mix(bottom[left], bottom[right], s),
                   v - floorf(v));
}

void lake_init(const lake_inputs *inputs)
{
    enum {
        RAYS = 4096
    };
    given = *inputs;
    for (size_t i = 0; i < SB_COUNT(boulders); i++)
        centres[i] = direction(boulders[i].azimuth_degrees * DEGREE, 0) * boulders[i].distance_m;
    for (int i = 0; i < RAYS; i++) {
        const float golden_angle = 2.39996f, sine = 2 * ((float)i + 0.5f) / RAYS - 1;
        const vec ray = direction(golden_angle * (float)i, asinf(sine));
        if (dot(ray, sun_direction()) > cosf(3 * DEGREE))
            continue; // the sun is counted on its own
        const vec light = distant_light(ray) * (sine > 0 ? 1 : 0.7f);
        for (int axis = 0; axis < 3; axis++)
            sky_towards[axis][ray[axis] > 0] += light * fabsf(ray[axis]) * 4 / (float)RAYS;
    }
}

// What a matte white surface returns. The fill is a photographer's: the ground is lifted.
static vec lighting(vec normal, float sunlit)
{
    const vec fill = {2.3f, 2.2f, 1.85f};
    vec light = sunlight((vec){0}) * saturate(dot(normal, sun_direction())) * sunlit / PI;
    for (int axis = 0; axis < 3; axis++)
        light += fill * sky_towards[axis][normal[axis] > 0] * normal[axis] * normal[axis];
    return light;
}

static float fresnel(float cosine, float head_on)
{
    return mix(head_on, 1, powf(saturate(1 - cosine), 5));
}

// A boulder is a flattened ball, cut by random planes and then roughened.
static float boulder_distance_m(size_t index, vec p)
{
    const float radius_m = boulders[index].radius_m;
    const vec local = (p - centres[index]) / radius_m * (vec){1, 1.3f, 1};
    float distance = length(local) - 0.95f;
    for (int i = 0; i < 16; i++) {
        const vec chance = random4((int)index, i, 21);
        const vec normal = normalize(chance - (vec){0.5f, 0.15f, 0.5f});
        distance = smooth_max(distance, dot(local, normal) - mix(0.5f, 0.78f, chance[3]), 0.05f);
    }
    if (distance < 0.15f)
        distance += 0.035f * fractal3(local * 2.5f + (float)index, 5);
    return distance * radius_m / 1.4f;
}

typedef struct boulder_hit {
    size_t index;
    float distance_m;
} boulder_hit;

// Looks for a boulder nearer than hit->distance_m.
static bool trace_boulders(vec from, vec ray, boulder_hit *hit)
{
    bool found = false;
    for (size_t i = 0; i < SB_COUNT(boulders); i++) {
        const float radius_m = boulders[i].radius_m, middle = dot(centres[i] - from, ray);
        const vec miss = from + ray * middle - centres[i];
        if (middle < -radius_m || dot(miss, miss) > radius_m * radius_m)
            continue;
        float t = fmaxf(middle - radius_m, 0);
        while (t < fminf(middle + radius_m, hit->distance_m)) {
            const float gap_m = boulder_distance_m(i, from + ray * t);
            if (gap_m < 0.001f) {
                *hit = (boulder_hit){i, t};
                found = true;
            }
            t += fmaxf(gap_m, 0.001f);
        }
    }
    return found;
}

static float sunlit(vec p)
{
    return trace_boulders(p, sun_direction(), &(boulder_hit){.distance_m = 20}) ? 0 : 1;
}

static vec boulder_radiance(size_t index, vec p, vec ray)
{
    vec normal = {0};
    const float here = boulder_distance_m(index, p);
    for (int axis = 0; axis < 3; axis++) {
        vec beside = p;
        beside[axis] += 0.003f;
        normal[axis] = boulder_distance_m(index, beside) - here;
    }
    normal = normalize(normal);
    vec albedo = vec_mix((vec){0.19f, 0.205f, 0.2f}, (vec){0.36f, 0.36f, 0.34f},
                         ease(-0.8f, 0.8f, fractal3(p * 3, 3)));
    const float lichen = ease(0.5f, 0.75f, fractal3(p * 5 + 9, 4) * normal[1]);
    albedo = vec_mix(albedo, (vec){0.26f, 0.3f, 0.16f}, lichen) * (1 + 0.3f * fractal3(p * 35, 2));
    const float wet = ease(0.07f, 0.03f, p[1] + 0.03f * noise3(p * 7));
    const float shade = mix(0.6f, 1, ease(0, 0.3f, p[1])) * (1 - 0.55f * wet);
    const vec halfway = normalize(sun_direction() - ray);
    const float lit = sunlit(p + normal * 0.015f);
    const vec sheen = sunlight((vec){0}) * 0.12f * lit * powf(saturate(dot(normal, halfway)), 8) *
                      saturate(dot(normal, sun_direction()));
    return albedo * shade * lighting(normal, lit) + sheen;
}

// Three layers of pebbles, each a dome in its own cell of a grid; the highest shows.
static vec lake_bed(vec p)
{
    static const vec minerals[] = {
        {0.34f, 0.33f, 0.32f}, {0.2f, 0.22f, 0.24f},  {0.42f, 0.33f, 0.22f}, {0.36f, 0.2f, 0.15f},
        {0.22f, 0.27f, 0.23f}, {0.52f, 0.49f, 0.43f}, {0.27f, 0.25f, 0.22f}, {0.16f, 0.16f, 0.17f}};
    vec light = {0.03f, 0.028f, 0.022f};
    float highest_m = 0;
    for (int layer = 0; layer < 7; layer++) {
        const float size_m = 0.15f + 0.055f * (float)layer;
        const vec east = direction((float)layer * 1.1f, 0), north = {-east[2], 0, east[0]};
        const vec bent = p + 0.16f * size_m *
                                 (vec){noise2(p[0] / size_m * 1.6f, p[2] / size_m * 1.6f), 0,
                                       noise2(p[2] / size_m * 1.6f + 7, p[0] / size_m * 1.6f)};
        const float u = dot(bent, east) / size_m + 0.37f,
                    v = dot(bent, north) / size_m * 1.3f + 0.61f;
        const vec chance = random4((int)floorf(u), (int)floorf(v), 30 + layer);
        if (chance[3] > 1.15f - 0.14f * (float)layer)
            continue;
        const float radius = mix(0.33f, 0.48f, chance[0]);
        const float s = (u - floorf(u) - 0.5f) / radius, t = (v - floorf(v) - 0.5f) / radius;
        const float out = hypotf(s, t), dome = sqrtf(saturate(1 - out * out));
        const float height_m = size_m * (0.35f + 0.25f * dome);
        if (out >= 1) {
            light *= mix(0.45f, 1, ease(1, 0.5f / radius + 0.05f, out));
        } else if (height_m > highest_m) {
            highest_m = height_m;
            const vec normal = normalize(east * s + north * t + (vec){0, 1.3f * dome, 0});
            light = minerals[(int)(chance[1] * 8)] * mix(0.35f, 1, dome) * lighting(normal, 0.3f);
        }
    }
    return light * (1 + 0.2f * noise2(p[0] * 25, p[2] * 25));
}

static vec under_water(vec p, vec ray, vec normal)
{
    const vec absorption_per_m = {0.62f, 0.2f, 0.2f}, deep = {0.02f, 0.07f, 0.085f};
    const float cosine = -dot(ray, normal), ratio = 1 / WATER_INDEX;
    const vec bent =
        ray * ratio + normal * (ratio * cosine - sqrtf(1 - ratio * ratio * (1 - cosine * cosine)));
    const float out_m = length(p), depth_m = 0.16f + 0.016f * out_m * out_m;
    const float path_m = depth_m / -bent[1];
    if (path_m > 20)
        return deep;
    const vec kept = vec_exp(-absorption_per_m * (path_m + depth_m));
    const float beside_dial = mix(0.3f, 1, ease(0, 0.45f, out_m - DIAL_RADIUS_M));
    return deep + (lake_bed(p + bent * path_m) * beside_dial - deep) * kept;
}

static float ripple_height_m(float x, float z)
{
    const float out_m = hypotf(x, z);
    return 0.0026f * noise2(x / 1.3f, z / 0.8f) + 0.0005f * noise2(x / 0.4f + 5, z / 0.23f) +
           0.0004f * sinf(out_m * 17 + 3 * noise2(x, z)) * expf(DIAL_RADIUS_M - out_m);
}

static vec water_radiance(vec p, vec ray, vec tilt)
{
    const float x = p[0], z = p[2], step_m = 0.01f, height_m = ripple_height_m(x, z);
    const float out_m = length(p);
    // Far off, a pixel holds many ripples, and patches of breeze make them steeper.
    const float breeze = ease(0, 0.7f, fractal2(x / 90 + 3, z / 35, 3)) * ease(25, 90, out_m);
    const float roughness = 0.004f + 0.008f * ease(8, 60, out_m) + 0.018f * breeze;
    const vec slope = (vec){height_m - ripple_height_m(x + step_m, z), 0,
                            height_m - ripple_height_m(x, z + step_m)} /
                      step_m;
    const vec normal = normalize(slope * ease(120, 10, out_m) + (vec){0, 1, 0} + roughness * tilt);
    const vec mirrored = reflect(ray, normal);
    boulder_hit hit = {.distance_m = 20};
    const vec above = trace_boulders(p, mirrored, &hit)
                          ? boulder_radiance(hit.index, p + mirrored * hit.distance_m, mirrored)
                          : distant_light(mirrored);
    // More than water's own reflectance, for the same reason as the fill.
    const float reflected = mix(0.02f, 0.9f, powf(1 + ray[1], 2.8f));
    return vec_mix(under_water(p, ray, normal), above, reflected);
}

static float brass_at(float x, float z)
{
    const float scale = (DIAL_SIZE - 1) / (2 * DIAL_RADIUS_M);
    const long column = lroundf((DIAL_RADIUS_M + x) * scale),
               row = lroundf((DIAL_RADIUS_M - z) * scale);
    return (float)given.dial[row * DIAL_SIZE + column] / 255;
}

static vec dial_radiance(vec p, vec ray)
{
    const float x = p[0], z = p[2], out_m = hypotf(x, z);
    const float bevel = ease(DIAL_RADIUS_M - 0.05f, DIAL_RADIUS_M, out_m);
    const vec normal = normalize((vec){0, 1, 0} + (vec){x, 0, z} / DIAL_RADIUS_M * bevel);
    const float grain = fractal2(x * 1.4f + 0.6f * fractal2(x, z + 4, 3), z * 2.2f, 7);
    const vec slate =
        (vec){0.15f, 0.18f, 0.18f} * (1 + 0.22f * grain + 0.1f * fractal2(x * 28, z * 28, 2));
    const vec brass = (vec){1, 0.78f, 0.36f} * (1 + 0.1f * grain);
    const vec matte = vec_mix(slate, brass, brass_at(x, z)) * lighting(normal, sunlit(p));
    return matte + sky_towards[1][1] * fresnel(-dot(ray, normal), 0.02f);
}

vec lake_radiance(vec ray, vec tilt)
{
    const vec on_dial = eye + ray * (DIAL_TOP_M - eye[1]) / ray[1];
    if (hypotf(on_dial[0], on_dial[2]) < DIAL_RADIUS_M)
        return dial_radiance(on_dial, ray);
    boulder_hit hit = {.distance_m = -eye[1] / ray[1]};
    if (trace_boulders(eye, ray, &hit))
        return boulder_radiance(hit.index, eye + ray * hit.distance_m, ray);
    return water_radiance(eye + ray * hit.distance_m, ray, tilt);
}
