// Files that the build embeds in the program.
#pragma once

#include <skybridge/base.h>

// The bytes of sky.exr: an equirectangular panorama in linear Rec. 709, with north at +Z.
extern const sb_blob sb_builtin_sky;
