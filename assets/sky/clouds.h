// The sky: a layer of broken cumulus, marched as a volume, under a sheet of cirrus.
#pragma once

#include "assets/sky/vec.h"

void clouds_init(void);

// The light that arrives along a rising ray that meets no mountain.
vec sky_radiance(vec ray);
