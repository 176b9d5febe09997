// Some cameras write their two fisheye lenses side by side, with no tag to say so.
#pragma once

#include "video/nvdec.h"
#include "video/planes.h"

// Whether the picture is two lit discs on black. It reads two rows: through `nvdec`, if they are on
// the device.
bool sb_looks_like_fisheye_pair(const sb_planes *planes, const sb_nvdec *nvdec);
