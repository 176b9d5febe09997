#pragma once

#include <skybridge/skybridge.h>

#include "image/image.h"

// Makes each mip of a cube from the one above. `linear` and `alpha` say what it holds.
void sb_add_mips(sb_graph *graph, sb_resource *cube, bool linear, sb_alpha alpha);
