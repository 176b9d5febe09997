// The mountains as the viewer sees them: rock, snow, meadow and forest.
#pragma once

#include <stdbool.h>

#include "assets/sky/vec.h"

enum {
    PROFILE_STEPS = 5000
};

// All rays of one azimuth cross the same ground, so it is walked once for them all.
typedef struct land_profile {
    float distance_km[PROFILE_STEPS];
    float skyline[PROFILE_STEPS]; // the steepest rise to any ground so far, as a tangent
} land_profile;

void land_walk(land_profile *profile, float azimuth);

// The light along a ray of the profile's azimuth. False if the ray clears the land.
bool land_radiance(const land_profile *profile, vec ray, vec *light);
