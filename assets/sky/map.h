// A square table of values over the ground, centred on the viewer.
#pragma once

#include "assets/sky/vec.h"

typedef struct map {
    int size;
    float reach_km; // from the centre to an edge
    float *values;  // size * size, west to east and then south to north
} map;

// Sets each value to `function` of its place, on all cores.
void map_fill(map *table, float (*function)(float x_km, float z_km));

// Interpolates. Beyond the edges, the edges' values go on.
float map_at(const map *table, float x_km, float z_km);
