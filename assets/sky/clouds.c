#include "assets/sky/clouds.h"

#include "assets/sky/air.h"
#include "assets/sky/map.h"
#include "assets/sky/noise.h"

enum {
    COVER_SIZE = 2048
};

#define BASE_KM 2.9f
#define TOP_KM 3.8f
#define CIRRUS_KM 9.0f
#define REACH_KM 70.0f
#define EXTINCTION_PER_KM 19.0f

static float cover_values[COVER_SIZE * COVER_SIZE];
static map cover = {COVER_SIZE, REACH_KM, cover_values};

// Above 0 where a cloud may stand.
static float cover_at(float x, float z)
{
    const vec sun = sun_direction();
    const vec before_sun = sun * distance_to_altitude_km(sun, BASE_KM + 0.2f);
    const float clearing = ease(7, 2, hypotf(x - before_sun[0], z - before_sun[2]));
    const float fringe = ease(0.55f * REACH_KM, REACH_KM, hypotf(x, z));
    const float banks = noise2(x / 11 + 4.3f, z / 7 + 1.6f);
    return 0.52f * banks + 0.5f * fractal2(x / 3.1f + 11, z / 2.1f + 5, 5) + 0.07f -
           0.7f * clearing - fringe;
}

void clouds_init(void)
{
    billows_init();
    map_fill(&cover, cover_at);
}

static float height_in_layer(vec p)
{
    return (altitude_km(p) - BASE_KM) / (TOP_KM - BASE_KM);
}

static float density(vec p)
{
    const float up = height_in_layer(p);
    // A flat base and a domed top.
    float body = map_at(&cover, p[0], p[2]) - 0.9f * up * up - 0.6f * ease(0.2f, -0.05f, up) -
                 ease(0.8f, 1, up);
    if (body < 0)
        return 0;
    body -= 0.6f * saturate(0.72f - billows(p / 2.9f));
    if (body < 0)
        return 0;
    body -= 0.42f * saturate(0.7f - billows((vec){p[2], p[0], p[1]} / 0.67f));
    return ease(0, 0.3f, body);
}

// The light scattered towards the viewer. Scattering of higher orders is taken as light that goes
// deeper, with less of a direction.
static vec cloud_light(vec p, float cosine)
{
    const vec sun = sun_direction();
    float depth = 0, t = 0, step_km = 0.025f;
    for (int i = 0; i < 6; i++) {
        depth += EXTINCTION_PER_KM * step_km * density(p + sun * (t + step_km / 2));
        t += step_km;
        step_km *= 1.9f;
    }
    const float scattered = 0.36f * expf(-depth) * scatter_phase(cosine, 0.45f) +
                            0.75f * expf(-depth / 3) * scatter_phase(cosine, 0.1f) +
                            0.27f * expf(-depth / 12) * scatter_phase(cosine, 0);
    const vec from_below = {0.13f, 0.15f, 0.23f}, from_above = {0.2f, 0.27f, 0.42f};
    const vec warmth = {1.25f, 0.98f, 0.7f};
    return sunlight(p) * warmth * scattered + vec_mix(from_below, from_above, height_in_layer(p));
}

// Also gives the distance at which most of the cloud was met.
static veil cumulus(vec ray, float *distance_km)
{
    const float cosine = dot(ray, sun_direction());
    const float end_km = fminf(distance_to_altitude_km(ray, TOP_KM), REACH_KM);
    float t = distance_to_altitude_km(ray, BASE_KM);
    float kept = 1, weight = 1e-4f, weighted_km = weight * t;
    vec added = {0};
    while (t < end_km && kept > 0.004f) {
        const float step_km = 0.007f + 0.0011f * t;
        const float here = density(ray * t);
        if (here > 0) {
            const float stopped = kept * (1 - expf(-here * EXTINCTION_PER_KM * step_km));
            added += stopped * cloud_light(ray * t, cosine);
            weight += stopped;
            weighted_km += stopped * t;
            kept -= stopped;
        }
        t += step_km;
    }
    *distance_km = weighted_km / weight;
    return (veil){added, {kept, kept, kept}};
}

static veil cirrus(vec ray, float distance_km)
{
    const vec p = ray * distance_km;
    const float along = 0.5f * p[0] + 0.87f * p[2], across = 0.87f * p[0] - 0.5f * p[2];
    const float sway = 2.2f * fractal2(along / 13, across / 13 + 8, 3);
    const float fibres = fractal2(along / 11 + sway / 4, (across + sway) / 2.1f, 7);
    const float patches = fractal2(along / 34 + 2.2f, across / 15 + 6.4f, 3);
    const float opacity =
        0.26f * ease(-0.15f, 1.3f, patches + 0.55f * fibres) * ease(160, 50, distance_km);
    const float phase = 0.06f + 0.4f * scatter_phase(dot(ray, sun_direction()), 0.5f);
    return (veil){opacity * (sunlight(p) * phase + 0.1f), (vec){1, 1, 1} - opacity};
}

vec sky_radiance(vec ray)
{
    float cumulus_km;
    const veil low = cumulus(ray, &cumulus_km);
    const float cirrus_km = distance_to_altitude_km(ray, CIRRUS_KM);
    vec light = sun_disc(ray);
    light = through(air_between(ray, cirrus_km, distance_to_altitude_km(ray, 50)), light);
    light = through(cirrus(ray, cirrus_km), light);
    light = through(air_between(ray, cumulus_km, cirrus_km), light);
    return through(air_between(ray, 0, cumulus_km), through(low, light));
}
