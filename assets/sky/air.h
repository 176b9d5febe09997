// The atmosphere: Rayleigh and Mie scattering, ozone, and a mist that lies on the lake. Light is
// in the picture's own units, in which 0.18 is mid-grey. The viewer is at the origin.
#pragma once

#include "assets/sky/vec.h"

#define EARTH_RADIUS_KM 6360.0f

// What something in front does to the light from behind it.
typedef struct veil {
    vec added, kept;
} veil;

static inline vec through(veil front, vec behind)
{
    return front.added + front.kept * behind;
}

void air_init(void);

vec sun_direction(void);

// Where the sun is taken to be for lighting the mountains: further east than it is seen, so that
// it rakes the faces north of the viewer, which would otherwise be flat silhouettes.
vec raking_direction(void);

// The sun's irradiance at a point, reddened by the air, with no shadows.
vec sunlight(vec p_km);

// The sun's disc along `ray`, before the air has dimmed it.
vec sun_disc(vec ray);

// Height above the round Earth.
float altitude_km(vec p_km);

// How far a rising ray goes until it is at `height_km`.
float distance_to_altitude_km(vec ray, float height_km);

// The share of light scattered into a steradian, by Henyey and Greenstein's function.
float scatter_phase(float cosine, float forwardness);

// The air along `ray` between two distances.
veil air_between(vec ray, float from_km, float to_km);
