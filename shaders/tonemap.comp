// The tone map, at an exposure that the host chose.
#version 450

#define ADAPTED_STOPS 0.0
#include "shaders/tonemap.glsl"
