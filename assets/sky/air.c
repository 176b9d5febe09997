#include "assets/sky/air.h"

#include "assets/sky/relief.h"

enum {
    ALTITUDES = 128,
    ANGLES = 128,
    STEPS = 20
};

#define TOP_KM 60.0f
#define LOWEST_SUN (-0.1f) // the table's range of sines of the sun's elevation
#define HIGHEST_SUN 0.3f

static const vec sun_in_space = {12.4f, 13.4f, 13.0f};

// Coefficients for each kilometre at the lake's level; ozone's is for the peak of its layer.
static const vec rayleigh = {5.8e-3f, 13.5e-3f, 33.1e-3f};
static const vec ozone = {1.3e-3f, 2.9e-3f, 0.13e-3f};
static const vec aerosol = {8e-3f, 9e-3f, 10.5e-3f};

// Stands in for light that has been scattered more than once.
static const vec glow = {0.17f, 0.23f, 0.33f};

static vec sunlight_table[ALTITUDES + 1][ANGLES + 1];
static vec sun;

typedef struct medium {
    vec molecules, haze, extinction;
} medium;

static medium medium_at(float height_km)
{
    const vec molecules = rayleigh * expf(-height_km / 8);
    const vec haze = aerosol * (expf(-height_km / 1.5f) + 4 * expf(-height_km / 0.05f));
    const vec absorbed = ozone * saturate(1 - fabsf(height_km - 25) / 15);
    return (medium){molecules, haze, molecules + 1.1f * haze + absorbed};
}

float altitude_km(vec p_km)
{
    return p_km[1] + (p_km[0] * p_km[0] + p_km[2] * p_km[2]) / (2 * EARTH_RADIUS_KM);
}

float distance_to_altitude_km(vec ray, float height_km)
{
    const float curve = (1 - ray[1] * ray[1]) / (2 * EARTH_RADIUS_KM);
    return 2 * height_km / (ray[1] + sqrtf(ray[1] * ray[1] + 4 * curve * height_km));
}

static vec sunlight_from_space(float height_km, float sine)
{
    vec depth = {0};
    for (int km = 0; km < 900; km++) {
        const float t = (float)km + 0.5f;
        const float height = altitude_km((vec){t, height_km + t * sine, 0});
        if (height < 0)
            return (vec){0};
        if (height > TOP_KM)
            break;
        depth += medium_at(height).extinction;
    }
    return sun_in_space * vec_exp(-depth);
}

void air_init(void)
{
    sun = direction(33 * DEGREE, 6.2f * DEGREE);
    for (int i = 0; i <= ALTITUDES; i++) {
        const float root = (float)i / ALTITUDES;
        for (int j = 0; j <= ANGLES; j++)
            sunlight_table[i][j] = sunlight_from_space(
                TOP_KM * root * root, mix(LOWEST_SUN, HIGHEST_SUN, (float)j / ANGLES));
    }
}

vec sun_direction(void)
{
    return sun;
}

vec raking_direction(void)
{
    return direction(78 * DEGREE, 8.5f * DEGREE);
}

vec sunlight(vec p_km)
{
    const float sine = dot(sun, (vec){p_km[0] / EARTH_RADIUS_KM, 1, p_km[2] / EARTH_RADIUS_KM});
    const float u = saturate((sine - LOWEST_SUN) / (HIGHEST_SUN - LOWEST_SUN)) * (ANGLES - 0.01f);
    const float v = sqrtf(saturate(altitude_km(p_km) / TOP_KM)) * (ALTITUDES - 0.01f);
    const vec *low = &sunlight_table[(int)v][(int)u], *high = &sunlight_table[(int)v + 1][(int)u];
    const float s = u - floorf(u);
    return vec_mix(vec_mix(low[0], low[1], s), vec_mix(high[0], high[1], s), v - floorf(v));
}

vec sun_disc(vec ray)
{
    // The true radiance would be past the range of a half, and would ring under lossy compression.
    const float degrees = length(ray - sun) / DEGREE;
    const float disc = 60 * ease(0.4f, 0.2f, degrees);
    return sun_in_space * (vec){1.15f, 1, 0.7f} *
           (disc + 1.6f * expf(-degrees / 0.45f) + 0.2f * expf(-degrees / 2));
}

float scatter_phase(float cosine, float forwardness)
{
    const float base = 1 + forwardness * (forwardness - 2 * cosine);
    return (1 - forwardness * forwardness) / (4 * PI * base * sqrtf(base));
}

veil air_between(vec ray, float from_km, float to_km)
{
    const float cosine = dot(ray, sun);
    const float molecule_phase = 3 * (1 + cosine * cosine) / (16 * PI);
    const float haze_phase =
        0.5f * scatter_phase(cosine, 0.45f) + 0.1f * scatter_phase(cosine, 0.8f);
    veil air = {.kept = {1, 1, 1}};
    for (int i = 0; i < STEPS; i++) {
        // Steps lengthen as the air thins.
        const float along = ((float)i + 0.5f) / STEPS;
        const float step_km = (to_km - from_km) * 2 * along / STEPS;
        const vec p = ray * mix(from_km, to_km, along * along);
        const medium here = medium_at(altitude_km(p));
        const vec direct = sunlight(p) * (p[1] < 2.6f ? mix(0.3f, 1, relief_sunlit(p, 0.2f)) : 1);
        const vec scattered = direct * (here.molecules * molecule_phase + here.haze * haze_phase) +
                              glow * (here.molecules + here.haze);
        const vec half_kept = vec_exp(-here.extinction * step_km / 2);
        air.added += air.kept * half_kept * scattered * step_km;
        air.kept *= half_kept * half_kept;
    }
    return air;
}
