// The shape of the mountains around the lake, and their shadow. Heights are above the water.
#pragma once

#include "assets/sky/vec.h"

#define RELIEF_REACH_KM 20.0f

void relief_init(void);

float relief_height_km(float x_km, float z_km);

// The upward normal, from heights `span_km` to each side.
vec relief_normal(float x_km, float z_km, float span_km);

// From 0 in the mountains' shadow to 1 in the sun, over a penumbra `soft_km` high.
float relief_sunlit(vec p_km, float soft_km);
