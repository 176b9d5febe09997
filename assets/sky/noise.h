// Noise from integer hashes, so that every run makes the same landscape.
#pragma once

#include "assets/sky/vec.h"

// Four independent numbers from 0 to 1 for a cell of a lattice.
vec random4(int x, int y, int z);

// Gradient noise with features 1 apart. Both lie within about -1 to 1.
float noise2(float x, float y);
float noise3(vec p);

// Sums of octaves, each twice as fine and half as strong as the last.
float fractal2(float x, float y, int octaves);
float fractal3(vec p, int octaves);

// Rounded lumps at several scales, from 0 to 1, repeating every 1. Read from a table.
void billows_init(void);
float billows(vec p);
