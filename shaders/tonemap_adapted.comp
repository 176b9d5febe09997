// The tone map, at the exposure that adapt.comp left on the GPU.
#version 450

layout(binding = 2) readonly buffer exposure { float adapted_stops; };

#define ADAPTED_STOPS adapted_stops
#include "shaders/tonemap.glsl"
